#include "tiles/tiles.h"

namespace stridewise::internal {

Tiles::Tiles(const Space& space, Index most_elements, size_t most_loops) : space_(space) {
  const size_t loops = std::min(most_loops, space.rank());
  while (last_ + 1 < loops && inner_count_ * space[last_].size <= most_elements / 2)
    inner_count_ *= space[last_++].size;
  chunk_ = space[last_].size;
  if (inner_count_ * chunk_ > most_elements) chunk_ = most_elements / inner_count_;
  for (size_t i = 0; i < kMaxOperands; ++i) offsets_[i] = space.start(i);
  for (size_t place = last_; place < space.rank(); ++place) positions_[place] = 0;
}

void Tiles::extend(View& view, size_t operand) const {
  view.advance(offsets_[operand]).append(length(), space_[last_].steps[operand]);
  for (size_t place = last_; place > 0; --place)
    view.append(space_[place - 1].size, space_[place - 1].steps[operand]);
}

bool Tiles::next() {
  for (size_t place = last_; place < space_.rank(); ++place) {
    const Space::Loop& loop = space_[place];
    const Index stride = place == last_ ? chunk_ : 1;
    const bool has_more = loop.size - positions_[place] > stride;
    const Index by = has_more ? stride : -positions_[place];
    positions_[place] += by;
    for (size_t i = 0; i < kMaxOperands; ++i) offsets_[i] += by * loop.steps[i];
    if (has_more) return true;
  }
  return false;
}

}  // namespace stridewise::internal
