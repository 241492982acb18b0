#include "oracles/judge/comparison.h"

#include <cstring>

#include "oracles/case/text.h"
#include "oracles/judge/wrong_element.h"

namespace stridewise::suite {
namespace {

constexpr size_t kMostStretches = size_t{1} << 19;

// From so many elements on, memcmp is worth the cost of ASan's interceptor.
constexpr int64_t kLongStretch = 64;

// A copy of constant length is inlined, where memcmp would go through that interceptor.
template <class Word>
bool same_word(const std::byte* a, const std::byte* b) {
  Word words[2];
  std::memcpy(&words[0], a, sizeof(Word));
  std::memcpy(&words[1], b, sizeof(Word));
  return words[0] == words[1];
}

bool same_bits(const std::byte* a, const std::byte* b, int64_t width) {
  if (width == 1) return *a == *b;
  if (width == 2) return same_word<uint16_t>(a, b);
  if (width == 4) return same_word<uint32_t>(a, b);
  return same_word<uint64_t>(a, b) && (width == 8 || same_word<uint64_t>(a + 8, b + 8));
}

template <class Word>
__attribute__((no_sanitize("signed-integer-overflow"))) bool same_words(
    const std::byte* a, int64_t a_step, const std::byte* b, int64_t b_step, int64_t count) {
  bool same = true;
  for (int64_t i = 0; i < count; ++i) same &= same_word<Word>(a + i * a_step, b + i * b_step);
  return same;
}

// The quick answer for a whole stretch. Steps are in bytes.
bool are_copies(const std::byte* a, int64_t a_step, const std::byte* b, int64_t b_step,
                int64_t count, int64_t width) {
  if (count >= kLongStretch && a_step == width && b_step == width)
    return std::memcmp(a, b, count * width) == 0;
  if (width == 1) return same_words<uint8_t>(a, a_step, b, b_step, count);
  if (width == 2) return same_words<uint16_t>(a, a_step, b, b_step, count);
  if (width == 4) return same_words<uint32_t>(a, a_step, b, b_step, count);
  return same_words<uint64_t>(a, a_step, b, b_step, count) &&
         (width == 8 || same_words<uint64_t>(a + 8, a_step, b + 8, b_step, count));
}

// A shorter line is gone through an element at a time.
constexpr int64_t kShortLine = 12;

// The out's dim order; but if that has short lines and many of them, its longest dimension is last.
Ints walking_order(const Ints& sizes, Ints order) {
  constexpr Wide kFewElements = 2048;
  const auto inner =
      std::find_if(order.rbegin(), order.rend(), [&](int64_t dim) { return sizes[dim] > 1; });
  if (inner == order.rend()) return order;
  const bool is_short = sizes[*inner] < 2 * kShortLine && product(sizes) > kFewElements;
  const int64_t last = is_short ? std::ranges::max_element(sizes) - sizes.begin() : *inner;
  std::erase(order, last);
  order.push_back(last);
  return order;
}

// How many of up to `most` elements are in line with the first. Those that are come before all
// others.
template <class IsInLine>
int64_t longest_run(int64_t most, IsInLine is_in_line) {
  if (!is_in_line(1)) return 1;
  if (is_in_line(most - 1)) return most;
  int64_t count = 2;
  for (int64_t bound = most - 1; count < bound;) {
    const int64_t middle = std::min(std::midpoint(count, bound - 1), 2 * count);
    if (is_in_line(middle)) {
      count = middle + 1;
    } else {
      bound = middle;
    }
  }
  return count;
}

bool is_copy(Dtype dtype, const std::byte* source, const std::byte* bits) {
  return same_bits(source, bits, element_bytes(dtype)) ||
         (dtype == Dtype::Bool && *source != std::byte{0} && *bits == std::byte{1});
}

}  // namespace

void Comparison::begin(const Case& call, const Expectation& expectation, const Manner& manner) {
  bounds_.begin(manner);
  call_ = &call;
  expectation_ = &expectation;
  starts_at_first_ = false;
}

// A stretch of one element that continues the last one becomes part of it.
void Comparison::add(const Stretch& next) {
  if (next.count == 1 && !stretches_.empty()) {
    Stretch& last = stretches_.back();
    const int64_t input_distance = next.input_offset - last.input_offset;
    const int64_t out_distance = next.out_offset - last.out_offset;
    if (last.input == next.input && last.first.result == next.first.result) {
      if (last.count == 1) last.input_step = input_distance, last.out_step = out_distance;
      if (input_distance == last.count * last.input_step &&
          out_distance == last.count * last.out_step) {
        ++last.count;
        return;
      }
    }
  }
  stretches_.push_back(next);
}

// Returns false if it ran out of room.
bool Comparison::list_stretches_of_result(Place place) {
  const Result& result = expectation_->results[place.result];
  const Ints sizes = result.narrow_sizes();
  const int64_t count = result.source ? wrapped(product(sizes)) : 0;
  if (count == 0) return true;
  const Tensor& out = call_->tensors[call_->result_tensor(place.result)];
  const Ints order = walking_order(sizes, out.order);
  const Ints strides = out.strides.empty() ? strides_of(sizes, out.order) : out.strides;
  const int64_t along = order.empty() ? 0 : order.back();
  const int64_t length = order.empty() ? 1 : sizes[along];
  const int64_t out_step = order.empty() ? 1 : strides[along];
  const bool is_straight = call_->spec->has_straight_runs && along != expectation_->crooked_dim;

  Index at = Index::at_offset(place.position, sizes, order);
  const auto source_at = [&](int64_t step) -> std::pair<int32_t, int64_t> {
    at[along] = step;
    const Element from = result.source(at);
    if (from.tensor == nullptr) return {kFill, 0};
    return {static_cast<int32_t>(from.tensor - call_->tensors.data()),
            from.tensor->offset_of(from.at)};
  };
  for (int64_t step = at[along]; place.position < count; step = 0) {
    int64_t line_offset = out.start;
    for (int64_t dim = 0; dim < at.rank(); ++dim)
      line_offset += dim == along ? 0 : at[dim] * strides[dim];
    for (int64_t next_leap = step; step < length;) {
      if (stretches_.size() >= kMostStretches) return next_ = place, false;
      const auto [input, offset] = source_at(step);
      Stretch stretch{place, 1, line_offset + step * out_step, offset, 0, out_step, input};
      if (is_straight && input != kFill && step >= next_leap && length - step >= kShortLine) {
        stretch.input_step = source_at(step + 1).second - offset;
        stretch.count = longest_run(length - step, [&](int64_t i) {
          return source_at(step + i) == std::pair(input, offset + i * stretch.input_step);
        });
        if (stretch.count < kShortLine) next_leap = step + 8 * kShortLine;
      }
      add(stretch);
      step += stretch.count;
      place.position += stretch.count;
    }
    for (int64_t i = std::ssize(order) - 2; i >= 0; --i) {
      if (++at[order[i]] < sizes[order[i]]) break;
      at[order[i]] = 0;
    }
  }
  return true;
}

void Comparison::list_stretches_from(Place place) {
  stretches_.clear();
  starts_at_first_ = place.result == 0 && place.position == 0;
  next_.reset();
  while (place.result < std::ssize(expectation_->results) && list_stretches_of_result(place))
    place = {place.result + 1};
}

Index Comparison::index_of(Place place) const {
  const Ints sizes = expectation_->results[place.result].narrow_sizes();
  const Ints order = walking_order(sizes, call_->tensors[call_->result_tensor(place.result)].order);
  return Index::at_offset(place.position, sizes, order);
}

bool Comparison::has_other_source(Place place, Dtype dtype, const std::byte* bits,
                                  const Contents& inputs) const {
  if (!expectation_->other_sources || place.result != 0) return false;
  return std::ranges::any_of(
      expectation_->other_sources(index_of(place)), [&](const Element& each) {
        if (each.tensor == nullptr) return is_conversion_of(expectation_->fill, dtype, bits);
        const Dtype from = each.tensor->dtype;
        const std::byte* source = &inputs[each.tensor - call_->tensors.data()]
                                         [each.tensor->offset_of(each.at) * element_bytes(from)];
        return from == dtype ? is_copy(dtype, source, bits)
                             : is_conversion_of(decode(from, source), dtype, bits);
      });
}

void Comparison::compare(const Stretch& stretch, const Observation::Out& out,
                         const Contents& inputs, Wrong& wrong) const {
  const int64_t width = element_bytes(out.dtype);
  const std::byte* actual = out.storage.data() + stretch.out_offset * width;
  const auto count_unless = [&](auto is_right) {
    for (int64_t i = 0; i < stretch.count; ++i) {
      const std::byte* bits = actual + i * stretch.out_step * width;
      const Place place{stretch.first.result, stretch.first.position + i};
      if (is_right(i, bits) || has_other_source(place, out.dtype, bits, inputs)) continue;
      if (wrong.count++ == 0) wrong.first = place;
    }
  };
  if (stretch.input == kFill) {
    const bool starts_right = is_conversion_of(expectation_->fill, out.dtype, actual);
    return count_unless([&](int64_t, const std::byte* bits) {
      return (starts_right && same_bits(bits, actual, width)) ||
             is_conversion_of(expectation_->fill, out.dtype, bits);
    });
  }
  const Dtype from = call_->tensors[stretch.input].dtype;
  const std::byte* source =
      inputs[stretch.input].data() + stretch.input_offset * element_bytes(from);
  const int64_t step = stretch.input_step * element_bytes(from);
  if (from != out.dtype) {
    return count_unless([&](int64_t i, const std::byte* bits) {
      return is_conversion_of(decode(from, source + i * step), out.dtype, bits);
    });
  }
  if (stretch.count > 1 &&
      are_copies(source, step, actual, stretch.out_step * width, stretch.count, width))
    return;
  count_unless(
      [&](int64_t i, const std::byte* bits) { return is_copy(from, source + i * step, bits); });
}

std::optional<Failure> Comparison::differences(const Observation& seen, const Contents& inputs) {
  if (expectation_->formula)
    return bounds_.differences({*call_, *expectation_, inputs, seen}, is_repeat_);
  const std::span<const Observation::Out> outs = seen.outs;
  if (!starts_at_first_) list_stretches_from({});
  Wrong wrong;
  int64_t compared = 0;
  for (;; list_stretches_from(*next_)) {
    for (const Stretch& stretch : stretches_) {
      compare(stretch, outs[stretch.first.result], inputs, wrong);
      compared += stretch.count;
    }
    if (!next_) break;
  }
  if (wrong.count == 0) return std::nullopt;
  const int64_t result = wrong.first.result;
  Failure failure = wrong_element(*call_, *expectation_, inputs, outs[result].storage, result,
                                  index_of(wrong.first));
  failure.message += concat("; ", wrong.count, " of ", compared, " elements differ");
  return failure;
}

}  // namespace stridewise::suite
