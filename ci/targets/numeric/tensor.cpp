#include "tensor.h"

#include <bit>
#include <cmath>
#include <stdexcept>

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
  if (dtype == STRIDEWISE_BOOL || dtype == STRIDEWISE_UINT8)
    return visit.template operator()<uint8_t>();
  throw std::invalid_argument("the dtype was not declared");
}

}  // namespace

double nearest_in(int32_t dtype, double value) {
  if (dtype == STRIDEWISE_FLOAT16) return static_cast<double>(static_cast<_Float16>(value));
  if (dtype == STRIDEWISE_BFLOAT16) return from_bfloat16(to_bfloat16(value));
  return dtype == STRIDEWISE_FLOAT32 ? static_cast<float>(value) : value;
}

template <typename T>
std::vector<T> load(const StridewiseTensor& tensor) {
  std::vector<T> values(stridewise_numel(&tensor));
  with_element(tensor.dtype, [&]<typename Element>() { read_as<Element>(tensor.data, values); });
  return values;
}

template <typename T>
void store(StridewiseTensor& out, const Sizes& sizes, const std::vector<T>& values) {
  if (!stridewise_resize(&out, sizes.data(), sizes.size())) {
    throw std::invalid_argument("the out cannot take the result's sizes");
  }
  with_element(out.dtype, [&]<typename Element>() { write_as<Element>(out.data, values); });
}

template std::vector<float> load(const StridewiseTensor&);
template std::vector<double> load(const StridewiseTensor&);
template std::vector<int64_t> load(const StridewiseTensor&);
template void store(StridewiseTensor&, const Sizes&, const std::vector<float>&);
template void store(StridewiseTensor&, const Sizes&, const std::vector<double>&);
template void store(StridewiseTensor&, const Sizes&, const std::vector<int64_t>&);

}  // namespace numeric
