#include <stridewise/stridewise.h>

#include <complex>
#include <string_view>
#include <utility>

#include "bindings/suite/audit/audit.h"

namespace stridewise::adapter {
namespace {

void audit_one_tensor_twice() {
  int32_t data[4] = {};
  const ManagedTensor whole(data, {2}, ScalarType::Int);
  const ManagedTensor part(data + 2, {2}, ScalarType::Int);
  const ManagedTensor empty(nullptr, {0}, ScalarType::Int);
  KernelRuntimeContext ctx;
  Tensor out = empty.get_tensor();
  flip_out(ctx, out, {0}, out);
  require(ctx.failure_state() != Error::Ok, "an input cannot be the out, even if it is empty");
  ctx.clear_failure();
  require(ctx.failure_state() == Error::Ok && *ctx.failure_message() == '\0', "a failure clears");
  out = part.get_tensor();
  split_with_sizes_copy_out(ctx, whole.get_tensor(), {2, 0}, 0, {out, out});
  require(ctx.failure_state() != Error::Ok, "one tensor cannot hold two results");
}

void audit_unsigned_scalar() {
  uint64_t data = 0;
  for (const ScalarType type : {ScalarType::Long, ScalarType::UInt64}) {
    const ManagedTensor self(nullptr, {0}, type);
    const ManagedTensor result(&data, {1}, type);
    Tensor out = result.get_tensor();
    KernelRuntimeContext ctx;
    constant_pad_nd_out(ctx, self.get_tensor(), {1, 0}, UINT64_MAX, out);
    require((ctx.failure_state() == Error::Ok) == (type == ScalarType::UInt64) &&
                data == (type == ScalarType::UInt64 ? UINT64_MAX : 0),
            "a Scalar past INT64_MAX fills UInt64, and not Long");
  }
}

// The spec lets a target refuse this call, but the library is to take what PyTorch takes.
void audit_unused_value() {
  uint8_t data[3] = {};
  const ManagedTensor self(data, {2}, ScalarType::Byte);
  const ManagedTensor result(data + 2, {1}, ScalarType::Byte);
  Tensor out = result.get_tensor();
  KernelRuntimeContext ctx;
  constant_pad_nd_out(ctx, self.get_tensor(), {0, -1}, 1000, out);
  require(ctx.failure_state() == Error::Ok, "a pad that adds nothing takes any value");
}

void audit_codes() {
  int32_t data[2] = {};
  const ManagedTensor self(data, {}, ScalarType::Int);
  const ManagedTensor result(data + 1, {}, ScalarType::Int);
  Tensor out = result.get_tensor();
  for (int code = INT8_MIN; code <= INT8_MAX; ++code) {
    const auto type = static_cast<ScalarType>(code);
    require((to_string(type) == std::string_view("unknown")) == (element_size(type) == 0),
            "just the dtypes have names");
    KernelRuntimeContext ctx;
    clone_out(ctx, self.get_tensor(), static_cast<MemoryFormat>(code), out);
    require((ctx.failure_state() == Error::Ok) == (code == 0 || code == 1),
            "a tensor of rank 0 has two memory formats");
  }
}

template <typename... T>
bool all_store(ScalarType type) {
  return ((kScalarTypeOf<T> == type && sizeof(T) == element_size(type)) && ...);
}

// A program's own type, which says what it stores.
template <ScalarType Type>
struct Named {
  static constexpr ScalarType kScalarType = Type;
  std::byte bytes[element_size(Type)];
};

void audit_element_types() {
  using Type = ScalarType;
  require(all_store<bool>(Type::Bool) && all_store<int8_t>(Type::Char) &&
              all_store<int16_t>(Type::Short) && all_store<int32_t>(Type::Int) &&
              all_store<int64_t, long long, Named<Type::Long>>(Type::Long) &&
              all_store<uint8_t>(Type::Byte) && all_store<uint16_t>(Type::UInt16) &&
              all_store<uint32_t>(Type::UInt32) && all_store<uint64_t>(Type::UInt64) &&
              all_store<float, const float>(Type::Float) && all_store<double>(Type::Double) &&
              all_store<ComplexHalf>(Type::ComplexHalf) &&
              all_store<ComplexFloat, std::complex<float>>(Type::ComplexFloat) &&
              all_store<ComplexDouble, std::complex<double>>(Type::ComplexDouble),
          "each C++ type stores its dtype");
}

void audit_limits() {
  const auto with_capacity = [](int64_t capacity) {
    return TensorImpl(ScalarType::Short, {1}, nullptr, std::nullopt, TensorShapeDynamism::STATIC,
                      capacity);
  };
  require(!with_capacity(PTRDIFF_MAX / 2).defect() && with_capacity(PTRDIFF_MAX / 2 + 1).defect(),
          "the bytes of a tensor must fit the address space");
}

void audit_failures() {
  using enum Error;
  constexpr std::pair<Error, std::string_view> kNames[]{
      {Ok, "Ok"},
      {Internal, "Internal"},
      {NotSupported, "NotSupported"},
      {InvalidArgument, "InvalidArgument"},
      {MemoryAllocationFailed, "MemoryAllocationFailed"},
      {Error{1000}, "unknown"}};  // NOLINT(*EnumCastOutOfRange)
  const std::string message(KernelRuntimeContext::kMessageBytes, 'x');
  for (const auto& [error, name] : kNames) {
    require(to_string(error) == name, "an error has its name");
    require(Result<ManagedTensor>(error).error() == (error == Ok ? Internal : error),
            "a result with no value has an error");
    KernelRuntimeContext ctx(ParallelFor{.threads = 3});
    ctx.fail(error, message.c_str());
    require(ctx.parallel_for().threads == 3, "a context keeps its threads");
    require(ctx.failure_state() == error && ctx.failure_message() == message.substr(1),
            "a context keeps a failure, with its message cut to fit");
  }
}

}  // namespace

void audit_beyond_cases() {
  // These depend on no case, so to pass once is enough.
  thread_local bool passed = false;
  if (passed) return;
  audit_one_tensor_twice();
  audit_unsigned_scalar();
  audit_unused_value();
  audit_codes();
  audit_element_types();
  audit_limits();
  audit_failures();
  passed = true;
}

}  // namespace stridewise::adapter
