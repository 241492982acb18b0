// The parts of a stretch of memory that other stretches leave free.
#pragma once

#include "oracles/case/case.h"
#include "oracles/target/guarded_buffer.h"

namespace stridewise::suite {

struct ByteRange {
  int64_t start;
  int64_t end;
};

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

// Where the first `bytes` of one tensor's storage lie, counted from another's; nothing if they do
// not share a buffer.
inline std::optional<ByteRange> range_from(const Case& call, int64_t origin, int64_t tensor,
                                           Wide bytes) {
  const Address from = address_of(call, origin);
  const Address own = address_of(call, tensor);
  if (from.root != own.root) return std::nullopt;
  const Wide start = own.offset_bytes - from.offset_bytes;
  return ByteRange{wrapped(start), wrapped(start + bytes)};
}

}  // namespace stridewise::suite
