// Calls permute and repeat down each of their paths, or with COMPUTES the kernels that need the
// most buffers, and reports the most stack that they used.
#include <stridewise/stridewise.h>

#include <cstdio>

#ifndef COMPUTES
#define COMPUTES false
#endif

namespace {

using namespace stridewise;

struct Call {
  bool repeats;
  size_t rank;
  SizesType sizes[kTensorDimensionLimit];
  int64_t argument[kTensorDimensionLimit];
  bool valid = true;
};

constexpr Call kCalls[] = {
    {false, 2, {2, 3}, {1, 0}},
    {false, 2, {200, 300}, {1, 0}},
    {false, 2, {701, 703}, {1, 0}},
    {false, 2, {4096, 4096}, {1, 0}},
    {false, 2, {3, 999}, {1, 0}},
    {false, 3, {999, 3, 2}, {0, 2, 1}},
    {false, 3, {20, 30, 99}, {1, 0, 2}},
    {false,
     16,
     {2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2},
     {15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0}},
    {true, 2, {99, 3}, {1, 99}},
    {true, 2, {999, 3}, {4, 2}},
    {true, 3, {1, 600, 600}, {12, 1, 1}},
    {false, 2, {2, 3}, {0, 0}, false},
    {true, 2, {2, 3}, {1 << 30, 1}, false},
    {true, 2, {2, 3}, {1 << 23, 1}, false},
};

constexpr int64_t kRoom = 1 << 24;
uint8_t source[kRoom];
alignas(64) uint8_t result[kRoom];

// The destination's dim order is reversed in a second pass, which makes the repeats transpose too.
constexpr DimOrderType kReversed[] = {15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0};

constexpr size_t kPaintedBytes = size_t{128} * 1024;
constexpr uint8_t kPaint = 0xA5;

// Its array lies where the frames of the caller's next call will. Returns how much of it has
// changed since it was last painted, and paints it again.
[[gnu::noinline]] size_t repaint() {
  uint8_t area[kPaintedBytes];
  // Tells the compiler that the array has contents.
  asm volatile("" : : "r"(area) : "memory");
  volatile uint8_t* const bytes = area;
  size_t untouched = 0;
  // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): an earlier call painted it.
  while (untouched < kPaintedBytes && bytes[untouched] == kPaint) ++untouched;
  for (size_t i = 0; i < kPaintedBytes; ++i) bytes[i] = kPaint;
  return kPaintedBytes - untouched;
}

void run_serially(void* /*pool*/, ParallelFor::Task task, void* argument, size_t count) {
  for (size_t i = 0; i < count; ++i) task(argument, i);
}

// Returns the most bytes of stack that a kernel used, or 0 if one gave the wrong answer.
size_t run_calls(size_t threads) {
  size_t most = 0;
  for (const bool reversed : {false, true}) {
    for (const Call& call : kCalls) {
      const ArrayRef sizes(call.sizes, call.rank);
      OptionalArrayRef<DimOrderType> order;
      if (reversed)
        order =
            ArrayRef<DimOrderType>(kReversed).slice(kTensorDimensionLimit - call.rank, call.rank);
      TensorImpl self(ScalarType::Byte, sizes, source);
      TensorImpl impl(ScalarType::Byte, sizes, result, order, TensorShapeDynamism::DYNAMIC_BOUND,
                      kRoom);
      Tensor out(&impl);
      KernelRuntimeContext ctx({run_serially, nullptr, threads});
      repaint();
      (call.repeats ? repeat_out : permute_copy_out)(ctx, Tensor(&self), {call.argument, call.rank},
                                                     out);
      const size_t used = repaint();
      if ((ctx.failure_state() == Error::Ok) != call.valid) return 0;
      if (used > most) most = used;
    }
  }
  return most;
}

// The input is of 16 bits and lies across its rows, so it is gathered and converted in a buffer.
size_t run_arithmetic(size_t threads) {
  constexpr size_t kApart = kRoom / 4;
  TensorImpl turned(ScalarType::Half, {1500, 1300}, source, {1, 0});
  TensorImpl line(ScalarType::Half, {1300}, source);
  TensorImpl impls[] = {{ScalarType::Half, {1500, 1300}, result},
                        {ScalarType::Half, {1500, 1}, result + kApart},
                        {ScalarType::Half, {1500, 1}, result + 2 * kApart}};
  // The bytes are converted once, into a buffer of their own.
  TensorImpl bytes(ScalarType::Byte, {50}, source);
  TensorImpl tall(ScalarType::Half, {39000, 50}, source, {1, 0});
  TensorImpl tall_result(ScalarType::Half, {39000, 50}, result);
  Tensor tall_out(&tall_result);
  const Tensor x(&turned);
  Tensor outs[] = {Tensor(impls), Tensor(impls + 1), Tensor(impls + 2)};
  KernelRuntimeContext ctx({run_serially, nullptr, threads});
  repaint();
  add_out(ctx, x, x, 0.1, outs[0]);
  add_out(ctx, Tensor(&tall), Tensor(&bytes), 0.1, tall_out);
  softmax_out(ctx, x, 1, false, outs[0]);
  sum_dim_out(ctx, x, {1}, true, std::nullopt, outs[1]);
  native_layer_norm_out(ctx, x, {1300}, Tensor(&line), Tensor(&line), 1e-5, outs[0], outs[1],
                        outs[2]);
  const size_t used = repaint();
  return ctx.failure_state() == Error::Ok ? used : 0;
}

constexpr auto kRun = COMPUTES ? run_arithmetic : run_calls;

}  // namespace

#if defined(__linux__)

int main() {
  const size_t bytes = kRun(2);
  std::printf("%zu\n", bytes);
  return bytes == 0 ? 1 : 0;
}

#else

// A microcontroller's program has no system to print through. The emulator that runs its
// instructions answers Linux's calls, so it makes those itself.
static void system_call(uintptr_t number, uintptr_t first, uintptr_t second = 0,
                        uintptr_t third = 0) {
  asm volatile("mov r7, %0; mov r0, %1; mov r1, %2; mov r2, %3; svc 0"
               :
               : "r"(number), "r"(first), "r"(second), "r"(third)
               : "r0", "r1", "r2", "r7", "memory");
}

extern "C" void entry() {
  constexpr uintptr_t kExit = 1;
  constexpr uintptr_t kWrite = 4;
  const size_t bytes = kRun(1);
  char digits[8];
  char* first = digits + sizeof digits;
  for (size_t rest = bytes; rest != 0; rest /= 10) *--first = static_cast<char>('0' + rest % 10);
  system_call(kWrite, 1, reinterpret_cast<uintptr_t>(first),
              static_cast<uintptr_t>(digits + sizeof digits - first));
  system_call(kExit, bytes == 0 ? 1 : 0);
}

#endif
