#include "oracles/specs/scatter/subscript.h"

#include "oracles/specs/broadcast.h"
#include "oracles/specs/index/index_tensor.h"

namespace stridewise::suite::specs {
namespace {

constexpr int64_t kLargestIndexMask = int64_t{1} << 24;

int64_t dims_covered_by(const Tensor& index) { return holds_truths(index) ? index.rank() : 1; }

}  // namespace

Ints trues_of(const Tensor& mask) {
  Ints positions;
  for (int64_t position = 0, count = wrapped(mask.numel()); position < count; ++position) {
    if (index_at(mask, position, 2) != 0) positions.push_back(position);
  }
  return positions;
}

int64_t subscript_bound(const Case& call, int64_t input) {
  if (holds_truths(call.tensors[input])) return 2;
  int64_t dim = 0;
  for (int64_t earlier = 1; earlier < input; ++earlier)
    dim += dims_covered_by(call.tensors[earlier]);
  const Tensor& self = call.tensor("self");
  return dim < self.rank() ? self.sizes[dim] : 0;
}

Subscript::Subscript(const Case& call) : self_(call.tensor("self")) {
  fault_ = list_choosers(call.tensor_list("indices"));
  if (fault_.empty()) fault_ = broadcast_choosers();
  if (!fault_.empty()) return;
  arrange_dims();
  if (!std::ranges::all_of(choosers_, [&](const Chooser& each) { return is_in_range(each); }))
    fault_ = kIndicesInRange;
}

std::string_view Subscript::list_choosers(std::span<const Tensor> indices) {
  if (std::ranges::all_of(indices, &Tensor::absent)) return kSomeIndex;
  int64_t covered = 0;
  for (const Tensor& index : indices) {
    if (!has_index_dtype(index) && !holds_truths(index)) return kIndicesDtype;
    covered += std::max<int64_t>(dims_covered_by(index), 1);
  }
  // PyTorch's subscripts turn a mask of rank 0 into a new dimension before they call an operator.
  const auto has_no_meaning = [](const Tensor& index) {
    return holds_truths(index) && (index.rank() == 0 || index.numel() > kLargestIndexMask);
  };
  if (std::ranges::any_of(indices, has_no_meaning)) return kNoMeaning;
  if (covered > self_.rank()) return kIndicesFit;

  for (int64_t dim = 0; const Tensor& index : indices) {
    if (!holds_truths(index)) {
      if (!index.absent) choosers_.push_back({dim, index.sizes, &index});
      ++dim;
      continue;
    }
    if (!std::equal(index.sizes.begin(), index.sizes.end(), self_.sizes.begin() + dim))
      return kMasksFit;
    const auto trues = std::make_shared<const Ints>(trues_of(index));
    for (const int64_t step : strides_of(index.sizes, ascending(index.rank())))
      choosers_.push_back({dim++, {std::ssize(*trues)}, &index, trues, step});
  }
  return "";
}

std::string_view Subscript::broadcast_choosers() {
  std::vector<Tensor> shapes;
  shapes.reserve(choosers_.size());
  for (const Chooser& chooser : choosers_) shapes.push_back({.sizes = chooser.sizes});
  std::optional<Ints> common = broadcast_sizes(shapes);
  if (!common) return kIndicesBroadcast;
  pick_sizes_ = std::move(*common);
  return "";
}

bool Subscript::is_in_range(const Chooser& chooser) const {
  const int64_t size = self_.sizes[chooser.dim];
  if (chooser.trues || chooser.index->numel() == 0) return true;
  return size > 0 && std::ranges::all_of(chooser.index->values, [=](int64_t value) {
           return wrap(value, size).has_value();
         });
}

void Subscript::arrange_dims() {
  whole_dims_ = ascending(self_.rank());
  for (const Chooser& chooser : choosers_) std::erase(whole_dims_, chooser.dim);
  const bool are_adjacent = choosers_.back().dim - choosers_.front().dim < std::ssize(choosers_);
  first_pick_ = are_adjacent ? choosers_.front().dim : 0;
  for (const int64_t dim : whole_dims_) sizes_.push_back(self_.sizes[dim]);
  sizes_.insert(sizes_.begin() + first_pick_, pick_sizes_.begin(), pick_sizes_.end());
}

bool Subscript::may_go_unchecked() const {
  const auto has_no_choice = [&](const Chooser& each) { return self_.sizes[each.dim] == 0; };
  return pick_count() == 0 ||
         (product(sizes_) == 0 && std::ranges::none_of(choosers_, has_no_choice));
}

int64_t Subscript::coordinate(const Chooser& chooser, const Index& pick) const {
  const int64_t position = pick.folded_into(chooser.sizes).position_in(chooser.sizes);
  const int64_t size = self_.sizes[chooser.dim];
  if (chooser.trues) return (*chooser.trues)[position] / chooser.step % size;
  const int64_t value = index_at(*chooser.index, position, size);
  return value < 0 ? value + size : value;
}

Index Subscript::place_of(const Index& at) const {
  Index pick(std::ssize(pick_sizes_));
  for (int64_t dim = 0; dim < pick.rank(); ++dim) pick[dim] = at[first_pick_ + dim];
  Index place(self_.rank());
  for (int64_t i = 0; i < std::ssize(whole_dims_); ++i)
    place[whole_dims_[i]] = at[i < first_pick_ ? i : i + pick.rank()];
  for (const Chooser& chooser : choosers_) place[chooser.dim] = coordinate(chooser, pick);
  return place;
}

int64_t Subscript::slot_of_pick(int64_t pick) const {
  const Index at = Index::at_position(pick, pick_sizes_);
  Index place(self_.rank());
  for (const Chooser& chooser : choosers_) place[chooser.dim] = coordinate(chooser, at);
  return slot_of(place);
}

int64_t Subscript::slot_of(const Index& place) const {
  int64_t slot = 0;
  for (const Chooser& chooser : choosers_)
    slot = slot * self_.sizes[chooser.dim] + place[chooser.dim];
  return slot;
}

// self[indices] may have more dimensions than an Index, so its coordinates are taken one by one.
Index Subscript::sent_by(int64_t pick, const Index& place, const Tensor& values) const {
  const Index picked = Index::at_position(pick, pick_sizes_);
  Index from(values.rank());
  for (int64_t own = 0; own < values.rank(); ++own) {
    const int64_t dim = std::ssize(sizes_) - values.rank() + own;
    if (values.sizes[own] == 1) continue;
    from[own] = dim < first_pick_                   ? place[whole_dims_[dim]]
                : dim < first_pick_ + picked.rank() ? picked[dim - first_pick_]
                                                    : place[whole_dims_[dim - picked.rank()]];
  }
  return from;
}

}  // namespace stridewise::suite::specs
