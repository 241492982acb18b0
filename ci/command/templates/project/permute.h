// A sample kernel. Replace it with your own.
#pragma once

#include <cstddef>
#include <cstdint>

// Copies a tensor of `sizes` whose elements lie `from_strides` apart to where they lie `to_strides`
// apart. With the input's strides reordered, that is a permute.
void copy_strided(const char* from, const int64_t* from_strides, char* to,
                  const int64_t* to_strides, const int64_t* sizes, size_t rank,
                  int64_t element_bytes);
