// Copies runs of one length, each from a place of its own.
#pragma once

#include <cstring>

#include "copy/view.h"

namespace stridewise::internal {

template <size_t Bytes>
struct MoveExactly {
  void operator()(std::byte* to, const std::byte* from) const { std::memcpy(to, from, Bytes); }
};

/// A run of `Bytes` to twice that is two moves, which may overlap.
template <Index Bytes>
struct MoveInTwo {
  Index bytes;
  void operator()(std::byte* to, const std::byte* from) const {
    std::memcpy(to, from, Bytes);
    std::memcpy(to + (bytes - Bytes), from + (bytes - Bytes), Bytes);
  }
};

/// Calls `use(move)`, where `move(to, from)` copies `bytes`. Moves of constant size cost no call.
/// Past these lengths, the C library's wider moves pay for one.
template <typename Use>
void with_run_mover(Index bytes, const Use& use) {
  if (bytes == 1) return use(MoveExactly<1>());
  if (bytes == 2) return use(MoveExactly<2>());
  if (bytes == 4) return use(MoveExactly<4>());
  if (bytes == 8) return use(MoveExactly<8>());
  if (bytes < 8 || bytes > 128) {
    return use([bytes](std::byte* to, const std::byte* from) {
      std::memcpy(to, from, static_cast<size_t>(bytes));
    });
  }
  if (bytes <= 16) return use(MoveInTwo<8>{bytes});
  if (bytes <= 32) return use(MoveInTwo<16>{bytes});
  if (bytes <= 64) return use(MoveInTwo<32>{bytes});
  use(MoveInTwo<64>{bytes});
}

}  // namespace stridewise::internal
