#include "ops/families/subscripts.h"
#include "ops/kernel.h"
#include "ops/moves/picked.h"

namespace stridewise {

Tensor& index_Tensor_out(KernelRuntimeContext& ctx, const Tensor& self, TensorOptList indices,
                         Tensor& out) {
  Subscript subscript;
  if (!subscript.check(ctx, self, indices) ||
      !prepare_out(ctx, out, subscript.sizes(), self.scalar_type(), subscript.inputs()) ||
      out.numel() == 0) {
    return out;
  }
  const View from(self);
  const View to(out);
  const Problem piece = normalize(subscript.whole_of_other(to), subscript.whole_of_self(from));
  subscript.for_each_pick(from, to, [&](const Subscript::Picks& picks) {
    copy_picked(piece, {picks.in_other, picks.in_self, picks.count});
  });
  return out;
}

}  // namespace stridewise
