// The variant that copies each row of the out through a tile of eight elements.
#include <cassert>
#include <cstring>

#include "faults.h"
#include "permute.h"

namespace paired {
namespace {

// A run along the out's last dimension. Steps are in bytes.
struct Row {
  const char* from;
  char* to;
  int64_t from_step;
  int64_t to_step;
  int64_t length;
};

template <int64_t kBytes>
void copy_tile(const Row& row, int64_t start, int64_t length) {
  char tile[kTileElements * kBytes] = {};
  const char* from = row.from + start * row.from_step;
  char* to = row.to + start * row.to_step;

  if (kBytes == 1 && row.from_step == kBytes && on("tail_overread")) {
    std::memcpy(tile, from, sizeof tile);
  } else {
    for (int64_t i = 0; i < length; ++i) {
      std::memcpy(tile + i * kBytes, from + i * row.from_step, kBytes);
    }
  }

  if (kBytes == 4 && row.to_step == kBytes && on("tail_overwritten")) {
    std::memcpy(to, tile, sizeof tile);
  } else {
    for (int64_t i = 0; i < length; ++i) {
      std::memcpy(to + i * row.to_step, tile + i * kBytes, kBytes);
    }
  }
}

template <int64_t kBytes>
void copy_row(const Row& row) {
  const int64_t tail = row.length % kTileElements;
  const int64_t body = row.length - tail;
  if (kBytes == 2 && on("tile_counter_wraps")) {
    // NOLINTNEXTLINE(bugprone-too-small-loop-variable): that is the fault.
    for (uint8_t start = 0; start < body; start += kTileElements) {
      copy_tile<kBytes>(row, start, kTileElements);
    }
  } else {
    for (int64_t start = 0; start < body; start += kTileElements) {
      copy_tile<kBytes>(row, start, kTileElements);
    }
  }
  if (body > 0 && on("tail_dropped")) return;
  if (tail > 0) copy_tile<kBytes>(row, body, tail);
}

template <int64_t kBytes>
void copy_rows(const char* from, char* to, const Plan& plan) {
  if (plan.rank == 0) {
    std::memcpy(to, from, kBytes);
    return;
  }
  const size_t last = plan.rank - 1;
  int64_t full_index[STRIDEWISE_MAX_RANK] = {};
  int64_t short_index[8];
  int64_t* index = full_index;
  if (on("rank_9_overflows_stack")) {
    std::fill_n(short_index, plan.rank, 0);
    index = short_index;
  }
  Offsets at;
  do {
    copy_row<kBytes>({from + at.from * kBytes, to + at.to * kBytes,
                      plan.from_strides[last] * kBytes, plan.to_strides[last] * kBytes,
                      plan.sizes[last]});
  } while (advance(plan, last, index, at));
}

bool transposes_square(const Plan& plan) {
  return plan.rank == 2 && plan.dims[0] == 1 && plan.sizes[0] == plan.sizes[1];
}

// Transposes a square input where it lies, so that the rows can then be copied straight.
void transpose_in_place(const StridewiseTensor& self, Plan& plan) {
  const auto width = static_cast<int64_t>(self.element_bytes);
  const int64_t side = plan.sizes[0];
  auto* data = static_cast<char*>(self.data);
  for (int64_t row = 0; row < side; ++row) {
    for (int64_t column = 0; column < row; ++column) {
      char* below = data + (row * side + column) * width;
      std::swap_ranges(below, below + width, data + (column * side + row) * width);
    }
  }
  std::swap(plan.from_strides[0], plan.from_strides[1]);
}

}  // namespace

void copy_tiled(const StridewiseTensor& self, const StridewiseTensor& out, Plan& plan) {
  const auto* from = static_cast<const char*>(self.data);
  auto* to = static_cast<char*>(out.data);
  if (on("alignment_asserted")) assert(reinterpret_cast<uintptr_t>(from) % self.element_bytes == 0);
  if (on("out_order_ignored")) {
    for (size_t dim = 0; dim < plan.rank; ++dim) {
      plan.to_strides[dim] = contiguous_stride(plan.sizes, plan.rank, dim);
    }
  }
  if (on("input_transposed_in_place") && transposes_square(plan)) transpose_in_place(self, plan);
  switch (self.element_bytes) {
    case 1:
      return copy_rows<1>(from, to, plan);
    case 2:
      return copy_rows<2>(from, to, plan);
    case 4:
      return copy_rows<4>(from, to, plan);
    case 8:
      return copy_rows<8>(from, to, plan);
    default:
      return copy_rows<16>(from, to, plan);
  }
}

}  // namespace paired
