// The least that a program needs in order to call permute and repeat. It is linked, and never run.
#include <stridewise/stridewise.h>

using namespace stridewise;

extern "C" Error entry(ScalarType type, std::ptrdiff_t rank, SizesType* sizes, void* from, void* to,
                       const int64_t* argument) {
  TensorImpl self(type, rank, sizes, from);
  TensorImpl impl(type, rank, sizes, to);
  Tensor out(&impl);
  KernelRuntimeContext ctx;
  permute_copy_out(ctx, Tensor(&self), {argument, out.rank()}, out);
  repeat_out(ctx, Tensor(&self), {argument, out.rank()}, out);
  return ctx.failure_state();
}
