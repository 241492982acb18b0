// Checks and normalises the `dims` argument.
#include <cassert>
#include <stdexcept>

#include "faults.h"
#include "permute.h"

namespace paired {
namespace {

Refusal check_length(size_t length, size_t rank) {
  if (length > rank && !on("long_dims_accepted")) return "too many dims";
  if (length < rank && !on("short_dims_read")) return "too few dims";
  return nullptr;
}

// Counts a negative dim from the end.
Refusal wrap(int64_t& dim, int64_t rank) {
  if (on("dim_narrowed")) dim = static_cast<int32_t>(dim);
  if (on("lowest_dim_refused") && dim == -rank) return "a dim is out of range";
  if (dim < 0) {
    if (on("dim_negated")) {
      const int64_t from_end = -dim;  // overflows for the lowest int64
      dim = rank - from_end;
    } else {
      dim += rank;
    }
  }
  if (on("dim_wrapped_in_loop")) {
    while (dim < 0) dim += rank;
  }
  if (on("dim_range_asserted")) assert(dim >= 0 && dim < rank);
  return dim < 0 || dim >= rank ? "a dim is out of range" : nullptr;
}

bool repeats_earlier_dim(const int64_t* given, const size_t* wrapped, size_t place) {
  if (on("repeats_compared_unwrapped")) return std::count(given, given + place, given[place]) > 0;
  return std::count(wrapped, wrapped + place, wrapped[place]) > 0;
}

}  // namespace

Refusal read_dims(const StridewiseTensor& self, const StridewiseArgument& dims, Plan& plan) {
  if (const Refusal why = check_length(dims.count, self.rank)) return why;
  plan.rank = self.rank;
  for (size_t place = 0; place < plan.rank; ++place) {
    int64_t dim = dims.ints[place];
    if (const Refusal why = wrap(dim, static_cast<int64_t>(plan.rank))) return why;
    plan.dims[place] = static_cast<size_t>(dim);
    if (repeats_earlier_dim(dims.ints, plan.dims, place)) {
      if (on("repeated_dim_throws")) throw std::invalid_argument("dims must be distinct");
      return "a dim is repeated";
    }
    plan.sizes[place] = self.sizes[dim];
    plan.from_strides[place] = self.strides[dim];
  }
  return nullptr;
}

}  // namespace paired
