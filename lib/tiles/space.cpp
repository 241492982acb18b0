#include "tiles/space.h"

namespace stridewise::internal {
namespace {

Index step_along(const View& view, size_t from_last) {
  if (from_last >= view.rank()) return 0;
  const size_t dim = view.rank() - 1 - from_last;
  return view.size(dim) == 1 ? 0 : view.stride(dim);
}

bool continues(const Space::Loop& inner, const Space::Loop& outer, size_t operands) {
  for (size_t i = 0; i < operands; ++i) {
    if (outer.steps[i] != int64_t{inner.steps[i]} * inner.size) return false;
  }
  return true;
}

}  // namespace

Space::Space(ArrayRef<const Operand*> operands, uint32_t dims) {
  const View& lead = operands[0]->view;
  size_t sorted = 0;
  for (size_t from_last = 0; from_last < lead.rank(); ++from_last) {
    const size_t dim = lead.rank() - 1 - from_last;
    if ((dims >> dim & 1U) == 0 || lead.size(dim) == 1) continue;
    size_t place = sorted++;
    for (; place > 0 && loops_[place - 1].steps[0] > lead.stride(dim); --place)
      loops_[place] = loops_[place - 1];
    loops_[place] = {lead.size(dim), {}};
    for (size_t i = 0; i < operands.size(); ++i)
      loops_[place].steps[i] = step_along(operands[i]->view, from_last);
  }

  if (sorted == 0) loops_[0] = {1, {}};
  rank_ = 1;
  for (size_t next = 1; next < sorted; ++next) {
    if (continues(loops_[rank_ - 1], loops_[next], operands.size())) {
      loops_[rank_ - 1].size *= loops_[next].size;
    } else {
      loops_[rank_++] = loops_[next];
    }
  }
}

Index Space::count() const {
  Index product = 1;
  for (size_t place = 0; place < rank_; ++place) product *= loops_[place].size;
  return product;
}

bool Space::is_dense(size_t operand, size_t rank) const {
  Index passed = 1;
  for (size_t place = 0; place < rank; ++place) {
    if (loops_[place].size > 1 && loops_[place].steps[operand] != passed) return false;
    passed *= loops_[place].size;
  }
  return true;
}

bool Space::is_constant(size_t operand, size_t rank) const {
  for (size_t place = 0; place < rank; ++place) {
    if (loops_[place].steps[operand] != 0) return false;
  }
  return true;
}

void Space::narrow(size_t place, Index first, Index length) {
  for (size_t i = 0; i < kMaxOperands; ++i) starts_[i] += first * loops_[place].steps[i];
  loops_[place].size = length;
}

}  // namespace stridewise::internal
