// Kernels allocate nothing, from the first call of the process, which also detects the CPU.
//
// It is a plain program, so that nothing calls a kernel before it starts to count.
#include <stridewise/stridewise.h>

#include <cstdio>
#include <cstdlib>

#include "allocation_count.h"

namespace stridewise {
namespace {

constexpr SizesType kRoom = 1 << 20;
float source[kRoom];
float result[kRoom];

// Calls `kernel(ctx, self, out)`, and returns whether it was accepted.
bool accepts(ArrayRef<SizesType> sizes, auto kernel) {
  constexpr SizesType kOnes[] = {1, 1, 1};
  TensorImpl self(ScalarType::Float, sizes, source);
  TensorImpl impl(ScalarType::Float, ArrayRef(kOnes, sizes.size()), result, std::nullopt,
                  TensorShapeDynamism::DYNAMIC_BOUND, kRoom);
  Tensor out(&impl);
  const auto serially = [](void* /*pool*/, ParallelFor::Task task, void* argument, size_t count) {
    for (size_t i = 0; i < count; ++i) task(argument, i);
  };
  KernelRuntimeContext ctx({serially, nullptr, 2});
  kernel(ctx, Tensor(&self), out);
  return ctx.failure_state() == Error::Ok;
}

bool permutes(ArrayRef<SizesType> sizes, IntArrayRef dims) {
  return accepts(
      sizes, [&](auto& ctx, Tensor self, Tensor& out) { permute_copy_out(ctx, self, dims, out); });
}

bool repeats(ArrayRef<SizesType> sizes, IntArrayRef counts) {
  return accepts(sizes,
                 [&](auto& ctx, Tensor self, Tensor& out) { repeat_out(ctx, self, counts, out); });
}

// Each strategy of the engine, and refusals. A property of the suite tries every other operator.
bool run_kernels() {
  return permutes({100, 100}, {1, 0}) && permutes({1024, 1024}, {1, 0}) &&
         permutes({2, 3}, {1, 0}) && permutes({3, 999}, {1, 0}) && permutes({999, 3}, {1, 0}) &&
         permutes({9, 9, 99}, {1, 0, 2}) && repeats({99, 1}, {1, 99}) && repeats({99, 2}, {9, 2}) &&
         !permutes({2, 3}, {0, 0}) && !repeats({2, 3}, {1 << 30, 1}) && !repeats({-1}, {1});
}

}  // namespace
}  // namespace stridewise

int main() {
  const size_t before = stridewise::allocation_count();
  const bool as_expected = stridewise::run_kernels();
  const size_t by_kernels = stridewise::allocation_count() - before;

  // The counter must be able to see an allocation, or its silence would prove nothing.
  const stridewise::ManagedTensor managed(stridewise::source, {1}, stridewise::ScalarType::Float);
  const size_t by_managed_tensor = stridewise::allocation_count() - before - by_kernels;

  std::printf("calls %s; kernels allocated %zu times, and a ManagedTensor %zu\n",
              as_expected ? "went as expected" : "went wrong", by_kernels, by_managed_tensor);
  return as_expected && by_kernels == 0 && by_managed_tensor == 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}
