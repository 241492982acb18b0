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

}  // namespace

void Comparison::begin(const Case& call, const Expectation& expectation) {
  call_ = &call;
  expectation_ = &expectation;
  starts_at_first_ = false;
}

void Comparison::list_stretches_from(Place place) {
  stretches_.clear();
  starts_at_first_ = place.result == 0 && place.position == 0;
  next_.reset();
  for (; place.result < std::ssize(expectation_->results); place = {place.result + 1}) {
    const Result& result = expectation_->results[place.result];
    const Ints sizes = result.narrow_sizes();
    const int64_t count = result.source ? wrapped(product(sizes)) : 0;
    if (count == 0) continue;
    const Tensor& out = call_->tensors[call_->result_tensor(place.result)];
    const bool is_view = out.is_view();
    const std::span<const int64_t> order = out.order;
    Stretch open{.count = 0};
    for (Index at = Index::at_offset(place.position, sizes, out.order); place.position < count;
         ++place.position) {
      const Element from = result.source(at);
      const int32_t input = from.tensor == nullptr
                                ? kFill
                                : static_cast<int32_t>(from.tensor - call_->tensors.data());
      const int64_t input_offset = from.tensor == nullptr ? 0 : from.tensor->offset_of(from.at);
      const int64_t out_offset = is_view ? out.offset_of(at) : place.position;
      if (open.count == 1) {
        open.input_step = input_offset - open.input_offset;
        open.out_step = static_cast<int32_t>(out_offset - open.out_offset);
      }
      if (open.count > 0 && open.input == input &&
          input_offset == open.input_offset + open.count * open.input_step &&
          out_offset == open.out_offset + open.count * open.out_step) {
        ++open.count;
      } else {
        if (open.count > 0) stretches_.push_back(open);
        if (stretches_.size() >= kMostStretches) {
          next_ = place;
          return;
        }
        open = {place, 1, out_offset, input_offset, 0, 0, input};
      }
      for (auto dim = order.rbegin(); dim != order.rend() && ++at[*dim] == sizes[*dim]; ++dim) {
        at[*dim] = 0;
      }
    }
    stretches_.push_back(open);
  }
}

void Comparison::compare(const Stretch& stretch, const Observation::Out& out,
                         const Contents& inputs, Wrong& wrong) const {
  const int64_t width = element_bytes(out.dtype);
  const std::byte* actual = out.storage.data() + stretch.out_offset * width;
  const auto count_unless = [&](auto is_right) {
    for (int64_t i = 0; i < stretch.count; ++i) {
      if (is_right(i, actual + i * stretch.out_step * width) || wrong.count++ > 0) continue;
      wrong.first = {stretch.first.result, stretch.first.position + i};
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
  if (stretch.count >= kLongStretch && stretch.input_step == 1 && stretch.out_step == 1 &&
      std::memcmp(source, actual, stretch.count * width) == 0) {
    return;
  }
  count_unless([&](int64_t i, const std::byte* bits) {
    return same_bits(source + i * step, bits, width) ||
           (from == Dtype::Bool && source[i * step] != std::byte{0} && *bits == std::byte{1});
  });
}

std::optional<Failure> Comparison::differences(std::span<const Observation::Out> outs,
                                               const Contents& inputs) {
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
  Failure failure = wrong_element(*call_, *expectation_, inputs, outs[wrong.first.result].storage,
                                  wrong.first.result, wrong.first.position);
  failure.message += concat("; ", wrong.count, " of ", compared, " elements differ");
  return failure;
}

}  // namespace stridewise::suite
