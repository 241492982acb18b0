#include "ops/kernel.h"
#include "ops/moves/indexed.h"

namespace stridewise {

Tensor& embedding_out(KernelRuntimeContext& ctx, const Tensor& weight, const Tensor& indices,
                      int64_t /*padding_idx*/, bool /*scale_grad_by_freq*/, bool /*sparse*/,
                      Tensor& out) {
  if (!check_input(ctx, "weight", weight) || !check_input(ctx, "indices", indices)) return out;
  if (weight.rank() != 2) {
    return refuse(ctx, out, {"weight", Rule::Rank, weight.dim(), exactly(2)},
                  {" has sizes ", weight.sizes(), ", but must have rank 2"});
  }
  if (!check_indices(ctx, "indices", indices, weight.size(0))) return out;
  Shape sizes(indices);
  sizes.push_back(weight.size(1));
  if (!prepare_out(ctx, out, sizes, weight.scalar_type(), {weight, indices}) || out.numel() == 0)
    return out;
  View first_row(weight.const_data_ptr(), weight.element_size());
  first_row.append(weight.size(1), weight.stride(1)).broadcast_to(View(out));
  copy_indexed(ctx, out, first_row, View(indices).append(weight.size(1)), weight.stride(0));
  return out;
}

}  // namespace stridewise
