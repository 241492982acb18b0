#include "oracles/case/values.h"

#include <cmath>
#include <map>

#include "oracles/case/case.h"
#include "oracles/case/number.h"
#include "oracles/case/text.h"

namespace stridewise::suite {
namespace {

bool is_floating(Dtype dtype) {
  return category(dtype) == Category::Float || category(dtype) == Category::Complex;
}

Dtype values_dtype_for(Dtype dtype) { return is_floating(dtype) ? dtype : Dtype::Int64; }

Number number_of_bits(uint64_t bits, Dtype part) {
  std::byte bytes[8];
  store_bits(bits, part, bytes);
  return decode(part, bytes);
}

// What Tensor::values holds for the bits of one part.
int64_t entry_of_bits(uint64_t bits, Dtype part) {
  return wrapped(is_integer(part) ? number_of_bits(bits, part).integer : Wide{bits});
}

// An integer of up to 64 bits and a sign, in decimal, or as a pattern of bits after "0x".
std::optional<Wide> take_whole(Scanner& scanner, int base) {
  const std::string_view text = scanner.peek_number();
  if (base == 16 && !text.starts_with("0x") && !text.starts_with("0X")) return std::nullopt;
  const bool has_sign = text.starts_with('-') || text.starts_with('+');
  const std::string_view digits = text.substr(base == 16 ? 2 : has_sign ? 1 : 0);
  uint64_t value = 0;
  const auto parsed = std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
  if (parsed.ec != std::errc() || parsed.ptr != digits.data() + digits.size()) return std::nullopt;
  scanner.need(text);
  return text.starts_with('-') ? -Wide{value} : Wide{value};
}

int64_t scan_part(Scanner& scanner, Dtype part, bool is_index) {
  const size_t start = scanner.position();
  const std::string_view text = scanner.peek_number();
  const auto need_fit = [&](bool fits) {
    if (!fits) Scanner::fail_at(start, concat(text, " does not fit ", dtype_name(part)));
  };
  if (const std::optional<Wide> bits = take_whole(scanner, 16)) {
    need_fit(*bits >> (8 * element_bytes(part)) == 0);
    return entry_of_bits(static_cast<uint64_t>(*bits), part);
  }
  if (is_floating(part)) {
    const double value = scanner.real();
    const uint64_t bits = nearest_bits(value, part);
    const double held = number_of_bits(bits, part).real;
    // An index of such a dtype is refused whatever it holds.
    need_fit(is_index || std::isnan(value) || held == value ||
             (std::isfinite(held) && std::fabs(value) < 1.25 * largest_finite(part)));
    return wrapped(bits);
  }
  if (part == Dtype::Bool && scanner.take_word("true")) return 1;
  if (part == Dtype::Bool && scanner.take_word("false")) return 0;
  const std::optional<Wide> value = take_whole(scanner, 10);
  if (!value) scanner.expected("an integer");
  if (is_index && !is_integer(part)) return *value != 0 ? 1 : 0;
  need_fit(*value >= lowest(part) && *value <= highest(part));
  return wrapped(*value);
}

int64_t value_count(const Tensor& tensor) {
  return std::ssize(tensor.values) / part_count(tensor.values_dtype);
}

// A fill runs through a dense tensor in row-major order, and through a view's storage.
int64_t fill_position(const Tensor& tensor, int64_t position) {
  return tensor.strides.empty() ? position
                                : tensor.offset_of(Index::at_position(position, tensor.sizes));
}

void convert_values(Tensor& tensor) {
  const Dtype from = tensor.values_dtype;
  std::vector<std::byte> elements(value_count(tensor) * element_bytes(tensor.dtype));
  for (int64_t i = 0; i < value_count(tensor); ++i) {
    std::byte old[16];
    for (int64_t part = 0; part < part_count(from); ++part) {
      store_bits(tensor.values[i * part_count(from) + part], part_dtype(from),
                 old + part * element_bytes(part_dtype(from)));
    }
    encode(decode(from, old), tensor.dtype, &elements[i * element_bytes(tensor.dtype)]);
  }
  set_values(tensor, elements);
}

void repeat_shared_elements(Tensor& tensor) {
  if (tensor.strides.empty() || tensor.rank() > kMaxRank) return;
  const int64_t parts = part_count(tensor.dtype);
  std::map<int64_t, int64_t> first_at;
  for (int64_t position = 0; position < value_count(tensor); ++position) {
    const int64_t first =
        first_at.try_emplace(fill_position(tensor, position), position).first->second;
    for (int64_t part = 0; part < parts; ++part) {
      tensor.values[position * parts + part] = tensor.values[first * parts + part];
    }
  }
}

}  // namespace

void scan_values(Scanner& scanner, bool is_index, Tensor& tensor) {
  const size_t start = scanner.position();
  const Dtype part = part_dtype(tensor.dtype);
  scanner.need("[", "to open a list of values");
  scanner.list("]", [&] {
    if (Scanner(scanner).take("[")) scanner.expected("one flat list, in row-major order");
    const bool is_pair = part != tensor.dtype && scanner.take("(");
    tensor.values.push_back(scan_part(scanner, part, is_index));
    if (is_pair) scanner.need(",", "before the imaginary part");
    if (part != tensor.dtype)
      tensor.values.push_back(is_pair ? scan_part(scanner, part, is_index) : 0);
    if (is_pair) scanner.need(")");
  });
  if (!tensor.values.empty()) tensor.values_dtype = values_dtype_for(tensor.dtype);
  if (value_count(tensor) != 1 && value_count(tensor) != tensor.numel()) {
    Scanner::fail_at(start, concat("expected one value, or a value for each element of ",
                                   tensor.sizes, ", found ", value_count(tensor)));
  }
}

void append_float(std::string& text, uint64_t bits, Dtype part) {
  const double value = number_of_bits(bits, part).real;
  char digits[40] = {};
  const auto print = [&](auto... how) {
    return std::to_chars(digits, std::end(digits), how...).ptr;
  };
  if (nearest_bits(std::isnan(value) ? NAN : value, part) != bits) {
    text.append("0x").append(digits, print(bits, 16));
  } else if (!std::isfinite(value)) {
    text += std::isnan(value) ? "nan" : value > 0 ? "inf" : "-inf";
  } else if (value == std::trunc(value) && std::fabs(value) < 1e15) {
    text.append(digits, print(value, std::chars_format::fixed, value == 0 && bits != 0 ? 1 : 0));
  } else {
    // The standard library knows how few digits its own two types need.
    char* end = part == Dtype::Float64 ? print(value, std::chars_format::scientific)
                : part == Dtype::Float32
                    ? print(static_cast<float>(value), std::chars_format::scientific)
                    : digits;
    auto count = static_cast<int>(
        std::count_if(digits, std::find(digits, end, 'e'), [](char each) { return each >= '0'; }));
    do {
      end = print(value, std::chars_format::general, std::max(count++, 1));
    } while (nearest_bits(Scanner(std::string_view(digits, end)).real(), part) != bits);
    text.append(digits, end);
  }
}

void append_values(std::string& text, const Tensor& tensor) {
  const Dtype part = part_dtype(tensor.values_dtype);
  const int64_t parts = part_count(tensor.values_dtype);
  for (int64_t i = 0; i < std::ssize(tensor.values); i += parts) {
    text += i == 0 ? '[' : ',';
    const auto bits = static_cast<uint64_t>(tensor.values[i]);
    if (parts == 2 && tensor.values[i + 1] != 0) {
      append_float(text += '(', bits, part);
      append_float(text += ',', tensor.values[i + 1], part);
      text += ')';
    } else if (is_floating(part)) {
      append_float(text, bits, part);
    } else if (tensor.dtype == Dtype::UInt64) {
      append(text, bits);
    } else {
      append(text, tensor.values[i]);
    }
  }
  text += ']';
}

void set_values(Tensor& tensor, std::span<const std::byte> elements) {
  const Dtype part = part_dtype(tensor.dtype);
  tensor.fill.reset();
  tensor.values.clear();
  tensor.values_dtype = values_dtype_for(tensor.dtype);
  for (size_t at = 0; at < elements.size(); at += element_bytes(part)) {
    tensor.values.push_back(entry_of_bits(load_bits(part, &elements[at]), part));
  }
}

void write_element(const Tensor& tensor, int64_t position, std::byte* bytes) {
  if (tensor.fill) return tensor.fill->write(fill_position(tensor, position), tensor.dtype, bytes);
  const Dtype part = part_dtype(tensor.dtype);
  const int64_t parts = part_count(tensor.dtype);
  const int64_t first = value_count(tensor) == 1 ? 0 : position * parts;
  for (int64_t i = 0; i < parts; ++i) {
    store_bits(tensor.values[first + i], part, bytes + i * element_bytes(part));
  }
}

int64_t index_at(const Tensor& tensor, int64_t position, int64_t bound) {
  if (tensor.fill) return tensor.fill->index(fill_position(tensor, position), bound);
  return tensor.values.empty() ? 0 : tensor.values[tensor.values.size() == 1 ? 0 : position];
}

bool has_other_trues(const Tensor& tensor) {
  return tensor.dtype == Dtype::Bool &&
         ((tensor.fill && tensor.fill->family == Fill::Bytes) ||
          std::ranges::any_of(tensor.values, [](int64_t value) { return value > 1; }));
}

void mend_values(Tensor& tensor) {
  if (tensor.values.empty() || tensor.numel() == 0 || tensor.fill ||
      (tensor.numel() > kMaxListEntries && value_count(tensor) > 1)) {
    tensor.values.clear();
    tensor.values_dtype = Dtype::Int64;
    return;
  }
  if (tensor.values_dtype != values_dtype_for(tensor.dtype)) convert_values(tensor);
  if (value_count(tensor) > 1)
    tensor.values.resize(wrapped(tensor.numel()) * part_count(tensor.dtype));
  if (!is_floating(tensor.dtype) && tensor.dtype != Dtype::UInt64) {
    for (int64_t& value : tensor.values) {
      value = wrapped(std::clamp<Wide>(value, lowest(tensor.dtype), highest(tensor.dtype)));
    }
  }
  repeat_shared_elements(tensor);
}

}  // namespace stridewise::suite
