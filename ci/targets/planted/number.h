// Converts between the dtypes that the planted kernels can convert: bool, integers and two floats.
#pragma once

#include <cmath>
#include <limits>

#include "ci/targets/planted/kernel.h"

namespace stridewise::planted {

// Calls `visit` with a value of the dtype's type.
template <class Visit>
void with_type(int32_t dtype, Visit visit) {
  if (dtype == STRIDEWISE_BOOL) return visit(bool{});
  if (dtype == STRIDEWISE_UINT8) return visit(uint8_t{});
  if (dtype == STRIDEWISE_INT8) return visit(int8_t{});
  if (dtype == STRIDEWISE_INT16) return visit(int16_t{});
  if (dtype == STRIDEWISE_INT32) return visit(int32_t{});
  if (dtype == STRIDEWISE_INT64) return visit(int64_t{});
  if (dtype == STRIDEWISE_FLOAT32) return visit(float{});
  require(dtype == STRIDEWISE_FLOAT64, "this dtype is not converted");
  visit(double{});
}

// A float that an integer cannot hold becomes 0.
template <class To, class From>
To converted(From value) {
  if constexpr (std::is_floating_point_v<From> && !std::is_floating_point_v<To> &&
                !std::is_same_v<To, bool>) {
    return value >= -0x1p63 && value < 0x1p63 ? static_cast<To>(static_cast<int64_t>(value)) : To{};
  } else {
    return static_cast<To>(value);
  }
}

}  // namespace stridewise::planted
