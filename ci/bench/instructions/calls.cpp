// Makes each kind of call in the instruction set that it is given, between marks that a trace
// shows. With no argument, lists the kinds.
#include <stridewise/stridewise.h>

#include <cstdio>
#include <string_view>

#include "copy/probe.h"

extern "C" [[gnu::noinline]] void mark_trace() { asm volatile(""); }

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
    {"lt_halves",
     [](Context& ctx, Operands& t) {
       lt_tensor_out(ctx, t.matrix(Half), t.matrix(Half), t.matrix(Bool));
     }},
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

int run(std::string_view backend) {
  internal::Probe probe;
  for (size_t i = 0; const internal::Backend* each = internal::supported_backend(i); ++i) {
    if (each->name == backend) probe.backend = each;
  }
  if (probe.backend == nullptr) return 1;
  Context ctx;
  ctx.set_probe(&probe);
  for (const auto& kind : kKinds) {
    // The first call binds symbols, and is not counted.
    Operands first;
    Operands second;
    kind.call(ctx, first);
    if (ctx.failure_state() != Error::Ok) return 1;
    mark_trace();
    kind.call(ctx, second);
    mark_trace();
  }
  return 0;
}

}  // namespace
}  // namespace stridewise

int main(int argc, char** argv) {
  if (argc == 2) return stridewise::run(argv[1]);
  for (const auto& kind : stridewise::kKinds) std::puts(kind.name);
}
