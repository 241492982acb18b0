// What the bindings read from a kernel's signature.
#pragma once

#include <stridewise/memory_format.h>
#include <stridewise/tensor.h>

#include <array>
#include <utility>

namespace stridewise::bindings {

/// How many of the last parameters are outs: a `Tensor&` each, or one `TensorList`. A kernel that
/// works in place has none, and takes its first as a `Tensor&`.
template <typename... Parameters>
inline constexpr size_t kOutCount = [] {
  constexpr std::array kIsWritten{std::is_same_v<Parameters, Tensor&>...};
  constexpr std::array kIsList{std::is_same_v<Parameters, TensorList>...};
  size_t count = kIsList.back() ? 1 : 0;
  while (count < kIsWritten.size() && kIsWritten[kIsWritten.size() - 1 - count]) ++count;
  return count;
}();

/// A parameter that callers give as PyTorch's code for it.
template <typename T>
concept Code = std::same_as<T, MemoryFormat> || std::same_as<T, ScalarType>;

/// A code too wide for the enumeration stays one that names nothing, for the kernel to refuse.
template <Code T>
T from_code(int64_t code) {
  // NOLINTNEXTLINE(*EnumCastOutOfRange)
  return static_cast<T>(std::in_range<int8_t>(code) ? code : INT8_MAX);
}

}  // namespace stridewise::bindings
