#include "ops/families/subscripts.h"

#include <algorithm>
#include <bit>

#include "convert/element.h"
#include "ops/checks/positions.h"
#include "ops/families/views.h"

namespace stridewise::internal {
namespace {

bool is_mask(const Tensor& index) {
  return index.scalar_type() == ScalarType::Bool || index.scalar_type() == ScalarType::Byte;
}

size_t count_covered(const std::optional<Tensor>& index) {
  return index && is_mask(*index) ? rank_or_one(*index) : 1;
}

int64_t count_trues(const Tensor& mask) {
  const auto* const bytes = mask.const_data_ptr<uint8_t>();
  return mask.numel() - std::count(bytes, bytes + mask.nbytes(), 0);
}

}  // namespace

bool Subscript::add(KernelRuntimeContext& ctx, const Tensor& self, const Name& name,
                    const Tensor& index, size_t dim, Shape& pick_sizes) {
  Shape own(index);
  if (is_mask(index)) {
    if (index.rank() == 0) return refuse_rank(ctx, name, index, at_least(1));
    if (index.sizes() != self.sizes().slice(dim, index.rank())) {
      return refuse(ctx, {name, Rule::Sizes},
                    {" is a mask of sizes ", index.sizes(), ", which must be those of self, ",
                     self.sizes(), ", from dimension ", dim, " on"});
    }
    own = Shape(IntArrayRef{count_trues(index)});
    if (own[0] == 1) lone_trues_ |= 1U << chooser_count_;
  } else if (!check_indices(ctx, name, index, self.size(dim), Negatives::Wrap)) {
    return false;
  }
  if (!broadcast_sizes(ctx, name, own, pick_sizes)) return false;
  covered_ |= ((1U << count_covered(index)) - 1) << dim;
  choosers_[chooser_count_++] = {&index, dim};
  inputs_.push_back(index);
  return true;
}

bool Subscript::check(KernelRuntimeContext& ctx, const Tensor& self, TensorOptList indices) {
  if (!check_input(ctx, "self", self)) return false;
  inputs_.push_back(self);
  Shape pick_sizes;
  for (size_t i = 0, dim = 0; i < indices.size(); dim += count_covered(indices[i++])) {
    const std::optional<Tensor>& index = indices[i];
    if (index && !check_input(ctx, {"indices", i}, *index)) return false;
    if (dim + count_covered(index) > self.rank()) {
      return refuse(ctx, {"indices", Rule::Sizes},
                    {" must cover at most the ", self.rank(), " dimensions of self"});
    }
    if (index && !add(ctx, self, {"indices", i}, *index, dim, pick_sizes)) return false;
  }
  if (chooser_count_ == 0) return refuse(ctx, {"indices", Rule::Given}, {" must hold a tensor"});

  // The picks take the place of the covered dimensions if those are neighbours, or else go first.
  const auto first = static_cast<size_t>(std::countr_zero(covered_));
  first_pick_ = std::has_single_bit((covered_ >> first) + 1) ? first : 0;
  pick_rank_ = pick_sizes.size();
  for (size_t dim = 0; dim < self.rank(); ++dim) {
    for (size_t i = 0; dim == first_pick_ && i < pick_rank_; ++i) sizes_[rank_++] = pick_sizes[i];
    if ((covered_ >> dim & 1U) == 0) sizes_[rank_++] = self.size(dim);
  }
  return true;
}

View Subscript::whole_of_self(const View& self) const {
  View whole(self);
  for (size_t dim = self.rank(); dim > 0; --dim) {
    if ((covered_ >> (dim - 1) & 1U) != 0) whole.select(dim - 1, 0);
  }
  return whole;
}

View Subscript::whole_of_other(const View& other) const {
  View whole(other);
  for (size_t i = 0; i < pick_rank_; ++i) whole.select(first_pick_, 0);
  return whole;
}

// Goes through the picks a line at a time. A line runs along their last dimension, as masks do.
class Subscript::Walk {
 public:
  Walk(const Subscript& subscript, const View& self, const View& other)
      : subscript_(subscript),
        self_(self),
        other_(other),
        last_(std::max<size_t>(subscript.pick_rank_, 1) - 1) {
    if (is_short()) find_trues(0, line_length(), short_line_);
  }

  Index line_length() const { return size(last_); }

