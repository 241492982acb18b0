// The parts of the library's interface that no boxed call uses: the other ways to make a tensor,
// the kernels that take no context, and the reporting of failure.
#include <stridewise/stridewise.h>

#include "fuzz/harnesses/bytes_to_metadata.h"
#include "fuzz/harnesses/harness.h"
#include "oracles/expect/shared_rules.h"

namespace stridewise::suite {
namespace {

using Handle = stridewise::Tensor;
using Sizes = std::vector<SizesType>;

// Big enough to be pointed at. Nothing here reads through a tensor that is larger.
alignas(16) int32_t storage[64];

bool is_well_formed(const Tensor& model) {
  return metadata_fault(model).empty() && model.numel() * element_bytes(model.dtype) <= PTRDIFF_MAX;
}

Tensor take_model(FuzzedDataProvider& bytes) {
  const auto rank = bytes.ConsumeIntegralInRange<size_t>(0, take_rare_event(bytes) ? 17 : 4);
  return {.dtype = take_rare_event(bytes) ? static_cast<Dtype>(bytes.ConsumeIntegralInRange(0, 127))
                                          : bytes.PickValueInArray(kDtypes).dtype,
          .sizes = widened(take_sizes(bytes, rank)),
          .order = ascending(static_cast<int64_t>(rank))};
}

void check_agrees(Handle tensor, const Tensor& model, bool well_formed) {
  require(!tensor.defect() == well_formed, "a tensor is malformed just when its arguments are bad");
  if (!well_formed) {
    KernelRuntimeContext ctx;
    _empty_dim_order_out(ctx, {}, std::nullopt, tensor);
    require(ctx.failure_state() == Error::InvalidArgument && tensor.numel() == 0 &&
                tensor.const_data_ptr() == nullptr &&
                !make_tensor_accessor<uint8_t, 0>(tensor).ok() &&
                resize_tensor(tensor, Ints{}) != Error::Ok,
            "a malformed tensor has no data, and is refused");
    return;
  }
  require(tensor.dim() == model.rank() && widened(tensor.sizes()) == model.sizes &&
              widened(tensor.strides()) == strides_of(model.sizes, model.order) &&
              tensor.nbytes() == model.numel() * element_bytes(model.dtype) &&
              static_cast<Dtype>(tensor.dtype()) == model.dtype,
          "a tensor is what it was made as");
}

void check_callers_arrays(FuzzedDataProvider& bytes) {
  Tensor model = take_model(bytes);
  const size_t rank = model.sizes.size();
  Sizes sizes(model.sizes.begin(), model.sizes.end());
  const std::vector<DimOrderType> order =
      bytes.ConsumeBool() ? take_order(bytes, rank) : std::vector<DimOrderType>();
  if (!order.empty()) model.order = widened(order);
  bool well_formed = is_well_formed(model);

  std::vector<StridesType> strides;
  if (well_formed && rank > 0 && bytes.ConsumeBool()) {
    const Ints right = strides_of(model.sizes, model.order);
    strides.assign(right.begin(), right.end());
    if (const auto dim = bytes.ConsumeIntegralInRange<size_t>(0, 2 * rank); dim < rank) {
      strides[dim] ^= 1;
      well_formed = model.sizes[dim] == 1 || model.numel() == 0;
    }
  }
  const bool no_sizes = rank > 0 && take_rare_event(bytes);
  well_formed = well_formed && !no_sizes;
  TensorImpl impl(static_cast<ScalarType>(model.dtype), model.rank(),
                  no_sizes ? nullptr : sizes.data(), nullptr, order.data(), strides.data(),
                  TensorShapeDynamism::DYNAMIC_BOUND);
  impl.set_data(storage);
  const Handle tensor(&impl);
  check_agrees(tensor, model, well_formed);
  if (!well_formed) return;
  require(tensor.const_data_ptr() == storage && tensor.capacity() == model.numel() &&
              tensor.shape_dynamism() == TensorShapeDynamism::DYNAMIC_BOUND,
          "a tensor keeps its data, its capacity and its dynamism");

  require(resize_tensor(tensor, Sizes(kMaxRank + 1, 1)) != Error::Ok,
          "a resize cannot pass the rank limit");
  const Ints wanted = widened(take_sizes(bytes, rank));
  if (resize_tensor(tensor, wanted) != Error::Ok) return;
  require(widened(sizes) == wanted &&
              (strides.empty() || widened(strides) == strides_of(wanted, model.order)),
          "a resize updates the caller's arrays");
}

void check_managed(FuzzedDataProvider& bytes) {
  const Tensor model = take_model(bytes);
  const Sizes sizes(model.sizes.begin(), model.sizes.end());
  void* data = take_rare_event(bytes) ? nullptr : storage;
  const bool well_formed = is_well_formed(model) && (data != nullptr || model.numel() == 0);
  ManagedTensor managed(data, sizes, static_cast<ScalarType>(model.dtype));
  ManagedTensor& itself = managed;
  managed = std::move(itself);
  check_agrees(managed.get_tensor(), model, well_formed);
  require((managed.error() == Error::Ok) == well_formed &&
              (managed.error_message()[0] == '\0') == well_formed,
          "a malformed ManagedTensor says why");
  const ManagedTensor elsewhere = std::move(managed);
  // NOLINTNEXTLINE(*use-after-move,*cplusplus.Move): what is left behind is under test.
  require(managed.error_message()[0] != '\0', "a moved-from tensor says so");
}

void check_capacity(FuzzedDataProvider& bytes) {
  const int64_t capacity = bytes.ConsumeIntegralInRange(4, 8);
  TensorImpl impl(ScalarType::Int, {2, 3}, storage, std::nullopt, TensorShapeDynamism::STATIC,
                  capacity);
  require(!impl.defect() == (capacity >= 6), "a capacity holds every element");
}

void check_accessor_of_scalar(FuzzedDataProvider& bytes) {
  const size_t offset_bytes = bytes.ConsumeIntegralInRange(0, 8);
  TensorImpl impl(ScalarType::Int, Sizes(), reinterpret_cast<char*>(storage) + offset_bytes);
  const auto made = make_tensor_accessor<const int32_t, 0>(Handle(&impl));
  require(made.ok() == (offset_bytes % 4 == 0) && made.ok() == (made.error() == Error::Ok) &&
              made.ok() == (made.message()[0] == '\0'),
          "an accessor is given just for aligned data, and a refusal says why");
  require(!made.ok() || &**made == &storage[offset_bytes / 4],
          "an accessor of rank 0 is the element");
}

// Each must agree with the form that takes a context, which the gate judges.
void check_kernels_without_context(FuzzedDataProvider& bytes) {
  const auto rank = bytes.ConsumeIntegralInRange<size_t>(0, 2);
  const Ints list = widened(take_sizes(bytes, rank));
  const Sizes sizes = take_sizes(bytes, rank);
  std::array<int32_t, 64> results[2]{};
  if (any_negative(sizes) || product(sizes) > std::ssize(results[0])) return;
  int32_t values[]{7, 8};
  TensorImpl impls[]{{ScalarType::Int, Sizes{2}, values},
                     {ScalarType::Int, sizes, results[0].data()},
                     {ScalarType::Int, sizes, results[1].data()}};
  Handle self(&impls[0]), first(&impls[1]), second(&impls[2]);

  KernelRuntimeContext ctx;
  repeat_out(ctx, self, list, first);
  require(repeat_tensor(self, list, second) == ctx.failure_state() && results[0] == results[1],
          "repeat_tensor is repeat_out for a static out");
  ctx.clear_failure();
  _empty_dim_order_out(ctx, list, std::nullopt, first);
  require(_empty_dim_order_out(list, std::nullopt, second) == ctx.failure_state(),
          "_empty_dim_order_out needs no context");
}

// The text of a case has no way to say that two operands are one tensor.
void check_one_tensor_twice(FuzzedDataProvider& bytes) {
  const SizesType size = bytes.ConsumeIntegralInRange(0, 2);
  TensorImpl impls[]{{ScalarType::Int, Sizes{size}, &storage[0]},
                     {ScalarType::Int, Sizes{2 * size}, &storage[8]}};
  Handle part(&impls[0]), whole(&impls[1]);
  KernelRuntimeContext ctx;
  flip_out(ctx, part, {0}, part);
  require(ctx.failure_state() != Error::Ok, "an input cannot be the out");
  ctx.clear_failure();
  split_with_sizes_copy_out(ctx, whole, {size, size}, 0, {part, part});
  require(size == 0 || ctx.failure_state() != Error::Ok, "one tensor cannot hold two results");
}

void check_failures(FuzzedDataProvider& bytes) {
  using enum Error;
  constexpr std::pair<Error, std::string_view> kNames[]{
      {Ok, "Ok"},
      {Internal, "Internal"},
      {NotSupported, "NotSupported"},
      {InvalidArgument, "InvalidArgument"},
      {MemoryAllocationFailed, "MemoryAllocationFailed"},
      {Error{1000}, "unknown"}};  // NOLINT(*EnumCastOutOfRange)
  const auto [error, name] = bytes.PickValueInArray(kNames);
  require(to_string(error) == name, "an error has its name");
  require(stridewise::Result<int>(error).error() == (error == Ok ? Internal : error),
          "a result with no value has an error");

  const std::string message(bytes.ConsumeIntegralInRange(250, 260), 'x');
  KernelRuntimeContext ctx(ParallelFor{.threads = 3});
  ctx.fail(error, message.c_str());
  require(ctx.failure_state() == error && ctx.parallel_for().threads == 3 &&
              ctx.failure_message() == message.substr(0, KernelRuntimeContext::kMessageBytes - 1),
          "a context keeps a failure, with its message cut to fit");
}

// A program can pass these, and the text of a case cannot.
void check_codes_that_name_nothing(FuzzedDataProvider& bytes) {
  const auto code = bytes.ConsumeIntegral<int8_t>();
  require((to_string(static_cast<ScalarType>(code)) == std::string_view("unknown")) ==
              (category(static_cast<Dtype>(code)) == Category::Unknown),
          "just the dtypes have names");
  TensorImpl impls[]{{ScalarType::Int, Sizes(), &storage[0]},
                     {ScalarType::Int, Sizes(), &storage[1]}};
  Handle self(&impls[0]), out(&impls[1]);
  KernelRuntimeContext ctx;
  clone_out(ctx, self, static_cast<stridewise::MemoryFormat>(code), out);
  require((ctx.failure_state() == Error::Ok) == (code == 0 || code == 1),
          "a scalar has two memory formats");
}

}  // namespace
}  // namespace stridewise::suite

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace stridewise::suite;
  FuzzedDataProvider bytes(data, size);
  bytes.PickValueInArray({check_callers_arrays, check_managed, check_capacity,
                          check_accessor_of_scalar, check_kernels_without_context,
                          check_one_tensor_twice, check_failures,
                          check_codes_that_name_nothing})(bytes);
  return 0;
}
