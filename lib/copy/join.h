// Joins short pieces from several sources in one pass over the destination, as RGB and A to RGBA.
#pragma once

#include <stridewise/context.h>

#include "copy/problem.h"

namespace stridewise::internal {

/// Rows that lie side by side in the destination, each made of one piece from each source.
struct Join {
  static constexpr size_t kMostPieces = 4;
  /// No vector is wider, and it bounds the table of moves.
  static constexpr Index kMostRowBytes = 64;
  static constexpr const char* kPaths[] = {"join/shuffle", "join/weave", "join/moves"};

  /// A source's pieces lie side by side too, or all rows take the same one.
  struct Piece {
    const std::byte* from;
    Index bytes;
    bool is_constant;
  };

  std::byte* to;
  Index rows;
  Index row_bytes;
  size_t count;
  Piece pieces[kMostPieces];
};

/// How many of a join's first rows are written, and by which of its paths.
struct Joined {
  Index rows;
  const char* path;
};

/// Gathers copies into one destination, in the order of their places there.
class Joiner {
 public:
  /// As for `copy`. Returns false if the copies so far cannot be part of a join.
  bool add(const View& to, const View& from);

  /// Carries them all out if they make a join that pays, and otherwise returns false.
  bool run(const KernelRuntimeContext& ctx) const;

 private:
  Join join_{};
  Index filled_bytes_ = 0;
};

}  // namespace stridewise::internal
