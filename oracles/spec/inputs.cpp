#include "oracles/spec/inputs.h"

#include <cstring>
#include <limits>

#include "oracles/case/choices.h"
#include "oracles/case/cursor.h"
#include "oracles/case/row_fill.h"
#include "oracles/case/values.h"
#include "oracles/spec/facts.h"
#include "oracles/spec/shared_rules.h"

namespace stridewise::suite {
namespace {

// Beyond so many elements a wrong one is caught by chance, at odds of at least 15 to 1.
constexpr int64_t kMostNumberedElements = 65536;
constexpr int64_t kMostNumberedBools = 256;
constexpr int kPassesForLargeBools = 4;

// Ties, the ends of each dtype's range, and the first integers that each float type rounds.
constexpr double kEdges[] = {0,
                             -0.0,
                             0.5,
                             -0.75,
                             1.5,
                             2.5,
                             -1,
                             127,
                             128,
                             -129,
                             255.5,
                             256,
                             17,
                             241,
                             448,
                             464,
                             465,
                             257,
                             259,
                             2049,
                             2051,
                             57344,
                             61440,
                             65504,
                             65520,
                             -32769,
                             0.001,
                             6e-8,
                             1e-40,
                             16777217,
                             0x1p31,
                             -0x1p31,
                             4294967297,
                             0x1p53 + 2,
                             -0x1p63,
                             0x1p63,
                             3.4e38,
                             1e300,
                             std::numeric_limits<double>::infinity(),
                             std::numeric_limits<double>::quiet_NaN()};

int64_t input_elements(const Case& call) {
  Wide total = 0;
  for (const Tensor& input : call.inputs()) total += input.null ? 0 : input.capacity();
  return wrapped(total);
}

int digit_passes(const Case& call) {
  const int64_t elements = input_elements(call);
  int passes = 1;
  for (const Tensor& input : call.inputs()) {
    if (element_bytes(input.dtype) > 1 || input.has_contents()) continue;
    const bool is_bool = input.dtype == Dtype::Bool;
    int digits = is_bool ? 2 : 1;  // the extra one shows a lone bool both as true and as false
    for (int64_t rest = elements - 1; (rest /= is_bool ? 2 : 255) > 0;) ++digits;
    if (elements > (is_bool ? kMostNumberedBools : kMostNumberedElements)) {
      digits = is_bool ? kPassesForLargeBools : 1;
    }
    passes = std::max(passes, digits);
  }
  return passes;
}

// One digit of each number, turned by the digits above it so that no pattern repeats.
template <uint64_t kBase, class Store>
void for_each_digit(uint64_t first, int64_t count, int pass, Store store) {
  uint64_t unit = 1;
  for (int i = 0; i < pass && unit < UINT32_MAX; ++i) unit *= kBase;
  if (unit == 1) {
    // The same as below, in runs that the compiler can put into vectors.
    for (int64_t i = 0; i < count;) {
      const uint64_t number = first + i;
      const uint64_t digit = (number + mix(number / kBase) % kBase) % kBase;
      const auto run = std::min<uint64_t>(count - i, kBase - std::max(digit, number % kBase));
      for (uint64_t step = 0; step < run; ++step)
        store(static_cast<uint64_t>(i) + step, digit + step);
      i += static_cast<int64_t>(run);
    }
    return;
  }
  uint64_t within_unit = first % unit;
  uint64_t rest = first / unit;
  uint64_t turn = mix(rest / kBase) % kBase + pass;
  for (int64_t i = 0; i < count; ++i) {
    store(i, (rest + turn) % kBase);
    if (++within_unit < unit) continue;
    within_unit = 0;
    if (++rest % kBase == 0) turn = mix(rest / kBase) % kBase + pass;
  }
}

template <class Word>
void fill_words(Bytes& bytes, uint64_t first_word) {
  // An odd multiplier gives each word a value of its own, in which every byte matters.
  constexpr uint64_t kOdd = 0x9e3779b97f4a7c15;
  std::byte* data = bytes.data();
  for (size_t i = 0, count = bytes.size() / sizeof(Word); i < count; ++i) {
    const uint64_t number = first_word + i + 1;
    const auto word =
        static_cast<Word>(number * kOdd + (sizeof(Word) == 2 ? mix(number >> 16) : 0));
    std::memcpy(data + i * sizeof(Word), &word, sizeof(Word));
  }
}

// A signalling NaN, -0, a quiet negative NaN and a subnormal: what arithmetic would not preserve.
void put_special_floats(Bytes& bytes, Dtype dtype, int64_t first) {
  const int64_t width = element_bytes(dtype);
  const int64_t part = category(dtype) == Category::Complex ? width / 2 : width;
  const int fraction_bits = dtype == Dtype::BFloat16 ? 7 : part == 2 ? 10 : part == 4 ? 23 : 52;
  const uint64_t sign = uint64_t{1} << (8 * part - 1);
  const uint64_t infinity = sign - (uint64_t{1} << fraction_bits);
  const uint64_t specials[] = {infinity + 5, sign, sign + (sign - 3), 3};
  for (int64_t i = 0; first + i < std::ssize(specials) && i * width < std::ssize(bytes); ++i) {
    std::memcpy(&bytes[i * width], &specials[first + i], part);
  }
}

void fill_numbered(Bytes& bytes, Dtype dtype, int64_t first, int pass) {
  const int64_t width = element_bytes(dtype);
  std::byte* data = bytes.data();
  if (dtype == Dtype::Bool) {
    for_each_digit<2>(first, std::ssize(bytes), pass,
                      [=](uint64_t i, uint64_t digit) { data[i] = std::byte(digit); });
  } else if (width == 1) {
    for_each_digit<255>(first, std::ssize(bytes), pass, [=](uint64_t i, uint64_t digit) {
      data[i] = std::byte(static_cast<uint64_t>(kPrefill) + (digit + 1) * 157);
    });
  } else {
    if (width == 2) fill_words<uint16_t>(bytes, first);
    if (width == 4) fill_words<uint32_t>(bytes, first);
    if (width >= 8) fill_words<uint64_t>(bytes, first * (width / 8));
    if (!is_integer(dtype)) put_special_floats(bytes, dtype, first);
  }
}

// Pass 0 has small numbers that every dtype can hold; the passes after it go through kEdges.
void fill_for_conversion(Bytes& bytes, Dtype dtype, int64_t first, int pass, int64_t elements) {
  const int64_t width = element_bytes(dtype);
  for (int64_t i = 0; i * width < std::ssize(bytes); ++i) {
    const int64_t number = first + i;
    const double value = pass == 0 ? static_cast<double>(number % 101) + 1.25
                                   : kEdges[(number + (pass - 1) * elements) % std::ssize(kEdges)];
    const bool whole = is_integer(dtype) && value >= -0x1p63 && value < 0x1p63;
    encode(whole ? Number::from_integer(static_cast<int64_t>(value))
                 : Number::from_real(value, static_cast<double>(number % 2) * -2.5),
           dtype, &bytes[i * width]);
  }
}

void fill_rows(Bytes& bytes, const Case& call, int64_t number, Fill fill) {
  const Tensor& tensor = call.tensors[number];
  const Ints sizes = tensor.stepped_sizes();
  const Ints dims = row_dims_of(call, number);
  const int64_t count = wrapped(product(sizes));
  int64_t length = 1;
  for (int64_t dim = 0; count > 0 && dim < tensor.rank(); ++dim)
    length *= contains(dims, dim) ? sizes[dim] : 1;
  RowFill rows(fill, tensor.dtype, length);
  Cursor cursor(sizes, strides_of(tensor), with_dims_last(tensor.rank(), dims), tensor.start);
  const int64_t width = element_bytes(tensor.dtype);
  for (int64_t row = 0; row * length < count; ++row) {
    rows.start_row(row);
    for (int64_t column = 0; column < length; ++column)
      rows.write(column, &bytes[cursor.next() * width]);
  }
}

// Whether the meaning of the call follows from what an input holds, so that it has the family
// `plain` if it is given no contents, and holds the same in every pass.
bool holds_numbers(const Case& call, int64_t number) {
  return !call.is_index(number) && (call.spec->computes || call.steers(number));
}

// What lies between the elements of an index tensor is an index too, so that a kernel which reads
// it by mistake gives a wrong result.
void fill_given(Bytes& bytes, const Case& call, int64_t number) {
  const Tensor& tensor = call.tensors[number];
  if (!metadata_fault(tensor).empty() || tensor.null) return;
  if (tensor.fill ? tensor.fill->is_in_rows()
                  : holds_numbers(call, number) && tensor.values.empty())
    return fill_rows(bytes, call, number, tensor.fill.value_or(Fill{Fill::Plain, number}));
  const int64_t width = element_bytes(tensor.dtype);
  const bool is_index =
      call.is_index(number) && (is_integer(tensor.dtype) || tensor.dtype == Dtype::Bool);
  const int64_t bound =
      is_index && call.spec->index_bound != nullptr ? call.spec->index_bound(call, number) : 0;
  for (size_t at = 0; is_index && tensor.is_view() && at < bytes.size(); at += width) {
    store_bits(Fill{}.index(static_cast<int64_t>(at), bound), tensor.dtype, &bytes[at]);
  }
  if (!is_index && !tensor.has_contents()) return;
  const Ints sizes = tensor.stepped_sizes();
  Index at(tensor.rank());
  for (int64_t left = wrapped(product(sizes)); left > 0; --left, at.advance(sizes)) {
    std::byte* element = &bytes[tensor.offset_of(at) * width];
    const int64_t position = at.position_in(tensor.sizes);
    if (is_index) {
      store_bits(index_at(tensor, position, bound), tensor.dtype, element);
    } else {
      write_element(tensor, position, element);
    }
  }
}

// Where storages overlap, the earlier input's contents are those of both.
void share_contents(const Case& call, int64_t number, Contents& contents) {
  for (int64_t earlier = 0; earlier < number; ++earlier) {
    const auto range = range_from(call, number, earlier, std::ssize(contents[earlier]));
    if (!range) continue;
    for (int64_t byte = std::max<int64_t>(range->start, 0);
         byte < std::min<int64_t>(range->end, std::ssize(contents[number])); ++byte) {
      contents[number][byte] = contents[earlier][byte - range->start];
    }
  }
}

// An edit that has yet to be mended may leave values of another dtype or count.
bool has_stale_values(const Tensor& tensor) {
  if (tensor.values.empty()) return false;
  const bool is_floating =
      category(tensor.dtype) == Category::Float || category(tensor.dtype) == Category::Complex;
  const int64_t count = std::ssize(tensor.values) / part_count(tensor.values_dtype);
  return tensor.values_dtype != (is_floating ? tensor.dtype : Dtype::Int64) ||
         (count != 1 && count != tensor.numel());
}

int64_t stored_elements(const Tensor& input) { return input.null ? 0 : wrapped(input.capacity()); }

// Its elements are numbered from `first`. The earlier inputs that it overlaps are filled already.
void fill_input(const Case& call, int64_t number, int64_t first, int pass, Contents& contents) {
  const int conversion_pass = pass == 0 ? -1 : pass - digit_passes(call);
  const Tensor& input = call.tensors[number];
  Bytes& bytes = contents[number];
  bytes.resize(static_cast<size_t>(input.capacity_bytes()));
  const bool is_index = call.is_index(number);
  if (is_index) {
    std::ranges::fill(bytes, std::byte{0});
  } else if (conversion_pass >= 0) {
    fill_for_conversion(bytes, input.dtype, first, conversion_pass, input_elements(call));
  } else if (!holds_numbers(call, number) || input.is_view() || !metadata_fault(input).empty()) {
    fill_numbered(bytes, input.dtype, first, pass);
  }
  if (input.has_contents() || holds_numbers(call, number) || (is_index && input.is_view()))
    fill_given(bytes, call, number);
  if (input.alias) share_contents(call, number, contents);
}

}  // namespace

Ints row_dims_of(const Case& call, int64_t input) {
  if (call.spec->row_dims != nullptr) return call.spec->row_dims(call, input);
  return {call.tensors[input].rank() - 1};
}

Bytes elements_of(const Case& call, int64_t input) {
  const Tensor& tensor = call.tensors[input];
  if (has_stale_values(tensor)) {
    Case mended = call;
    mend_values(mended.tensors[input]);
    return elements_of(mended, input);
  }
  Contents contents(input + 1);
  for (int64_t number = 0, first = 0; number <= input; ++number) {
    if (number == input || tensor.alias) fill_input(call, number, first, 0, contents);
    first = wrapped(Wide{first} + stored_elements(call.tensors[number]));
  }
  const int64_t width = element_bytes(tensor.dtype);
  Bytes elements(static_cast<size_t>(tensor.numel() * width));
  Cursor cursor(tensor.sizes, strides_of(tensor), ascending(tensor.rank()), tensor.start);
  for (size_t at = 0; at < elements.size(); at += width)
    std::copy_n(&contents[input][cursor.next() * width], width, &elements[at]);
  return elements;
}

int fill_passes(const Case& call) {
  if (call.spec->computes) return 1;
  const int64_t elements = input_elements(call);
  const auto is_open = [&](const Tensor& input) {
    return !input.has_contents() && !call.steers(&input - call.tensors.data());
  };
  if (elements == 0 || std::ranges::none_of(call.inputs(), is_open)) return 1;
  if (!has_mixed_dtypes(call)) return digit_passes(call);
  return digit_passes(call) + 1 + static_cast<int>((std::ssize(kEdges) + elements - 1) / elements);
}

void fill_inputs(const Case& call, int pass, Contents& contents) {
  contents.resize(call.input_count());
  for (int64_t number = 0, first = 0; number < call.input_count(); ++number) {
    fill_input(call, number, first, pass, contents);
    first += stored_elements(call.tensors[number]);
  }
}

}  // namespace stridewise::suite