  // Adds `count` picks of the present line, from `first` on, which follow those added before.
  void add_picks(Index first, Index count, Picks& picks) {
    Index* const in_self = picks.in_self + picks.count;
    Index start = 0;
    for (size_t dim = 0; dim < last_; ++dim) start += line_[dim] * other_step(dim);
    const Index step = other_step(last_);
    for (Index i = 0; i < count; ++i) picks.in_other[picks.count + i] = start + (first + i) * step;
    picks.count += count;
    if (is_short()) {
      std::copy_n(short_line_ + first, count, in_self);
    } else {
      find_trues(first, count, in_self);
    }
    for (const Chooser& chooser : ArrayRef(subscript_.choosers_, subscript_.chooser_count_)) {
      const ScalarType type = chooser.tensor->scalar_type();
      if (type == ScalarType::Long) add_entries<int64_t>(chooser, first, count, in_self);
      if (type == ScalarType::Int) add_entries<int32_t>(chooser, first, count, in_self);
    }
  }

  bool next_line() {
    for (size_t dim = last_; dim > 0; --dim) {
      if (++line_[dim - 1] < size(dim - 1)) return true;
      line_[dim - 1] = 0;
    }
    return false;
  }

 private:
  bool is_short() const { return line_length() <= Picks::kMost; }

  void find_trues(Index first, Index count, Index* in_self) {
    std::fill_n(in_self, count, 0);
    for (size_t number = 0; number < subscript_.chooser_count_; ++number) {
      const Chooser& chooser = subscript_.choosers_[number];
      if (is_mask(*chooser.tensor))
        add_trues(chooser, (subscript_.lone_trues_ >> number & 1U) != 0, first, count, in_self);
    }
  }

  Index size(size_t dim) const {
    return subscript_.pick_rank_ == 0 ? 1 : other_.size(subscript_.first_pick_ + dim);
  }
  Index other_step(size_t dim) const {
    return size(dim) == 1 ? 0
                          : other_.stride(subscript_.first_pick_ + dim) * other_.element_bytes();
  }
  Index self_step(size_t dim) const {
    return self_.size(dim) == 1 ? 0 : self_.stride(dim) * self_.element_bytes();
  }

  template <typename Entry>
  void add_entries(const Chooser& chooser, Index first, Index count, Index* in_self) const {
    const Tensor& index = *chooser.tensor;
    const auto* entries = index.const_data_ptr<std::byte>();
    Index step = 0;
    for (size_t dim = 0; dim < index.rank(); ++dim) {
      const size_t place = subscript_.pick_rank_ - index.rank() + dim;
      step = index.size(dim) == 1 ? 0 : index.stride(dim) * Index{sizeof(Entry)};
      entries += (place == last_ ? first : line_[place]) * step;
    }
    const Index length = self_.size(chooser.dim);
    const Index scale = self_step(chooser.dim);
    for (Index i = 0; i < count; ++i) {
      const auto entry = static_cast<Index>(read_element<Entry>(entries + i * step));
      in_self[i] += (entry < 0 ? entry + length : entry) * scale;
    }
  }

  void add_trues(const Chooser& chooser, bool is_lone, Index first, Index count, Index* in_self) {
    const Tensor& mask = *chooser.tensor;
    Index* const at = in_masks_ + chooser.dim;
    if (first == 0 && !is_lone) std::fill_n(at, mask.rank(), 0);
    Index in_mask = 0;
    Index offset = 0;
    const auto move = [&](size_t dim, Index by) {
      in_mask += by * mask.stride(dim);
      offset += by * self_step(chooser.dim + dim);
    };
    const auto advance = [&] {
      for (size_t dim = mask.rank(); dim > 0; --dim) {
        const Index by = at[dim - 1] + 1 < mask.size(dim - 1) ? 1 : -at[dim - 1];
        at[dim - 1] += by;
        move(dim - 1, by);
        if (by == 1) return;
      }
    };
    for (size_t dim = 0; dim < mask.rank(); ++dim) move(dim, at[dim]);
    for (Index i = 0; i < count; ++i) {
      while (mask.const_data_ptr<uint8_t>()[in_mask] == 0) advance();
      in_self[i] += offset;
      if (!is_lone) advance();
    }
  }

  const Subscript& subscript_;
  const View& self_;
  const View& other_;
  size_t last_;
  Index line_[kTensorDimensionLimit] = {};
  // By the dimension of `self`: where the search for each mask's next true goes on.
  Index in_masks_[kTensorDimensionLimit] = {};
  // What the masks pick, which is the same in every line. A sparse mask is then searched only once.
  Index short_line_[Picks::kMost];
};

void Subscript::for_each_pick(const View& self, const View& other,
                              void (*visit)(const void*, const Picks&), const void* erased) const {
  Walk walk(*this, self, other);
  Picks picks;
  do {
    for (Index done = 0; done < walk.line_length();) {
      const Index count = std::min(walk.line_length() - done, Picks::kMost - picks.count);
      walk.add_picks(done, count, picks);
      done += count;
      if (picks.count < Picks::kMost) continue;
      visit(erased, picks);
      picks.count = 0;
    }
  } while (walk.next_line());
  if (picks.count > 0) visit(erased, picks);
}

}  // namespace stridewise::internal
