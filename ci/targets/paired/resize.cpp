// Gives the out the sizes of the result.
#include <cassert>
#include <cstdlib>

#include "faults.h"
#include "permute.h"

namespace paired {
namespace {

// Fills in `to_strides` and the count of elements, if the out can take the plan's sizes.
Refusal lay_out(const StridewiseTensor& out, Plan& plan, int64_t& count) {
  if (out.rank != plan.rank) return "out has another rank";
  const bool resizable = out.dynamic || on("static_out_resized");
  if (!resizable && !std::equal(plan.sizes, plan.sizes + plan.rank, out.sizes)) {
    return "out is static, and has other sizes";
  }
  int64_t stride = 1;
  count = 1;
  for (size_t place = plan.rank; place-- > 0;) {
    if (stride > INT32_MAX) return "a stride passes int32";
    const int64_t dim = out.dim_order[place];
    plan.to_strides[dim] = stride;
    stride *= std::max<int64_t>(plan.sizes[dim], 1);
    count *= plan.sizes[dim];
  }
  if (count > out.capacity && !on("capacity_unchecked")) return "out is too small";
  return nullptr;
}

}  // namespace

Refusal resize(StridewiseTensor& out, Plan& plan) {
  int64_t count = 0;
  if (const Refusal why = lay_out(out, plan, count)) {
    if (on("unfit_out_aborts")) std::abort();
    return why;
  }
  if (on("shrinking_asserted")) assert(count >= stridewise_numel(&out));
  std::copy_n(plan.sizes, plan.rank, out.sizes);
  if (!on("stale_strides")) std::copy_n(plan.to_strides, plan.rank, out.strides);
  return nullptr;
}

}  // namespace paired
