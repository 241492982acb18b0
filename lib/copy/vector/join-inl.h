// The Join strategy: each vector of whole rows is put together from one load of each source.
// Included once for each instruction set, by backends.cpp.

#include "copy/join.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::internal::HWY_NAMESPACE {
namespace {

// Bytes can be shuffled only within a lane, so each lane first takes the four words that it needs.
struct Spread {
  static constexpr uint8_t kElsewhere = 0x80;

  // For pieces that start `start` bytes into a row. Returns false if a lane needs more words.
  bool plan(Index start, Index piece_bytes, Index row_bytes) {
    std::memset(bytes, kElsewhere, sizeof bytes);
    std::memset(words, 0, sizeof words);
    Index lane = -1;
    Index first_word = 0;
    for (Index row = 0, from = 0; (row + 1) * row_bytes <= kVectorBytes; ++row) {
      for (Index at = row * row_bytes + start, end = at + piece_bytes; at < end; ++at, ++from) {
        if (at / kTileBytes != lane) {
          lane = at / kTileBytes;
          first_word = from / 4;
          for (Index i = 0; i < 4; ++i) words[4 * lane + i] = static_cast<int32_t>(first_word + i);
        }
        if (from - 4 * first_word >= kTileBytes) return false;
        bytes[at] = static_cast<uint8_t>(from - 4 * first_word);
      }
    }
    // A word past the end of the load is never used.
    for (int32_t& word : words) word = std::min<int32_t>(word, kVectorBytes / 4 - 1);
    return true;
  }

  HWY_ALIGN int32_t words[size_t{kVectorBytes / 4}];
  HWY_ALIGN uint8_t bytes[size_t{kVectorBytes}];
};

struct JoinLoop {
  std::byte* to;
  Index to_step;
  Index vectors;
  HWY_ALIGN std::byte constants[size_t{kVectorBytes}];
  const std::byte* from[Join::kMostPieces];
  Index from_steps[Join::kMostPieces];
  Spread spreads[Join::kMostPieces];
};

// Each store spills into the next rows, which the next one writes again.
template <size_t Sources>
void join_vectors(const JoinLoop& loop) {
  const Tag<kVectorBytes> d;
  const hn::Repartition<int32_t, Tag<kVectorBytes>> words;
  // Stores of bytes could alias the loop, so it reads copies.
  const JoinLoop own = loop;
  for (Index i = 0; i < own.vectors; ++i) {
    auto rows = load(d, own.constants);
    STRIDEWISE_UNROLL
    for (size_t source = 0; source < Sources; ++source) {
      const Spread& spread = own.spreads[source];
      auto pieces = load(words, own.from[source] + i * own.from_steps[source]);
      if constexpr (kVectorBytes > kTileBytes)
        pieces = hn::TableLookupLanes(pieces, hn::IndicesFromVec(words, hn::Load(words, spread.words)));
      rows = hn::Or(rows, hn::TableLookupBytesOr0(hn::BitCast(d, pieces), hn::Load(d, spread.bytes)));
    }
    store(rows, own.to + i * own.to_step);
  }
}

Index join(const Join& rows) {
  const Index each = kVectorBytes / rows.row_bytes;
  if (each == 0) return 0;
  JoinLoop loop{rows.to, each * rows.row_bytes, 0, {}};
  size_t sources = 0;
  Index shortest = rows.row_bytes;
  Index start = 0;
  for (const Join::Piece& piece : ArrayRef(rows.pieces, rows.count)) {
    if (piece.is_constant) {
      for (Index row = 0; row < each; ++row)
        std::memcpy(loop.constants + (row * rows.row_bytes + start), piece.from, static_cast<size_t>(piece.bytes));
    } else {
      if (!loop.spreads[sources].plan(start, piece.bytes, rows.row_bytes)) return 0;
      loop.from[sources] = piece.from;
      loop.from_steps[sources++] = each * piece.bytes;
      shortest = std::min(shortest, piece.bytes);
    }
    start += piece.bytes;
  }
  if (sources == 0 || rows.rows * shortest < kVectorBytes) return 0;
  loop.vectors = (rows.rows * shortest - kVectorBytes) / (each * shortest) + 1;
  constexpr decltype(&join_vectors<1>) kBySources[Join::kMostPieces] = {
      join_vectors<1>, join_vectors<2>, join_vectors<3>, join_vectors<4>};
  kBySources[sources - 1](loop);
  return loop.vectors * each;
}

}  // namespace
}  // namespace stridewise::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
