// The dtypes that a case can name, with PyTorch's names and codes.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace stridewise::suite {

// Any other code from 0 to 127 is an unknown dtype, which makes a tensor malformed.
enum class Dtype : int8_t {
  UInt8 = 0,
  Int8 = 1,
  Int16 = 2,
  Int32 = 3,
  Int64 = 4,
  Float16 = 5,
  Float32 = 6,
  Float64 = 7,
  Complex32 = 8,
  Complex64 = 9,
  Complex128 = 10,
  Bool = 11,
  BFloat16 = 15,
  Float8E5M2 = 23,
  Float8E4M3FN = 24,
  Float8E5M2FNUZ = 25,
  Float8E4M3FNUZ = 26,
  UInt16 = 27,
  UInt32 = 28,
  UInt64 = 29,
};

enum class Category { Unknown, Bool, Unsigned, Signed, Float, Complex };

struct DtypeFacts {
  Dtype dtype;
  std::string_view name;
  int64_t bytes;
  Category category;
};

// The plainest comes first.
inline constexpr std::array<DtypeFacts, 20> kDtypes{{
    {Dtype::Float32, "float32", 4, Category::Float},
    {Dtype::Int32, "int32", 4, Category::Signed},
    {Dtype::UInt8, "uint8", 1, Category::Unsigned},
    {Dtype::Int8, "int8", 1, Category::Signed},
    {Dtype::Int16, "int16", 2, Category::Signed},
    {Dtype::Int64, "int64", 8, Category::Signed},
    {Dtype::Float16, "float16", 2, Category::Float},
    {Dtype::Float64, "float64", 8, Category::Float},
    {Dtype::Bool, "bool", 1, Category::Bool},
    {Dtype::BFloat16, "bfloat16", 2, Category::Float},
    {Dtype::Complex64, "complex64", 8, Category::Complex},
    {Dtype::Complex128, "complex128", 16, Category::Complex},
    {Dtype::Complex32, "complex32", 4, Category::Complex},
    {Dtype::UInt16, "uint16", 2, Category::Unsigned},
    {Dtype::UInt32, "uint32", 4, Category::Unsigned},
    {Dtype::UInt64, "uint64", 8, Category::Unsigned},
    {Dtype::Float8E5M2, "float8_e5m2", 1, Category::Float},
    {Dtype::Float8E4M3FN, "float8_e4m3fn", 1, Category::Float},
    {Dtype::Float8E5M2FNUZ, "float8_e5m2fnuz", 1, Category::Float},
    {Dtype::Float8E4M3FNUZ, "float8_e4m3fnuz", 1, Category::Float},
}};

inline constexpr auto kFactsByCode = [] {
  std::array<DtypeFacts, 256> table{};
  for (DtypeFacts& entry : table) entry.bytes = 1;
  for (const DtypeFacts& entry : kDtypes) table[static_cast<uint8_t>(entry.dtype)] = entry;
  return table;
}();

// An unknown dtype has one byte and Category::Unknown.
inline const DtypeFacts& facts(Dtype dtype) { return kFactsByCode[static_cast<uint8_t>(dtype)]; }

inline int64_t element_bytes(Dtype dtype) { return facts(dtype).bytes; }
inline Category category(Dtype dtype) { return facts(dtype).category; }
inline bool is_integer(Dtype dtype) {
  return category(dtype) == Category::Signed || category(dtype) == Category::Unsigned;
}

// Whether the suite can bound what is computed in it. It cannot for the float8s and complex32.
inline bool has_arithmetic(Dtype dtype) {
  return dtype != Dtype::Complex32 &&
         (category(dtype) != Category::Float || element_bytes(dtype) > 1);
}

// An unknown dtype is named by its code, as in "dtype12".
std::string dtype_name(Dtype dtype);

// Takes any letter case, and PyTorch's aliases such as "float" and "long".
std::optional<Dtype> dtype_named(std::string_view name);

}  // namespace stridewise::suite
