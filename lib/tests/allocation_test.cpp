// Kernels allocate nothing, from the first call of the process, which also detects the CPU.
//
// It is a plain program, so that nothing calls a kernel before it starts to count.
#include <stridewise/stridewise.h>

#include <cstdio>
#include <cstdlib>

namespace {
// Volatile, since a compiler may assume that malloc changes no variable.
volatile size_t allocations = 0;
void count_allocation() { allocations = allocations + 1; }
}  // namespace

#if defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer) || \
    __has_feature(memory_sanitizer)
#define SANITIZER_OWNS_THE_HEAP
#endif
#endif

// NOLINTBEGIN(bugprone-reserved-identifier): these are the runtimes' own names.
#if defined(SANITIZER_OWNS_THE_HEAP) || defined(__SANITIZE_ADDRESS__) || \
    defined(__SANITIZE_THREAD__)
extern "C" void __sanitizer_malloc_hook(const volatile void* /*block*/, size_t /*bytes*/) {
  count_allocation();
}
#else
// Every way to the heap, operator new included, ends in one of these.
extern "C" {
void* __libc_malloc(size_t);
void* __libc_calloc(size_t, size_t);
void* __libc_realloc(void*, size_t);
void* __libc_memalign(size_t, size_t);

void* malloc(size_t bytes) noexcept { return count_allocation(), __libc_malloc(bytes); }
void* calloc(size_t count, size_t bytes) noexcept {
  return count_allocation(), __libc_calloc(count, bytes);
}
void* realloc(void* block, size_t bytes) noexcept {
  return count_allocation(), __libc_realloc(block, bytes);
}
void* aligned_alloc(size_t alignment, size_t bytes) noexcept {
  return count_allocation(), __libc_memalign(alignment, bytes);
}
int posix_memalign(void** block, size_t alignment, size_t bytes) noexcept {
  *block = aligned_alloc(alignment, bytes);
  return *block == nullptr ? 1 : 0;
}
}
#endif
// NOLINTEND(bugprone-reserved-identifier)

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

// A resizable tensor over one half of `result`. It converts to the out that a kernel takes.
struct Out {
  explicit Out(size_t rank, ScalarType type = ScalarType::Float, size_t half = 0)
      : impl(type, ArrayRef(kOnes, rank), result + half * (kRoom / 2), std::nullopt,
             TensorShapeDynamism::DYNAMIC_BOUND, kRoom / 2) {}
  operator Tensor&() { return tensor; }

  static constexpr SizesType kOnes[] = {1, 1, 1, 1, 1};
  TensorImpl impl;
  Tensor tensor{&impl};
};

bool accepts_every_other_operator() {
  constexpr auto kNone = std::nullopt;
  int64_t entries[] = {3, 1};
  TensorImpl impls[] = {{ScalarType::Float, {2, 4, 6, 6}, source},
                        {ScalarType::Float, {4, 6, 6}, source},
                        {ScalarType::Half, {6, 6}, source},
                        {ScalarType::Long, {2}, entries},
                        {ScalarType::Long, {1, 1, 2}, entries}};
  const Tensor batch(&impls[0]), image(&impls[1]), halves(&impls[2]);
  const Tensor index(&impls[3]), deep_index(&impls[4]);
  Out matrix(2), out(3), other(3, ScalarType::Float, 1), deep(4), half_matrix(2, ScalarType::Half);

  KernelRuntimeContext ctx;
  _empty_dim_order_out(ctx, {5, 5}, kNone, matrix);
  empty_out(ctx, {5, 5}, MemoryFormat::Contiguous, matrix);
  clone_out(ctx, image, kNone, out);
  copy_out(ctx, image, halves, false, out);
  _to_dim_order_copy_out(ctx, halves, false, kNone, matrix);
  _clone_dim_order_out(ctx, image, false, kNone, out);
  transpose_copy_out(ctx, image, 0, 2, out);
  t_copy_out(ctx, halves, half_matrix);
  view_copy_out(ctx, image, {-1, 9}, matrix);
  squeeze_copy_dim_out(ctx, image, 0, out);
  squeeze_copy_dims_out(ctx, image, {0, 1}, out);
  unsqueeze_copy_out(ctx, image, 1, deep);
  expand_copy_out(ctx, image, {3, -1, -1, -1}, false, deep);
  pixel_shuffle_out(ctx, image, 2, out);
  pixel_unshuffle_out(ctx, image, 2, out);
  slice_copy_out(ctx, image, 2, 1, kNone, 2, out);
  narrow_copy_out(ctx, image, 1, 1, 2, out);
  select_copy_out(ctx, image, 1, 1, matrix);
  diagonal_copy_out(ctx, image, 1, 1, 2, matrix);
  unfold_copy_out(ctx, image, 2, 3, 1, deep);
  as_strided_copy_out(ctx, image, {5, 5}, {1, 7}, 3, matrix);
  flip_out(ctx, image, {2}, out);
  roll_out(ctx, image, {7}, {}, out);
  cat_out(ctx, {image, image}, 1, out);
  stack_out(ctx, {halves, halves}, 1, out);
  split_copy_out(ctx, image, 4, 1, {out.tensor, other.tensor});
  split_with_sizes_copy_out(ctx, image, {1, 5}, 2, {out.tensor, other.tensor});
  unbind_copy_out(ctx, batch, 0, {out.tensor, other.tensor});
  slice_scatter_out(ctx, image, image, 0, kNone, kNone, 1, out);
  select_scatter_out(ctx, image, halves, 0, 1, out);
  constant_pad_nd_out(ctx, image, {1, 2}, 0.5, out);
  reflection_pad1d_out(ctx, image, {1, 2}, out);
  reflection_pad2d_out(ctx, image, {1, 2, 1, 2}, out);
  reflection_pad3d_out(ctx, batch, {1, 2, 1, 2, 1, 2}, deep);
  replication_pad1d_out(ctx, image, {1, 2}, out);
  replication_pad2d_out(ctx, image, {1, 2, 1, 2}, out);
  replication_pad3d_out(ctx, batch, {1, 2, 1, 2, 1, 2}, deep);
  index_select_out(ctx, image, 1, index, out);
  gather_out(ctx, image, 2, deep_index, false, out);
  return ctx.failure_state() == Error::Ok;
}

// Each strategy of the engine, every operator, and refusals with their messages.
bool run_kernels() {
  return permutes({100, 100}, {1, 0}) && permutes({1024, 1024}, {1, 0}) &&
         permutes({2, 3}, {1, 0}) && permutes({3, 999}, {1, 0}) && permutes({999, 3}, {1, 0}) &&
         permutes({9, 9, 99}, {1, 0, 2}) && repeats({99, 1}, {1, 99}) && repeats({99, 2}, {9, 2}) &&
         accepts_every_other_operator() && !permutes({2, 3}, {0, 0}) &&
         !repeats({2, 3}, {1 << 30, 1}) && !repeats({-1}, {1});
}

}  // namespace
}  // namespace stridewise

int main() {
  const size_t before = allocations;
  const bool as_expected = stridewise::run_kernels();
  const size_t by_kernels = allocations - before;

  // The counter must be able to see an allocation, or its silence would prove nothing.
  const stridewise::ManagedTensor managed(stridewise::source, {1}, stridewise::ScalarType::Float);
  const size_t by_managed_tensor = allocations - before - by_kernels;

  std::printf("calls %s; kernels allocated %zu times, and a ManagedTensor %zu\n",
              as_expected ? "went as expected" : "went wrong", by_kernels, by_managed_tensor);
  return as_expected && by_kernels == 0 && by_managed_tensor == 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}
