#include "convert/promotion.h"
#include "ops/families/subscripts.h"
#include "ops/kernel.h"
#include "ops/moves/picked.h"

namespace stridewise {
namespace {

bool check_put(KernelRuntimeContext& ctx, const Tensor& self, const Subscript& subscript,
               const Tensor& values, bool accumulate) {
  if (!check_input(ctx, "values", values)) return false;
  if (values.scalar_type() != self.scalar_type())
    return refuse_dtype(ctx, "values", values, "that of self");
  if (!can_broadcast(values, subscript.sizes())) {
    return refuse(ctx, {"values", Rule::Sizes},
                  {" has sizes ", values.sizes(), ", which must broadcast to ", subscript.sizes()});
  }
  return !accumulate || has_arithmetic(self.scalar_type()) ||
         refuse_unsupported(ctx, "self", self.scalar_type());
}

void put(const Tensor& target, const Subscript& subscript, const Tensor& values, bool accumulate) {
  if (count_elements(subscript.sizes()) == 0) return;
  View sizes(nullptr, 1);
  for (const int64_t size : subscript.sizes()) sizes.append(size);
  const View to(target);
  const View from = View(values).broadcast_to(sizes);
  const Problem piece = normalize(subscript.whole_of_self(to), subscript.whole_of_other(from));
  subscript.for_each_pick(to, from, [&](const Subscript::Picks& picks) {
    const PickedOffsets offsets{picks.in_self, picks.in_other, picks.count};
    accumulate ? add_picked(piece, offsets, target.scalar_type()) : copy_picked(piece, offsets);
  });
}

}  // namespace

Tensor& index_put_out(KernelRuntimeContext& ctx, const Tensor& self, TensorOptList indices,
                      const Tensor& values, bool accumulate, Tensor& out) {
  Subscript subscript;
  if (!subscript.check(ctx, self, indices) || !check_put(ctx, self, subscript, values, accumulate))
    return out;
  Subscript::Inputs inputs = subscript.inputs();
  inputs.push_back(values);
  if (!prepare_out(ctx, out, Shape(self), self.scalar_type(), inputs)) return out;
  copy(ctx, View(out), View(self));
  put(out, subscript, values, accumulate);
  return out;
}

Tensor& index_put_(KernelRuntimeContext& ctx, Tensor& self, TensorOptList indices,
                   const Tensor& values, bool accumulate) {
  Subscript subscript;
  if (!subscript.check(ctx, self, indices) ||
      !check_put(ctx, self, subscript, values, accumulate) ||
      !check_apart_from_self(ctx, "values", values, self)) {
    return self;
  }
  for (size_t i = 0; i < indices.size(); ++i) {
    const std::optional<Tensor>& index = indices[i];
    if (index && !check_apart_from_self(ctx, {"indices", i}, *index, self)) return self;
  }
  put(self, subscript, values, accumulate);
  return self;
}

}  // namespace stridewise
