// The layout that a memory_format argument demands of the out.
#pragma once

#include "oracles/draw/draw.h"
#include "oracles/spec/expectation.h"

namespace stridewise::suite::specs {

inline constexpr Rule kFormatFitsRank{
    "memory_format.rank", "channels_last goes with rank 4, and channels_last_3d with rank 5"};

// None counts as preserve_format: neither demands anything.
inline MemoryFormat memory_format_of(const Case& call) {
  if (call.is_none("memory_format")) return MemoryFormat::Preserve;
  return static_cast<MemoryFormat>(call.integer("memory_format"));
}

inline Expectation in_memory_format(MemoryFormat format, Expectation accepted) {
  const int64_t rank = std::ssize(accepted.results.front().sizes);
  if (format == MemoryFormat::Preserve) return accepted;
  if (format == MemoryFormat::Contiguous) return std::move(accepted).in_order(ascending(rank));
  if (rank != (format == MemoryFormat::ChannelsLast ? 4 : 5)) return refuse("memory_format.rank");
  return std::move(accepted).in_order(channels_last_order(rank));
}

// Leaves memory_format at none, or sets it to a format that names a layout of this rank.
inline void draw_memory_format(Draw& draw, int64_t rank) {
  if (!draw.breaking(kOutOrder) && !draw.maybe()) return;
  MemoryFormat format = MemoryFormat::Contiguous;
  if ((rank == 4 || rank == 5) && draw.maybe()) {
    format = rank == 4 ? MemoryFormat::ChannelsLast : MemoryFormat::ChannelsLast3d;
  }
  draw.set("memory_format", static_cast<int64_t>(format));
}

}  // namespace stridewise::suite::specs
