// PyTorch's names for the usual layouts.
#pragma once

#include <cstdint>

namespace stridewise {

/// The codes are PyTorch's.
enum class MemoryFormat : int8_t {
  /// The dim order 0, 1, 2 and so on.
  Contiguous = 0,
  /// Whatever layout the out has.
  Preserve = 1,
  /// The dim order [0,2,3,1], for rank 4 only.
  ChannelsLast = 2,
  /// The dim order [0,2,3,4,1], for rank 5 only.
  ChannelsLast3d = 3,
};

}  // namespace stridewise
