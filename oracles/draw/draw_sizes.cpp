// The methods of Draw that give sizes and counts, and keep the tensors of a case small.
#include <bit>

#include "oracles/draw/draw.h"

namespace stridewise::suite {
namespace {

constexpr int64_t kSmallElements = 200;

// Room for a few tiles each way is common, and more is rare: the largest cases set the rate.
constexpr int64_t kVectorElements[] = {1200, 400, 4400, 20000};
constexpr int64_t kLeastGrownElements = 1500;
constexpr int64_t kVectorWidths[] = {4, 8, 16, 32, 64, 128};

// Cases at such a limit are few, so each is made to show the most: one size well past the limit
// puts every product that it is part of there too.
constexpr int64_t kCostlyLimit = 1 << 20;

constexpr int64_t kHugeSizes[] = {65536, 32768, 46341, (1 << 30) + 1, INT32_MAX};

}  // namespace

int64_t Draw::size_near_a_width(int64_t most) {
  const Ints& declared = options_.sizes_of_interest;
  const int64_t width = !declared.empty() && maybe() ? one_of(declared) : one_of(kVectorWidths);
  const int64_t whole = width * one_of({1, 1, 1, 2, 3});
  const int64_t size = whole + one_of({0, 1, -1, 0, 3, -3});
  return size >= 1 && size <= most ? size : between(1, most);
}

int64_t Draw::most_result_elements() const {
  return sizing_ == Sizing::Limit ? std::max<int64_t>(2 * limit_growth_ * limit_, 50'000) : 50'000;
}

void Draw::settle_at_limit(int64_t limit, int64_t most_growth, int64_t most_bytes) {
  sizing_ = Sizing::Limit;
  limit_ = limit;
  growth_left_ = limit_growth_ = most_growth;
  most_bytes_ = most_bytes;
  limit_is_on_index_ = call_.spec->index_bound != nullptr && limit <= INT32_MAX &&
                       maybe(limit < kCostlyLimit ? 2 : 4);
  spares_large_dims_ = maybe();
}

// Most faults lie at and past a limit, and a few just before it.
int64_t Draw::count_at_limit() {
  if (limit_ >= kCostlyLimit && !maybe(4)) return limit_ + between(limit_ / 16, limit_ / 4);
  switch (weighted({3, 2, 1, 6})) {
    case 0:
      return limit_;
    case 1:
      return limit_ + 1;
    case 2:
      return limit_ - 1;
    default:
      return limit_ + between(2, limit_ / 4);
  }
}

Ints Draw::small_sizes(int64_t rank, int64_t room) {
  Ints sizes(rank, 1);
  for (const int64_t dim : permutation(rank)) {
    sizes[dim] = std::min(one_of({1, 2, 2, 3, 4}), room);
    room /= sizes[dim];
  }
  return sizes;
}

// One dimension has all of the count, or a run of them shares it, as the dimensions before or after
// one that an argument names do.
Ints Draw::sizes_at_limit(int64_t rank) {
  if (limit_is_on_index_) return small_sizes(rank, 4 * limit_growth_);
  const bool is_shared = rank > 1 && (limit_ > INT32_MAX || maybe(limit_ < kCostlyLimit ? 2 : 4));
  const int64_t length = is_shared ? between(2, rank) : 1;
  const int64_t first = position(0, rank - length);
  Ints sizes =
      small_sizes(rank - length, maybe() ? growth_left_ : growth_left_ / 2 + growth_left_ % 2);
  growth_left_ /= wrapped(product(sizes));
  // Half of the count leaves it to the operator to cross the limit.
  const bool halves = maybe(5);
  if (halves) growth_left_ *= 2;
  const int64_t count = (count_at_limit() + halves) >> halves;
  const bool is_exact = std::has_single_bit(static_cast<uint64_t>(count));

  Ints shares(length, 1);
  int64_t rest = count;
  for (int64_t i = 1; i < length; ++i) {
    const auto fair_bits =
        static_cast<int64_t>(std::bit_width(static_cast<uint64_t>(rest))) / (length - i + 1);
    shares[i] = int64_t{1} << (maybe(3) ? between(1, fair_bits) : fair_bits);
    if (!is_exact && shares[i] > 2) shares[i] += one_of({0, 1, -1, 3});
    rest = (rest + (count < limit_ >> halves ? 0 : shares[i] - 1)) / shares[i];
  }
  shares[0] = std::max<int64_t>(rest, 1);
  std::swap(shares[0], shares[between(0, length - 1)]);
  sizes.insert(sizes.begin() + first, shares.begin(), shares.end());
  if (!is_shared && maybe()) aimed_dim_ = first;
  return sizes;
}

Ints Draw::huge_empty_sizes(int64_t rank, const Ints& may_be_empty) {
  Ints sizes(rank, 1);
  const int64_t empty = one_of(may_be_empty);
  Ints others = permutation(rank);
  std::erase(others, empty);
  sizes[empty] = 0;
  if (rank == 1) return sizes;
  if (aim_ == kResultSizeLimit) {
    aimed_dim_ = others[0];
    sizes[others[0]] = maybe(4) ? (1 << 30) + 1 : INT32_MAX;
    return sizes;
  }
  const bool two_huge = aim_ == kResultStrideLimit || maybe(4);
  sizes[others[0]] = one_of(kHugeSizes);
  if (rank > 2) sizes[others[1]] = two_huge ? 65536 : between(1, 2);
  if (rank > 3 && aim_ == kResultStrideLimit) aimed_dim_ = others[2];
  return sizes;
}

Ints Draw::sizes_not_empty_at(int64_t rank, const Ints& dims) {
  Ints sizes(rank, 1);
  if (is_exhaustive()) {
    for (int64_t dim = 0; dim < rank; ++dim) {
      sizes[dim] = between(contains(dims, dim) ? 1 : 0, scope_->size);
    }
    return sizes;
  }
  Ints may_be_empty = ascending(rank);
  std::erase_if(may_be_empty, [&](int64_t dim) { return contains(dims, dim); });
  if (sizing_ == Sizing::HugeEmpty && !may_be_empty.empty()) {
    return huge_empty_sizes(rank, may_be_empty);
  }
  if (sizing_ == Sizing::Limit && rank > 0) return sizes_at_limit(rank);

  // A few dimensions, wherever they stand, are wide; the rest share what room is left.
  int64_t wide = sizing_ == Sizing::Vector ? one_of({2, 1, 2, 3}) : 0;
  int64_t room = wide > 0 ? kVectorElements[weighted({45, 35, 17, 3})] : kSmallElements;
  const int64_t grown_elements = std::max(kLeastGrownElements, 2 * room);
  Ints turns = permutation(rank);
  if (wide > 0 && maybe(3)) std::ranges::sort(turns, std::greater());  // long rows
  for (const int64_t dim : turns) {
    const int64_t size = wide-- > 0 ? size_near_a_width(room)
                                    : one_of({1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 4, 4, 5, 6, 7, 9});
    sizes[dim] = std::min(size, room);
    room /= sizes[dim];
  }
  growth_left_ = std::min(growth_left_, grown_elements / wrapped(product(sizes)));
  if (sizing_ == Sizing::Empty && !may_be_empty.empty()) {
    sizes[may_be_empty[position(0, std::ssize(may_be_empty) - 1)]] = 0;
    if (maybe(4)) sizes[one_of(may_be_empty)] = 0;
  }
  return sizes;
}

void Draw::lengthen(Ints& sizes, const Ints& dims) {
  const bool is_ordinary = sizing_ == Sizing::Small || sizing_ == Sizing::Vector;
  if (!is_ordinary || sizes.empty() || dims.empty() || !rarely(10)) return;
  // Blocks end at powers of two. Short rows cost less, and so come more often.
  const int64_t power = int64_t{64} << weighted({3, 3, 4, 4, 3, 3, 3, 2, 1});
  const int64_t length = maybe(3) ? between(power, 2 * power) : power + one_of({1, 0, -1, 1, 3});
  sizes = small_sizes(std::ssize(sizes), power < 1024 && maybe() ? 4 : maybe(4) ? 2 : 1);
  sizes[one_of(dims)] = length;
  growth_left_ = std::min<int64_t>(growth_left_, 4);
}

int64_t Draw::extra_dims() {
  return is_exhaustive() ? between(0, 1) : static_cast<int64_t>(weighted({14, 4, 2}));
}

int64_t Draw::factor() {
  if (is_exhaustive()) return between(0, scope_->size);
  if (maybe(sizing_ == Sizing::Empty ? 6 : 40)) return 0;
  const int64_t wanted =
      maybe(12) ? size_near_a_width(growth_left_) : one_of({1, 1, 1, 2, 2, 2, 3, 3, 4, 5});
  const int64_t result = std::min(wanted, growth_left_);
  growth_left_ /= result;
  return result;
}

Ints Draw::factors(int64_t count) {
  Ints result(count);
  for (const int64_t place : is_exhaustive() ? ascending(count) : permutation(count)) {
    result[place] = factor();
  }
  return result;
}

int64_t Draw::block_side() {
  if (is_exhaustive()) return between(1, scope_->size);
  int64_t side = one_of({1, 2, 2, 2, 2, 3, 3, 4, 5, 8});
  while (side * side > growth_left_) --side;
  growth_left_ /= side * side;
  return side;
}

int64_t Draw::list_length() {
  if (is_exhaustive()) return between(1, 2);
  if (sizing_ == Sizing::Limit && !maybe(8))
    return std::clamp<int64_t>(between(2, 3), 2, std::max<int64_t>(growth_left_, 2));
  const int64_t wanted =
      maybe(16) ? one_of({8, 9, 15, 16, 17, 17, 33, 64}) : one_of({1, 2, 2, 2, 2, 3, 3, 3, 4, 5});
  return std::min(wanted, growth_left_);
}

int64_t Draw::part(int64_t size) {
  if (is_exhaustive()) return between(0, size);
  return size == 0 || maybe(sizing_ == Sizing::Empty ? 4 : 24) ? 0 : position(1, size);
}

int64_t Draw::size_like(int64_t size) {
  if (is_exhaustive()) return between(0, scope_->size);
  if (!maybe()) return size;
  return part(sizing_ == Sizing::HugeEmpty ? size : size + 2);
}

int64_t Draw::step(int64_t size) {
  if (is_exhaustive()) return between(1, std::max<int64_t>(scope_->size - 1, 2));
  return maybe(8) ? position(1, size + 1) : one_of({1, 1, 1, 1, 2, 2, 3, 4});
}

int64_t Draw::excess(int64_t size) {
  if (!rarely(2)) return 1;
  if (!maybe()) return between(1, 2 * size + 2);
  if (!maybe()) return INT64_MAX - size;
  const int64_t power = int64_t{1} << one_of({32, 31, 16, 62});
  return power + between(0, 1);
}

int64_t Draw::pad(int64_t size, int64_t least, int64_t most) {
  if (is_exhaustive()) return between(least, std::min(most, scope_->size - 1));
  if (size == INT32_MAX && aim_ == kResultSizeLimit && !maybe(3)) {
    return (1 << 30) + 1;  // at both ends, it wraps the size to 1 in 32 bits
  }
  if (spares_large_dims_ && size > 4 && least <= 0) return 0;
  if (least < 0 && negative_forms_ && maybe(3)) return position(least, -1);
  const int64_t whole = std::max<int64_t>(size, 1);
  const int64_t room = std::min(most, whole * (growth_left_ - 1));
  const int64_t wanted =
      maybe(8) ? position(0, std::min(room, whole + 32)) : one_of({0, 1, 1, 1, 2, 2, 3});
  const int64_t added = std::max(std::min(wanted, room), least);
  growth_left_ = std::max<int64_t>(growth_left_ * whole / (whole + added), 1);
  return added;
}

int64_t Draw::index_count(int64_t size) {
  if (size == 0) return 0;
  if (is_exhaustive()) return between(0, scope_->size - 1);
  if (limit_is_on_index_) return count_at_limit();
  if (size >= kCostlyLimit && sizing_ == Sizing::Limit && !maybe(4)) return between(64, 4096);
  const int64_t wanted = maybe(3) ? size * factor() : part(size + 1);
  return std::min(wanted, sizing_ == Sizing::Limit ? int64_t{INT32_MAX} : kMaxListEntries);
}

Ints Draw::index_sizes(const Ints& sizes, int64_t dim) {
  Ints counts(sizes.size());
  int64_t room = sizing_ == Sizing::Limit ? std::min<int64_t>(most_result_elements(), 1 << 26)
                                          : kMaxListEntries;
  for (int64_t i = std::ssize(sizes); i-- > 0;) {
    if (is_exhaustive()) {
      counts[i] = i == dim ? index_count(sizes[i]) : part(std::min(sizes[i], scope_->size - 1));
    } else if (sizing_ == Sizing::HugeEmpty) {
      counts[i] = sizes[i];
    } else {
      counts[i] = std::min(i == dim  ? index_count(sizes[i])
                           : maybe() ? part(sizes[i])
                                     : sizes[i],
                           room);
      room /= std::max<int64_t>(counts[i], 1);
    }
  }
  return counts;
}

}  // namespace stridewise::suite
