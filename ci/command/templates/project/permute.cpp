#include "permute.h"

#include <cstring>

void copy_strided(const char* from, const int64_t* from_strides, char* to,
                  const int64_t* to_strides, const int64_t* sizes, size_t rank,
                  int64_t element_bytes) {
  if (rank == 0) {
    std::memcpy(to, from, static_cast<size_t>(element_bytes));
    return;
  }
  for (int64_t i = 0; i < sizes[0]; ++i) {
    copy_strided(from + i * from_strides[0] * element_bytes, from_strides + 1,
                 to + i * to_strides[0] * element_bytes, to_strides + 1, sizes + 1, rank - 1,
                 element_bytes);
  }
}
