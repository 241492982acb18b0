#include "ops/families/joins.h"

#include "convert/convert.h"
#include "convert/promotion.h"
#include "copy/join.h"
#include "ops/checks/outs.h"

namespace stridewise::internal {
namespace {

// Calls `visit(to, from, dtype)` for each tensor with elements, for as long as it returns true.
template <typename Visit>
bool for_each_part(const Tensor& out, size_t dim, TensorList tensors, const Visit& visit) {
  int64_t start = 0;
  for (const Tensor& tensor : tensors) {
    if (tensor.numel() == 0) continue;
    View from(tensor);
    if (from.rank() < out.rank()) from.insert(dim, 1);
    if (!visit(View(out).slice(dim, start, from.size(dim)), from, tensor.scalar_type()))
      return false;
    start += from.size(dim);
  }
  return true;
}

}  // namespace

bool check_joined(KernelRuntimeContext& ctx, TensorList tensors) {
  if (tensors.empty()) {
    return refuse(ctx, {"tensors", Rule::Length, 0, at_least(1)},
                  {" is empty, but must have at least one entry"});
  }
  return check_inputs(ctx, "tensors", tensors);
}

bool prepare_joined_out(KernelRuntimeContext& ctx, const Tensor& out, IntArrayRef sizes,
                        TensorList tensors) {
  ScalarType promoted = tensors[0].scalar_type();
  for (size_t i = 1; i < tensors.size(); ++i) {
    const auto next = promote_types(promoted, tensors[i].scalar_type());
    if (!next) {
      return refuse(
          ctx, {{"tensors", i}, Rule::Dtype, static_cast<int>(tensors[i].scalar_type())},
          {" has dtype ", tensors[i].scalar_type(), ", which cannot be promoted with ", promoted});
    }
    promoted = *next;
  }
  return check_castable(ctx, promoted, out) &&
         prepare_out(ctx, out, sizes, out.scalar_type(), tensors);
}

void join(const KernelRuntimeContext& ctx, const Tensor& out, size_t dim, TensorList tensors) {
  Joiner joiner;
  const auto add = [&](const View& to, const View& from, ScalarType type) {
    return type == out.scalar_type() && joiner.add(to, from);
  };
  if (for_each_part(out, dim, tensors, add) && joiner.run(ctx)) return;
  for_each_part(out, dim, tensors, [&](const View& to, const View& from, ScalarType type) {
    convert(ctx, to, out.scalar_type(), from, type);
    return true;
  });
}

}  // namespace stridewise::internal
