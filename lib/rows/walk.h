// Walks the rows of some operands a batch at a time, and each batch a piece at a time.
#pragma once

#include "rows/loops.h"
#include "tiles/stage.h"
#include "tiles/tiles.h"

namespace stridewise::internal {

/// The most rows in a batch, which bounds the arrays that hold a number for each. So many rows of
/// one cache line fill a buffer.
inline constexpr Index kMostBatchRows = kBufferBytes / 64;

/// A batch is neighbours along the first loop of `outer`. A piece is the same part of each.
class RowWalk {
 public:
  /// `routes` is for the first operands, whose elements the loops pass over.
  RowWalk(const KernelRuntimeContext& ctx, const Space& row, const Space& outer,
          ArrayRef<const Operand*> operands, ArrayRef<Route> routes);

  Tiles& batches() { return batches_; }
  Tiles& pieces() { return pieces_; }

  /// Whether the loops can use an operand where it lies.
  bool is_direct(size_t operand) const { return (direct_ >> operand & 1U) != 0; }

  /// The present piece of an input, through `stage` unless it is direct.
  Rows read(size_t operand, Stage& stage) const;
  /// Where the present piece of an out is to be put, before `write`.
  Rows place(size_t operand, Stage& stage) const;
  void write(size_t operand, Stage& stage) const;

  /// Writes what `stage` holds to an operand that has one element for each row of the batch.
  void write_one_each(size_t operand, Stage& stage, Route route) const;

 private:
  struct Limits {
    Index piece;
    size_t piece_loops;
    Index batch;
  };

  Limits choose_limits(ArrayRef<Route> routes) const;
  View tile_of(size_t operand) const;

  const KernelRuntimeContext& ctx_;
  const Space& row_;
  const Space& outer_;
  ArrayRef<const Operand*> operands_;
  ArrayRef<Route> routes_;
  Limits limits_;
  Tiles pieces_;
  Tiles batches_;
  uint32_t direct_ = 0;
};

}  // namespace stridewise::internal
