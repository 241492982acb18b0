#include "ops/families/scatters.h"

#include "convert/convert.h"
#include "copy/copy.h"
#include "ops/checks/outs.h"

namespace stridewise::internal {

Tensor& scatter_slice(KernelRuntimeContext& ctx, const Tensor& self, size_t dim, const Slice& slice,
                      const Tensor& src, IntArrayRef src_sizes, Tensor& out) {
  if (!check_input(ctx, "src", src)) return out;
  if (!src_sizes.equals(Shape(src))) {
    return refuse(
        ctx, out, {"src", Rule::Sizes},
        {" has sizes ", src.sizes(), ", but must have those of the part it replaces, ", src_sizes});
  }
  if (!prepare_out(ctx, out, Shape(self), self.scalar_type(), {self, src})) return out;

  const auto keep = [&](int64_t start, int64_t end) {
    copy(ctx, View(out).slice(dim, start, end - start), View(self).slice(dim, start, end - start));
  };
  if (slice.step == 1) {
    keep(0, slice.start);
    keep(slice.start + slice.length, self.size(dim));
  } else {
    // One long copy is quicker than many short ones between the steps.
    keep(0, self.size(dim));
  }

  View from(src);
  if (from.rank() < self.rank()) from.insert(dim, 1);
  convert(ctx, View(out).slice(dim, slice.start, slice.length, slice.step), out.scalar_type(), from,
          src.scalar_type());
  return out;
}

}  // namespace stridewise::internal
