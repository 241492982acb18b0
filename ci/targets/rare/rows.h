// The innermost loops, which move or convert one row of elements.
#pragma once

#include "view.h"

namespace rare {

// The dtypes between which a row can be converted.
inline constexpr int32_t kConvertedDtypes[] = {
    STRIDEWISE_BOOL,    STRIDEWISE_UINT8,  STRIDEWISE_INT8,    STRIDEWISE_INT16,
    STRIDEWISE_INT32,   STRIDEWISE_INT64,  STRIDEWISE_FLOAT16, STRIDEWISE_BFLOAT16,
    STRIDEWISE_FLOAT32, STRIDEWISE_FLOAT64};

// Steps are in elements.
using CopyRow = void (*)(char* to, int64_t to_step, const char* from, int64_t from_step,
                         int64_t count);

// Equal dtypes keep every bit. Throws std::invalid_argument for a pair that it cannot convert.
CopyRow pick_row(const View& to, const View& from);

// Calls `use` with an element's width in bytes, as a template argument.
template <typename Use>
auto with_width(int64_t element_bytes, Use use) {
  switch (element_bytes) {
    case 1:
      return use.template operator()<1>();
    case 2:
      return use.template operator()<2>();
    case 4:
      return use.template operator()<4>();
    case 8:
      return use.template operator()<8>();
    default:
      return use.template operator()<16>();
  }
}

}  // namespace rare
