// The families of numbers for arithmetic, which are laid out a row at a time.
#pragma once

#include <array>

#include "oracles/case/choices.h"
#include "oracles/case/fill.h"

namespace stridewise::suite {

// Cases are stored, so what it gives must never change. It uses nothing but IEEE 754's basic
// operations, which are the same on every machine.
class RowFill {
 public:
  RowFill(Fill fill, Dtype dtype, int64_t row_length);

  void start_row(int64_t row);
  void write(int64_t column, std::byte* bytes) const;

 private:
  double real(int64_t column, uint64_t word) const;
  uint64_t integer(int64_t column, uint64_t word) const;
  double with_planted(int64_t column, uint64_t word) const;
  double with_specials(int64_t column, uint64_t word) const;
  double logit(int64_t column, uint64_t word) const;
  bool is_planted(int64_t column) const;

  Fill fill_;
  Dtype dtype_;
  Dtype part_;
  int64_t length_;
  int bits_;           // of the significand, or of an integer
  int most_exponent_;  // of a finite number

  // Sixteen seeds in a row share a style, such as a scale, so that two operands can be alike.
  uint64_t style_;

  int64_t row_ = 0;
  uint64_t row_word_ = 0;
  std::array<int64_t, 3> planted_{};  // columns
};

}  // namespace stridewise::suite
