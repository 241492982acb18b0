#include "ci/pytorch/contents.h"

#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "oracles/case/choices.h"
#include "oracles/case/print.h"
#include "oracles/case/text.h"
#include "oracles/spec/facts.h"

namespace stridewise::suite {
namespace {

uint64_t random_bits(SeededChoices& choices) {
  const uint64_t high = choices.word();
  return high << 32 | choices.word();
}

// A few leading bits, or a run of ones: the ends of ranges, and the ties of every narrower format.
double round_significand(SeededChoices& choices) {
  constexpr int kFractionBits[] = {0, 1, 3, 4, 8, 11, 24};
  const int bits = kFractionBits[choices.below(std::size(kFractionBits))];
  const uint32_t fraction = choices.below(4) == 0 ? (1U << bits) - 1 : choices.below(1U << bits);
  return 1 + std::ldexp(fraction, -bits);
}

// The bits of a value at which some conversion changes its mind, or of one of its two neighbours.
uint64_t edge_bits(SeededChoices& choices, bool is_float, int64_t bytes) {
  const int bits = static_cast<int>(8 * bytes);
  const double significand = round_significand(choices);
  const bool negative = choices.below(3) == 0;
  const uint64_t step = uint64_t{choices.below(3)} - 1;
  if (!is_float) {
    const auto whole =
        static_cast<uint64_t>(std::ldexp(significand, static_cast<int>(choices.below(bits))));
    return (negative ? -whole : whole) + step;
  }
  const bool far = choices.below(4) == 0;
  const int exponent =
      far ? static_cast<int>(choices.below(290)) - 155 : static_cast<int>(choices.below(94)) - 28;
  double value = std::ldexp(significand, exponent);
  if (choices.below(32) == 0)
    value = choices.below(2) == 0 ? 0 : std::numeric_limits<double>::infinity();
  if (negative) value = -value;
  return step + (bytes == 8 ? std::bit_cast<uint64_t>(value)
                            : std::bit_cast<uint32_t>(static_cast<float>(value)));
}

// Parts of one or two bytes run through all their bit patterns. Wider ones are random, and where
// they will be converted mostly at an edge.
Bytes data_bytes(const Tensor& tensor, bool is_converted, SeededChoices& choices) {
  const int64_t part =
      element_bytes(tensor.dtype) / (category(tensor.dtype) == Category::Complex ? 2 : 1);
  Bytes bytes(static_cast<size_t>(tensor.capacity_bytes()));
  uint64_t bits = random_bits(choices);
  for (size_t offset = 0; offset < bytes.size(); offset += part) {
    if (tensor.dtype == Dtype::Bool) {
      bits = choices.below(2);
    } else if (part <= 2) {
      bits += 0x9e37;
    } else {
      const bool at_edge = is_converted && choices.below(8) != 0;
      bits = at_edge ? edge_bits(choices, !is_integer(tensor.dtype), part) : random_bits(choices);
    }
    std::memcpy(&bytes[offset], &bits, part);
  }
  return bytes;
}

Bytes index_bytes(const Tensor& tensor) {
  Bytes bytes(static_cast<size_t>(tensor.capacity_bytes()));
  Index at(tensor.rank());
  for (const int64_t value : tensor.values) {
    encode(Number::from_integer(value), tensor.dtype,
           &bytes[at.offset_in(tensor.sizes, tensor.order) * element_bytes(tensor.dtype)]);
    at.advance(tensor.sizes);
  }
  return bytes;
}

bool is_copied(const Element& from, Dtype dtype) {
  return from.tensor != nullptr && from.tensor->dtype == dtype;
}

}  // namespace

Contents::Contents(const Case& call) : call_(call) {
  SeededChoices choices(hash_text(to_text(call)));
  for (int64_t number = 0; number < call.input_count(); ++number) {
    const Tensor& tensor = call.tensors[number];
    inputs_.push_back(call.is_index(number) ? index_bytes(tensor)
                                            : data_bytes(tensor, has_mixed_dtypes(call), choices));
  }
}

const std::byte* Contents::bytes_of(const Element& from) const {
  const Tensor& tensor = *from.tensor;
  return &inputs_[&tensor - call_.tensors.data()]
                 [from.at.offset_in(tensor.sizes, tensor.order) * element_bytes(tensor.dtype)];
}

Number Contents::number_of(const Expectation& expectation, const Element& from) const {
  return from.tensor == nullptr ? expectation.fill : decode(from.tensor->dtype, bytes_of(from));
}

Bytes Contents::result(const Expectation& expectation, size_t place) const {
  const Result& result = expectation.results[place];
  const Ints sizes = result.narrow_sizes();
  const Dtype dtype = call_.outs()[place].dtype;
  const int64_t width = element_bytes(dtype);
  Bytes bytes(static_cast<size_t>(product(sizes) * width));
  Index at(std::ssize(sizes));
  for (size_t offset = 0; offset < bytes.size(); offset += width, at.advance(sizes)) {
    const Element from = result.source(at);
    if (is_copied(from, dtype)) {
      std::memcpy(&bytes[offset], bytes_of(from), width);
    } else {
      encode(number_of(expectation, from), dtype, &bytes[offset]);
    }
  }
  return bytes;
}

std::string Contents::first_wrong(const Expectation& expectation, size_t place,
                                  const Bytes& actual) const {
  const Bytes expected = result(expectation, place);
  if (actual.size() != expected.size()) return "the result has another length";
  const Ints sizes = expectation.results[place].narrow_sizes();
  const Dtype dtype = call_.outs()[place].dtype;
  const int64_t width = element_bytes(dtype);
  Index at(std::ssize(sizes));
  for (size_t offset = 0; offset < actual.size(); offset += width, at.advance(sizes)) {
    if (std::memcmp(&actual[offset], &expected[offset], width) == 0) continue;
    const Element from = expectation.results[place].source(at);
    const Number source = number_of(expectation, from);
    if (!is_copied(from, dtype) && is_conversion_of(source, dtype, &actual[offset])) continue;
    return concat("element ", at.to_ints(), " is ", describe(decode(dtype, &actual[offset])),
                  " in PyTorch, and ", describe(decode(dtype, &expected[offset])), " (from ",
                  describe(source), ") in the spec");
  }
  return "";
}

}  // namespace stridewise::suite
