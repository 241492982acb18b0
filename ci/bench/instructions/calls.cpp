// Makes one kind of call some times, in one instruction set. With no arguments, lists the kinds.
//
// Usage: calls [KIND BACKEND TIMES]
#include <stridewise/stridewise.h>

#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "copy/probe.h"

namespace stridewise {
namespace {

constexpr SizesType kRows = 64;
constexpr SizesType kLength = 192;
alignas(64) float storage[6][size_t{kRows} * kLength];

class Operands {
 public:
  Tensor& operator()(ArrayRef<SizesType> sizes, ScalarType type = ScalarType::Float) {
    TensorImpl& impl = impls_[count_].emplace(type, sizes, storage[count_]);
    return handles_[count_++].emplace(&impl);
  }
  Tensor& matrix(ScalarType type = ScalarType::Float) { return (*this)({kRows, kLength}, type); }

 private:
  size_t count_ = 0;
  std::optional<TensorImpl> impls_[std::size(storage)];
  std::optional<Tensor> handles_[std::size(storage)];
};

using Context = KernelRuntimeContext;
using enum ScalarType;

constexpr struct {
  const char* name;
  void (*call)(Context& ctx, Operands& t);
} kKinds[] = {
    {"where",
     [](Context& ctx, Operands& t) {
       where_out(ctx, t.matrix(Bool), t.matrix(), t.matrix(), t.matrix());
     }},
    {"where_by_row",
     [](Context& ctx, Operands& t) {
       where_out(ctx, t({kRows, 1}, Bool), t.matrix(), t.matrix(), t.matrix());
     }},
    {"eq_scalar",
     [](Context& ctx, Operands& t) { eq_scalar_out(ctx, t.matrix(), 1.0, t.matrix(Bool)); }},
    {"logical_not",
     [](Context& ctx, Operands& t) { logical_not_out(ctx, t.matrix(Bool), t.matrix(Bool)); }},
    {"add", [](Context& ctx, Operands& t) { add_out(ctx, t.matrix(), t.matrix(), 1, t.matrix()); }},
    {"mul_scalar",
     [](Context& ctx, Operands& t) { mul_scalar_out(ctx, t.matrix(), 0.5, t.matrix()); }},
    {"any",
     [](Context& ctx, Operands& t) { any_out(ctx, t.matrix(Bool), 1, false, t({kRows}, Bool)); }},
    {"mean",
     [](Context& ctx, Operands& t) { mean_dim_out(ctx, t.matrix(), {1}, false, {}, t({kRows})); }},
    {"softmax",
     [](Context& ctx, Operands& t) { softmax_out(ctx, t.matrix(), 1, false, t.matrix()); }},
    {"layer_norm",
     [](Context& ctx, Operands& t) {
       native_layer_norm_out(ctx, t.matrix(), {kLength}, t({kLength}), t({kLength}), 1e-5,
                             t.matrix(), t({kRows, 1}), t({kRows, 1}));
     }},
    {"transpose",
     [](Context& ctx, Operands& t) { t_copy_out(ctx, t.matrix(), t({kLength, kRows})); }},
    {"rgb_to_rgba",
     [](Context& ctx, Operands& t) {
       cat_out(ctx, {t({8192, 3}, Byte), t({8192, 1}, Byte)}, 1, t({8192, 4}, Byte));
     }},
};

int run(std::string_view name, std::string_view backend, long times) {
  internal::Probe probe;
  for (size_t i = 0; const internal::Backend* each = internal::supported_backend(i); ++i) {
    if (each->name == backend) probe.backend = each;
  }
  if (probe.backend == nullptr) return 1;
  Context ctx;
  ctx.set_probe(&probe);
  for (const auto& kind : kKinds) {
    for (long i = 0; kind.name == name && i < times; ++i) {
      Operands operands;
      kind.call(ctx, operands);
    }
  }
  return ctx.failure_state() == Error::Ok && probe.path != nullptr ? 0 : 1;
}

}  // namespace
}  // namespace stridewise

int main(int argc, char** argv) {
  if (argc == 4) return stridewise::run(argv[1], argv[2], std::strtol(argv[3], nullptr, 10));
  for (const auto& kind : stridewise::kKinds) std::puts(kind.name);
}
