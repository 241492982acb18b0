#include "tensor.h"

#include <bit>
#include <cmath>
#include <stdexcept>
#include <type_traits>

#include "shapes.h"

namespace numeric {
namespace {

uint16_t to_bfloat16(double value) {
  if (std::isnan(value)) return 0x7fc0;
  // Rounding to odd on the way through float keeps the second rounding from moving a tie.
  const auto single = static_cast<float>(value);
  auto bits = std::bit_cast<uint32_t>(single);
  if (std::abs(single) > std::abs(value)) --bits;
  if (single != value) bits |= 1;
  return static_cast<uint16_t>((bits + 0x7fff + (bits >> 16 & 1)) >> 16);
}

float from_bfloat16(uint16_t bits) { return std::bit_cast<float>(uint32_t{bits} << 16); }

template <typename Element, typename T>
void read_as(const void* data, std::vector<T>& values) {
  const auto* elements = static_cast<const Element*>(data);
  // NOLINTNEXTLINE(bugprone-signed-char-misuse): an int8 is a number
  for (T& value : values) value = static_cast<T>(*elements++);
}

template <typename Element, typename T>
void write_as(void* data, const std::vector<T>& values) {
  auto* elements = static_cast<Element*>(data);
  for (const T value : values) *elements++ = static_cast<Element>(value);
}

struct Bfloat16 {
  template <typename T>
  explicit Bfloat16(T value) : bits(to_bfloat16(static_cast<double>(value))) {}

  template <typename T>
  explicit operator T() const {
    return static_cast<T>(from_bfloat16(bits));
  }

  uint16_t bits;
};

// Calls visit<Element>() with the type that holds one element of the dtype.
template <typename Visit>
void with_element(int32_t dtype, Visit visit) {
  if (dtype == STRIDEWISE_FLOAT16) return visit.template operator()<_Float16>();
  if (dtype == STRIDEWISE_BFLOAT16) return visit.template operator()<Bfloat16>();
  if (dtype == STRIDEWISE_FLOAT32) return visit.template operator()<float>();
  if (dtype == STRIDEWISE_FLOAT64) return visit.template operator()<double>();
  if (dtype == STRIDEWISE_INT32) return visit.template operator()<int32_t>();
  if (dtype == STRIDEWISE_INT64) return visit.template operator()<int64_t>();
  if (dtype == STRIDEWISE_INT16) return visit.template operator()<int16_t>();
  if (dtype == STRIDEWISE_INT8) return visit.template operator()<int8_t>();
  if (dtype == STRIDEWISE_UINT8) return visit.template operator()<uint8_t>();
  if (dtype == STRIDEWISE_BOOL) return visit.template operator()<bool>();
  throw std::invalid_argument("the dtype was not declared");
}

// The same, but Bits are held in an unsigned integer of the element's width.
template <typename T, typename Visit>
void with_element_for(const StridewiseTensor& tensor, Visit visit) {
  if constexpr (std::is_same_v<T, Bits>) {
    if (tensor.element_bytes == 1) return visit.template operator()<uint8_t>();
    if (tensor.element_bytes == 2) return visit.template operator()<uint16_t>();
    if (tensor.element_bytes == 4) return visit.template operator()<uint32_t>();
    return visit.template operator()<uint64_t>();
  } else {
    with_element(tensor.dtype, visit);
  }
}

bool is_row_major(const StridewiseTensor& tensor) {
  return tensor.strides == nullptr ||
         std::is_sorted(tensor.dim_order, tensor.dim_order + tensor.rank);
}

}  // namespace

double nearest_in(int32_t dtype, double value) {
  if (dtype == STRIDEWISE_FLOAT16) return static_cast<double>(static_cast<_Float16>(value));
  if (dtype == STRIDEWISE_BFLOAT16) return from_bfloat16(to_bfloat16(value));
  return dtype == STRIDEWISE_FLOAT32 ? static_cast<float>(value) : value;
}

Offsets places_of(const StridewiseTensor& tensor) {
  return walk(sizes_of(tensor), {tensor.strides, tensor.strides + tensor.rank});
}

StridewiseTensor without_strides(StridewiseTensor tensor) {
  tensor.strides = nullptr;
  return tensor;
}

void resize(StridewiseTensor& out, const Sizes& sizes) {
  if (!stridewise_resize(&out, sizes.data(), sizes.size())) {
    throw std::invalid_argument("the out cannot take the result's sizes");
  }
}

template <typename T>
std::vector<T> load(const StridewiseTensor& tensor) {
  std::vector<T> values(product_of(sizes_of(tensor)));
  with_element_for<T>(tensor, [&]<typename Element>() { read_as<Element>(tensor.data, values); });
  if (is_row_major(tensor)) return values;
  return pick(values, places_of(tensor));
}

template <typename T>
void store(StridewiseTensor& out, const Sizes& sizes, const std::vector<T>& values) {
  resize(out, sizes);
  std::vector<T> reordered;
  if (!is_row_major(out)) {
    const Offsets places = places_of(out);
    reordered.resize(values.size());
    for (size_t i = 0; i < values.size(); ++i) reordered[places[i]] = values[i];
  }
  const std::vector<T>& written = reordered.empty() ? values : reordered;
  with_element_for<T>(out, [&]<typename Element>() { write_as<Element>(out.data, written); });
}

template std::vector<float> load(const StridewiseTensor&);
template std::vector<double> load(const StridewiseTensor&);
template std::vector<int64_t> load(const StridewiseTensor&);
template std::vector<Bits> load(const StridewiseTensor&);
template void store(StridewiseTensor&, const Sizes&, const std::vector<float>&);
template void store(StridewiseTensor&, const Sizes&, const std::vector<double>&);
template void store(StridewiseTensor&, const Sizes&, const std::vector<int64_t>&);
template void store(StridewiseTensor&, const Sizes&, const std::vector<Bits>&);

}  // namespace numeric
