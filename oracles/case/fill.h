// The families of generated contents. Cases are stored, so what they give must never change.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "oracles/case/dtype.h"

namespace stridewise::suite {

// Each family is one endless run of elements, and the seed says where in it a tensor starts.
struct Fill {
  enum Family {
    Random,     // any bits, but a bool is 0 or 1
    Ascending,  // each pattern of bits in turn
    Rounding,   // at and beside the points where a narrower dtype rounds the other way
    Bytes,      // as Random, but a true is any nonzero byte
  };
  static constexpr std::array<std::string_view, 4> kNames{"random", "ascending", "rounding",
                                                          "bytes"};

  Family family = Random;
  int64_t seed = 0;

  // Writes the element at a position of a data tensor.
  void write(int64_t position, Dtype dtype, std::byte* bytes) const;

  // The entry at a position of an index tensor, below `bound` if that is 1 or more.
  int64_t index(int64_t position, int64_t bound) const;

  bool operator==(const Fill&) const = default;
};

}  // namespace stridewise::suite
