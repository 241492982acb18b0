#include "oracles/judge/comparison.h"

#include <cstring>

#include "oracles/case/text.h"

namespace stridewise::suite {
namespace {

constexpr size_t kMostStretches = size_t{1} << 20;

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

void Comparison::add(const Move& move) {
  if (!stretches_.empty()) {
    Stretch& last = stretches_.back();
    const int64_t distance = move.input_offset - last.first.input_offset;
    if (last.first.out == move.out && last.first.input == move.input &&
        (last.count == 1 || distance == last.count * last.input_step)) {
      if (last.count++ == 1) last.input_step = distance;
      return;
    }
  }
  stretches_.push_back({move, 1, 0});
}

void Comparison::list_stretches_from(int64_t out, int64_t offset) {
  stretches_.clear();
  starts_at_first_ = out == call_->input_count() && offset == 0;
  next_.reset();
  for (; out < std::ssize(call_->tensors); ++out, offset = 0) {
    const Result& result = expectation_->results[out - call_->input_count()];
    const Ints sizes = result.narrow_sizes();
    const int64_t count = result.source ? wrapped(product(sizes)) : 0;
    if (count == 0) continue;
    const Ints& order = call_->tensors[out].order;
    for (Index at = Index::at_offset(offset, sizes, order); offset < count; ++offset) {
      const Element from = result.source(at);
      Move move{offset, 0, static_cast<int32_t>(out), kFill};
      if (from.tensor != nullptr) {
        move.input = static_cast<int32_t>(from.tensor - call_->tensors.data());
        move.input_offset = from.at.offset_in(from.tensor->sizes, from.tensor->order);
      }
      if (stretches_.size() == kMostStretches) {
        next_ = move;
        return;
      }
      add(move);
      for (auto dim = order.rbegin(); dim != order.rend() && ++at[*dim] == sizes[*dim]; ++dim) {
        at[*dim] = 0;
      }
    }
  }
}

void Comparison::prepare(const Case& call, const Expectation& expectation) {
  call_ = &call;
  expectation_ = &expectation;
  list_stretches_from(call.input_count(), 0);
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

std::optional<Failure> Comparison::differences(const CaseMemory& memory, const Contents& inputs) {
  if (!starts_at_first_) list_stretches_from(call_->input_count(), 0);
  std::optional<Move> first;
  int64_t wrong = 0;
  int64_t compared = 0;
  for (;; list_stretches_from(next_->out, next_->out_offset)) {
    for (const Stretch& stretch : stretches_) {
      Move move = stretch.first;
      const Dtype dtype = call_->tensors[move.out].dtype;
      const int64_t width = element_bytes(dtype);
      const std::byte* out = memory.data(move.out);
      const bool is_copy = move.input != kFill && call_->tensors[move.input].dtype == dtype;
      const std::byte* input = is_copy ? inputs[move.input].data() : nullptr;
      for (int64_t i = 0; i < stretch.count; ++i) {
        const std::byte* actual = out + move.out_offset * width;
        const bool right = is_copy ? same_bits(input + move.input_offset * width, actual, width)
                                   : is_converted_right(move, actual, inputs);
        if (!right && wrong++ == 0) first = move;
        ++move.out_offset;
        move.input_offset += stretch.input_step;
      }
      compared += stretch.count;
    }
    if (!next_) break;
  }
  if (!first) return std::nullopt;
  const int64_t width = element_bytes(call_->tensors[first->out].dtype);
  const std::byte* actual = memory.data(first->out) + first->out_offset * width;
  const bool is_written = find_written({actual, actual + width}) != nullptr;
  Failure failure{Kind::WrongValues,
                  concat(element_name(first->out, first->out_offset), " ",
                         is_written ? describe_actual(*first, actual, inputs) : "was not written",
                         ", expected ", describe_expected(*first, inputs), "; ", wrong, " of ",
                         compared, " elements differ")};
  if (!is_written) failure.effect = "leaves elements unwritten";
  failure.scene.excerpt = excerpt_around(*first, memory);
  return failure;
}

}  // namespace stridewise::suite
