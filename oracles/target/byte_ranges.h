// The parts of a stretch of memory that other stretches leave free.
#pragma once

#include "oracles/case/case.h"
#include "oracles/target/guarded_buffer.h"

namespace stridewise::suite {

// The first position of `whole` outside all of `taken` that `find(range)` gives, if any.
template <class Find>
std::optional<int64_t> find_outside(ByteRange whole, Pooled<ByteRange> taken, Find find) {
  std::ranges::sort(taken, {}, &ByteRange::start);
  taken.push_back({whole.end, whole.end});
  for (const ByteRange& next : taken) {
    const ByteRange gap{whole.start, std::min(next.start, whole.end)};
    if (gap.start < gap.end) {
      if (const std::optional<int64_t> found = find(gap)) return found;
    }
    whole.start = std::max(whole.start, next.end);
  }
  return std::nullopt;
}

// The first position of `range` at which `bytes` is not kPrefill.
inline std::optional<int64_t> find_written_in(std::span<const std::byte> bytes, ByteRange range) {
  const std::byte* written = find_written(bytes.subspan(range.start, range.end - range.start));
  return written == nullptr ? std::nullopt : std::optional<int64_t>(written - bytes.data());
}

}  // namespace stridewise::suite
