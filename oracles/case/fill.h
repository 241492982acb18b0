// The families of generated contents. Cases are stored, so what they give must never change.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "oracles/case/dtype.h"

namespace stridewise::suite {

struct Fill {
  enum Family {
    // Each of these is one endless run of elements, and the seed says where in it a tensor starts.
    Random,     // any bits, but a bool is 0 or 1
    Ascending,  // each pattern of bits in turn
    Rounding,   // at and beside the points where a narrower dtype rounds the other way
    Bytes,      // as Random, but a true is any nonzero byte

    // These are numbers for arithmetic: see row_fill.h.
    Plain,       // small, exact and unlike their neighbours
    Normal,      // about 0, by about 1
    Integers,    // small ones, whose sums are exact
    Uniform,     // up to a power of two
    Scaled,      // normal, times one power of two
    Wide,        // of any exponent
    Offset,      // a large mean and a small spread
    Ties,        // equal or adjacent
    Sparse,      // one to three to a row, often at its ends, among zeros
    Masked,      // the same among -inf, or a row's start or end at -inf
    Special,     // normal, with a NaN, an infinity or a zero planted, or a row of one
    Logits,      // large, or rising or falling along a row
    Factors,     // near 1 and -1, so that a product stays in range
    Cancelling,  // large pairs of opposite sign
    Edges,       // zeros, halves, the ends of the dtype's range, infinities and NaN
    Near,        // beside 1, halves, multiples of pi/2, and where exp overflows
  };
  static constexpr std::array<std::string_view, 20> kNames{
      "random",  "ascending", "rounding", "bytes",      "plain", "normal", "integers",
      "uniform", "scaled",    "wide",     "offset",     "ties",  "sparse", "masked",
      "special", "logits",    "factors",  "cancelling", "edges", "near"};

  Family family = Random;
  int64_t seed = 0;

  bool is_in_rows() const { return family >= Plain; }

  // Writes the element at a position of a data tensor, for a family that is one run.
  void write(int64_t position, Dtype dtype, std::byte* bytes) const;

  // The entry at a position of an index tensor, below `bound` if that is 1 or more.
  int64_t index(int64_t position, int64_t bound) const;

  bool operator==(const Fill&) const = default;
};

}  // namespace stridewise::suite
