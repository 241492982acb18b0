#include "oracles/judge/comparison.h"

#include <cstring>

#include "oracles/case/text.h"
#include "oracles/draw/choices.h"

namespace stridewise::suite {
namespace {

constexpr int64_t kEdgeElements = 4096;
constexpr int64_t kSampledElements = 32768;

// A copy of constant length is inlined, where memcmp would go through ASan's costly interceptor.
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

void append_hex(std::string& text, std::byte byte) {
  constexpr std::string_view kHex = "0123456789abcdef";
  text += kHex[static_cast<size_t>(byte) / 16];
  text += kHex[static_cast<size_t>(byte) % 16];
}

std::string value_and_bits(Dtype dtype, const std::byte* bytes) {
  std::string text = describe(decode(dtype, bytes));
  if (is_integer(dtype) || dtype == Dtype::Bool) return text;
  text += " (0x";
  for (int64_t i = element_bytes(dtype); i-- > 0;) append_hex(text, bytes[i]);
  return text + ")";
}

}  // namespace

void Comparison::add(int64_t out, const Result& result, const Index& at, int64_t out_offset) {
  const Element from = result.source(at);
  Move move{out_offset, 0, static_cast<int32_t>(out), kFill};
  if (from.tensor != nullptr) {
    move.input = static_cast<int32_t>(from.tensor - call_->tensors.data());
    move.input_offset = from.at.offset_in(from.tensor->sizes, from.tensor->order);
  }
  moves_.push_back(move);
}

// A stretch of the out's storage.
void Comparison::add_stretch(int64_t out, const Result& result, const Ints& sizes, int64_t first,
                             int64_t count) {
  const Ints& order = call_->tensors[out].order;
  Index at = Index::at_offset(first, sizes, order);
  for (int64_t offset = first; offset < first + count; ++offset) {
    add(out, result, at, offset);
    for (auto dim = order.rbegin(); dim != order.rend() && ++at[*dim] == sizes[*dim]; ++dim) {
      at[*dim] = 0;
    }
  }
}

// Both ends of the storage, then random elements, half of them near an end of some dimension.
void Comparison::add_sample(int64_t out, const Result& result, const Ints& sizes, uint64_t seed) {
  const int64_t count = wrapped(product(sizes));
  add_stretch(out, result, sizes, 0, kEdgeElements);
  add_stretch(out, result, sizes, count - kEdgeElements, kEdgeElements);
  SeededChoices choices(seed);
  for (int64_t i = 0; i < kSampledElements; ++i) {
    Index at(std::ssize(sizes));
    for (int64_t dim = 0; dim < at.rank(); ++dim) {
      const auto size = static_cast<uint32_t>(sizes[dim]);
      const bool at_edge = i % 2 == 0 && choices.below(2) == 0;
      at[dim] = choices.below(at_edge ? std::min(size, 1 + 32 * choices.below(2)) : size);
      if (at_edge && choices.below(4) != 0) at[dim] = size - 1 - at[dim];
    }
    add(out, result, at, at.offset_in(sizes, call_->tensors[out].order));
  }
}

void Comparison::prepare(const Case& call, const Expectation& expectation, bool all_elements,
                         uint64_t sample_seed) {
  call_ = &call;
  expectation_ = &expectation;
  moves_.clear();
  sampled_ = false;
  int64_t out = call.input_count();
  for (const Result& result : expectation.results) {
    const Ints sizes = result.narrow_sizes();
    const int64_t count = result.source ? wrapped(product(sizes)) : 0;
    if (count > kMaxFullyCompared && !all_elements) {
      sampled_ = true;
      add_sample(out, result, sizes, sample_seed);
    } else if (count > 0) {
      add_stretch(out, result, sizes, 0, count);
    }
    ++out;
  }
}

bool Comparison::is_converted_right(const Move& move, const std::byte* actual,
                                    const Contents& inputs) const {
  const Dtype dtype = call_->tensors[move.out].dtype;
  if (move.input == kFill) return is_conversion_of(expectation_->fill, dtype, actual);
  const Dtype from = call_->tensors[move.input].dtype;
  return is_conversion_of(
      decode(from, &inputs[move.input][move.input_offset * element_bytes(from)]), dtype, actual);
}

std::string Comparison::element_name(int64_t tensor, int64_t offset) const {
  const int64_t out = tensor - call_->input_count();
  const Ints sizes =
      out < 0 ? call_->tensors[tensor].sizes : expectation_->results[out].narrow_sizes();
  return concat(call_->tensor_name(tensor),
                Index::at_offset(offset, sizes, call_->tensors[tensor].order).to_ints());
}

std::string Comparison::describe_actual(const Move& move, const std::byte* actual,
                                        const Contents& inputs) const {
  const Dtype dtype = call_->tensors[move.out].dtype;
  const int64_t width = element_bytes(dtype);
  if (find_written({actual, actual + width}) == nullptr) return "was not written";

  // It is named only if one input element alone has its bits.
  std::string holder;
  int holders = 0;
  for (int64_t input = 0; input < std::ssize(inputs); ++input) {
    const Dtype from = call_->tensors[input].dtype;
    if (element_bytes(from) != width || call_->is_index(input)) continue;
    for (int64_t offset = 0; offset * width < std::ssize(inputs[input]) && holders < 2; ++offset) {
      if (!same_bits(&inputs[input][offset * width], actual, width)) continue;
      ++holders;
      holder = concat(from == dtype ? "" : "the unconverted bits of ", element_name(input, offset));
    }
  }
  return concat("holds ", holders == 1 ? holder : value_and_bits(dtype, actual));
}

std::string Comparison::describe_expected(const Move& move, const Contents& inputs) const {
  if (move.input == kFill) return concat("the fill value ", describe(expectation_->fill));
  const Dtype from = call_->tensors[move.input].dtype;
  const Dtype dtype = call_->tensors[move.out].dtype;
  std::string name = element_name(move.input, move.input_offset);
  if (from == dtype) return name;
  std::byte converted[16];
  const Number number = decode(from, &inputs[move.input][move.input_offset * element_bytes(from)]);
  encode(number, dtype, converted);
  return concat(name, " = ", describe(number), " converted to ", value_and_bits(dtype, converted));
}

// It is of whole rows where a few of them fit.
Excerpt Comparison::excerpt_around(const Move& move, const CaseMemory& memory) const {
  const Tensor& out = call_->tensors[move.out];
  Excerpt excerpt{.out = move.out - call_->input_count()};
  const Ints sizes = expectation_->results[excerpt.out].narrow_sizes();
  const int64_t count = wrapped(product(sizes));
  const auto row =
      std::find_if(sizes.rbegin(), sizes.rend(), [](int64_t size) { return size > 1; });
  const int64_t step = row != sizes.rend() && *row <= Excerpt::kMostElements / 4 ? *row : 1;
  const int64_t length = std::min(count, Excerpt::kMostElements / step * step);
  const int64_t wrong = Index::at_offset(move.out_offset, sizes, out.order).position_in(sizes);
  excerpt.first = std::clamp<int64_t>(wrong - length / 4, 0, count - length) / step * step;

  const int64_t width = element_bytes(out.dtype);
  Index at = Index::at_position(excerpt.first, sizes);
  for (int64_t i = 0; i < length; ++i, at.advance(sizes)) {
    const std::byte* element = memory.data(move.out) + at.offset_in(sizes, out.order) * width;
    for (const std::byte byte : std::span(element, width)) append_hex(excerpt.hex, byte);
  }
  return excerpt;
}

std::optional<Failure> Comparison::differences(const CaseMemory& memory,
                                               const Contents& inputs) const {
  const Move* first = nullptr;
  size_t count = 0;
  // Moves come in long runs between one pair of tensors, which are looked up once for each run.
  for (auto move = moves_.begin(); move != moves_.end();) {
    const Move head = *move;
    const Dtype dtype = call_->tensors[head.out].dtype;
    const int64_t width = element_bytes(dtype);
    const std::byte* out = memory.data(head.out);
    const bool is_copy = head.input != kFill && call_->tensors[head.input].dtype == dtype;
    const std::byte* input = is_copy ? inputs[head.input].data() : nullptr;
    for (; move != moves_.end() && move->out == head.out && move->input == head.input; ++move) {
      const std::byte* actual = out + move->out_offset * width;
      const bool right = is_copy ? same_bits(input + move->input_offset * width, actual, width)
                                 : is_converted_right(*move, actual, inputs);
      if (!right && count++ == 0) first = &*move;
    }
  }
  if (first == nullptr) return std::nullopt;
  const std::byte* actual =
      memory.data(first->out) + first->out_offset * element_bytes(call_->tensors[first->out].dtype);
  Failure failure{Kind::WrongValues,
                  concat(element_name(first->out, first->out_offset), " ",
                         describe_actual(*first, actual, inputs), ", expected ",
                         describe_expected(*first, inputs), "; ", count, " of ", moves_.size(),
                         sampled_ ? " sampled" : "", " elements differ")};
  failure.scene.excerpt = excerpt_around(*first, memory);
  return failure;
}

}  // namespace stridewise::suite
