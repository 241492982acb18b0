// The tensor that stands for a `none` in a list.
#pragma once

#include "oracles/case/tensor.h"

namespace stridewise::suite {

inline Tensor absent_tensor() {
  return {.dtype = Dtype::Int64, .sizes = {0}, .order = {0}, .null = true, .absent = true};
}

}  // namespace stridewise::suite
