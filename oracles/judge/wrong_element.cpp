#include "oracles/judge/wrong_element.h"

#include "oracles/case/text.h"

namespace stridewise::suite {
namespace {

void append_hex(std::string& text, std::byte byte) {
  constexpr std::string_view kHex = "0123456789abcdef";
  text += kHex[static_cast<size_t>(byte) / 16];
  text += kHex[static_cast<size_t>(byte) % 16];
}

std::string value_and_bits(Dtype dtype, const std::byte* bytes) {
  if (dtype == Dtype::Bool) return concat(static_cast<int>(*bytes));
  std::string text = describe(decode(dtype, bytes));
  if (is_integer(dtype)) return text;
  text += " (0x";
  for (int64_t i = element_bytes(dtype); i-- > 0;) append_hex(text, bytes[i]);
  return text + ")";
}

// The name of the element at an offset of an input's storage.
std::string name_at(const Case& call, int64_t input, int64_t offset) {
  const Tensor& tensor = call.tensors[input];
  const std::string name = call.tensor_name(input);
  if (!tensor.is_view())
    return concat(name, Index::at_offset(offset, tensor.sizes, tensor.order).to_ints());
  Index at(tensor.rank());
  const Ints sizes = tensor.stepped_sizes();
  for (Wide left = product(sizes); left > 0; --left, at.advance(sizes)) {
    if (tensor.offset_of(at) == offset) return concat(name, at.to_ints());
  }
  return concat("element ", offset, " of the storage of ", name, ", which is outside the view");
}

// It is named only if one input element alone has its bits.
std::string describe_actual(const Case& call, const Contents& inputs, Dtype dtype,
                            const std::byte* actual) {
  const int64_t width = element_bytes(dtype);
  std::string holder;
  int holders = 0;
  for (int64_t input = 0; input < std::ssize(inputs); ++input) {
    const Dtype from = call.tensors[input].dtype;
    if (element_bytes(from) != width || call.is_index(input)) continue;
    for (int64_t offset = 0; offset * width < std::ssize(inputs[input]) && holders < 2; ++offset) {
      const std::byte* own = &inputs[input][offset * width];
      if (*own != *actual || !std::equal(actual, actual + width, own) || holders++ > 0) continue;
      holder =
          concat(from == dtype ? "" : "the unconverted bits of ", name_at(call, input, offset));
    }
  }
  return concat("holds ", holders == 1 ? holder : value_and_bits(dtype, actual));
}

std::string describe_expected(const Case& call, const Expectation& expectation,
                              const Contents& inputs, Dtype dtype, const Element& from) {
  if (from.tensor == nullptr) return concat("the fill value ", describe(expectation.fill));
  const int64_t input = from.tensor - call.tensors.data();
  std::string name = concat(call.tensor_name(input), from.at.to_ints());
  if (from.tensor->dtype == dtype) return name;
  const int64_t offset = from.tensor->offset_of(from.at);
  const Number number =
      decode(from.tensor->dtype, &inputs[input][offset * element_bytes(from.tensor->dtype)]);
  std::byte converted[16];
  encode(number, dtype, converted);
  return concat(name, " = ", describe(number), " converted to ", value_and_bits(dtype, converted));
}

// It is of whole rows where a few of them fit. `out` has the result's sizes.
Excerpt excerpt_around(const Index& wrong, const Tensor& out, std::span<const std::byte> storage) {
  const Ints& sizes = out.sizes;
  const int64_t count = wrapped(product(sizes));
  const auto row =
      std::find_if(sizes.rbegin(), sizes.rend(), [](int64_t size) { return size > 1; });
  const int64_t step = row != sizes.rend() && *row <= Excerpt::kMostElements / 4 ? *row : 1;
  const int64_t length = std::min(count, Excerpt::kMostElements / step * step);
  Excerpt excerpt;
  excerpt.first =
      std::clamp<int64_t>(wrong.position_in(sizes) - length / 4, 0, count - length) / step * step;

  const int64_t width = element_bytes(out.dtype);
  Index at = Index::at_position(excerpt.first, sizes);
  for (int64_t i = 0; i < length; ++i, at.advance(sizes)) {
    for (const std::byte byte : storage.subspan(out.offset_of(at) * width, width))
      append_hex(excerpt.hex, byte);
  }
  return excerpt;
}

}  // namespace

Failure wrong_element(const Case& call, const Expectation& expectation, const Contents& inputs,
                      std::span<const std::byte> storage, int64_t result, const Index& at) {
  const int64_t number = call.result_tensor(result);
  Tensor out = call.tensors[number];
  out.sizes = expectation.results[result].narrow_sizes();
  const int64_t width = element_bytes(out.dtype);
  const int64_t start = out.offset_of(at) * width;
  const std::span<const std::byte> actual = storage.subspan(start, width);
  const bool is_written = call.schema->is_in_place
                              ? !std::equal(actual.begin(), actual.end(), &inputs[0][start])
                              : find_written(actual) != nullptr;
  Failure failure{Kind::WrongValues,
                  concat(call.tensor_name(number), at.to_ints(), " ",
                         is_written ? describe_actual(call, inputs, out.dtype, actual.data())
                                    : "was not written",
                         ", expected ",
                         describe_expected(call, expectation, inputs, out.dtype,
                                           expectation.results[result].source(at)))};
  if (!is_written) failure.effect = "leaves elements unwritten";
  failure.scene.excerpt = excerpt_around(at, out, storage);
  failure.scene.excerpt.out = result;
  return failure;
}

}  // namespace stridewise::suite
