#include "copy/problem.h"

namespace stridewise::internal {
namespace {

void insert_by_destination(Axis* axes, size_t count, const Axis& axis) {
  size_t place = count;
  for (; place > 0 && axes[place - 1].to_step > axis.to_step; --place)
    axes[place] = axes[place - 1];
  axes[place] = axis;
}

// One step past the end of an axis may lie beyond a 32-bit address space.
bool continues(const Axis& inner, const Axis& outer) {
  return outer.to_step == int64_t{inner.to_step} * inner.size &&
         outer.from_step == int64_t{inner.from_step} * inner.size;
}

// Merges neighbouring axes, after folding into the run those that continue it if `fold`.
void merge(Problem& problem, bool fold) {
  const size_t rank = problem.rank;
  size_t kept = 0;
  for (size_t next = 0; next < rank; ++next) {
    const Axis& axis = problem.axes[next];
    if (axis.size == 1) continue;
    if (fold && kept == 0 && continues({problem.run_bytes, 1, 1}, axis)) {
      problem.run_bytes *= axis.size;
    } else if (kept > 0 && continues(problem.axes[kept - 1], axis)) {
      problem.axes[kept - 1].size *= axis.size;
    } else if (kept++ != next) {
      problem.axes[kept - 1] = axis;
    }
  }
  problem.rank = kept;
}

Problem simplify(const View& to, const View& from, bool fold) {
  precondition(to.rank() == from.rank());
  Problem problem;
  for (size_t dim = 0; dim < to.rank(); ++dim) {
    precondition(to.size(dim) == from.size(dim));
    if (to.size(dim) == 0) return problem;
  }

  problem.to = to.data();
  problem.from = from.data();
  problem.run_bytes = to.element_bytes();
  size_t rank = 0;
  for (size_t dim = to.rank(); dim > 0; --dim) {
    if (to.size(dim - 1) == 1) continue;
    precondition(to.stride(dim - 1) > 0);
    const Axis axis{to.size(dim - 1), to.stride(dim - 1) * to.element_bytes(),
                    from.stride(dim - 1) * from.element_bytes()};
    insert_by_destination(problem.axes, rank++, axis);
  }
  problem.rank = rank;
  merge(problem, fold);
  return problem;
}

}  // namespace

Problem pair_elements(const View& to, const View& from) { return simplify(to, from, false); }

void renormalize(Problem& problem) { merge(problem, true); }

Problem normalize(const View& to, const View& from) {
  precondition(to.element_bytes() == from.element_bytes());
  return simplify(to, from, true);
}

}  // namespace stridewise::internal
