// Writes to standard error, which holds only progress and messages, and so may be closed or full.
#pragma once

#include <fmt/format.h>

#include <cstdio>

namespace stridewise::suite {

// Unlike fmt::print, it does not throw if the write fails.
template <class... Arguments>
void tell(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  const std::string text = fmt::format(format, std::forward<Arguments>(arguments)...);
  std::fwrite(text.data(), 1, text.size(), stderr);
}

}  // namespace stridewise::suite
