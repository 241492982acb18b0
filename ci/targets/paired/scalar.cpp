// The variant that copies one element at a time.
#include <cassert>
#include <cstring>

#include "faults.h"
#include "permute.h"

namespace paired {
namespace {

using CopyElement = void (*)(char* to, const char* from);

template <size_t kBytes>
void copy_bytes(char* to, const char* from) {
  std::memcpy(to, from, kBytes);
}

void copy_aligned_word(char* to, const char* from) {
  const uint32_t word = *reinterpret_cast<const uint32_t*>(from);
  std::memcpy(to, &word, sizeof word);
}

void copy_through_double(char* to, const char* from) {
  int64_t value = 0;
  std::memcpy(&value, from, sizeof value);
  const auto real = static_cast<double>(value);
  value = real >= 0x1p63 ? INT64_MAX : static_cast<int64_t>(real);
  std::memcpy(to, &value, sizeof value);
}

CopyElement pick_copy(const StridewiseTensor& self) {
  if (on("int64_through_double") && self.dtype == STRIDEWISE_INT64) return copy_through_double;
  switch (self.element_bytes) {
    case 1:
      return copy_bytes<1>;
    case 2:
      return copy_bytes<2>;
    case 4:
      return on("misaligned_load") ? copy_aligned_word : copy_bytes<4>;
    case 8:
      return copy_bytes<8>;
    default:
      return on("complex128_half_copied") ? copy_bytes<8> : copy_bytes<16>;
  }
}

// Takes the sizes through the six-dimensional shape of an older interface.
void pass_through_fixed_shape(Plan& plan) {
  std::array<int64_t, 6> shape = {};
  for (size_t dim = 0; dim < plan.rank; ++dim) shape.at(dim) = plan.sizes[dim];
  std::copy_n(shape.begin(), plan.rank, plan.sizes);
}

}  // namespace

void copy_scalar(const StridewiseTensor& self, const StridewiseTensor& out, Plan& plan) {
  if (on("rank_0_asserted")) assert(plan.rank > 0);
  if (on("rank_7_throws")) pass_through_fixed_shape(plan);
  if (on("input_order_ignored")) {
    for (size_t dim = 0; dim < plan.rank; ++dim) {
      plan.from_strides[dim] = contiguous_stride(self.sizes, self.rank, plan.dims[dim]);
    }
  }

  // A large copy goes in chunks, as for a pool of threads. The last one takes the remainder.
  const int64_t count = stridewise_numel(&out);
  const int64_t chunks = count > kChunkingThreshold ? 4 : 1;
  const int64_t remainder = on("last_chunk_short") ? 0 : count % chunks;

  const CopyElement copy = pick_copy(self);
  const auto width = static_cast<int64_t>(self.element_bytes);
  const auto* from = static_cast<const char*>(self.data);
  auto* to = static_cast<char*>(out.data);
  int64_t index[STRIDEWISE_MAX_RANK] = {};
  Offsets at;
  for (int64_t chunk = 1; chunk <= chunks; ++chunk) {
    for (int64_t left = count / chunks + (chunk == chunks ? remainder : 0); left > 0; --left) {
      copy(to + at.to * width, from + at.from * width);
      advance(plan, plan.rank, index, at);
    }
  }
}

}  // namespace paired
