// The Join strategy: three ways to write rows of short pieces in one pass.
// Included once for each instruction set, by backends.cpp.

#include "copy/join.h"
#include "copy/scalar.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::internal::HWY_NAMESPACE {
namespace {

// Bytes can be shuffled only within a lane, so each lane first takes the 16 that it needs: by a
// load of its own or, in the widest vectors, as four words of one load.
class Spread {
 public:
  // For pieces that start `start` bytes into a row. Returns false if a lane needs more.
  bool plan(Index start, Index piece_bytes, Index row_bytes) {
    Index lane = -1;
    std::memset(bytes_, kElsewhere, sizeof bytes_);
    for (Index row = 0, from = 0; (row + 1) * row_bytes <= kVectorBytes; ++row) {
      for (Index at = row * row_bytes + start, end = at + piece_bytes; at < end; ++at, ++from) {
        if (at / kTileBytes != lane)
          lane = at / kTileBytes, firsts_[lane] = kByWords ? from / 4 * 4 : from;
        if (from - firsts_[lane] >= kTileBytes) return false;
        bytes_[at] = static_cast<uint8_t>(from - firsts_[lane]);
      }
    }
    if constexpr (kByWords) {
      for (Index word = 0; word < kVectorBytes / 4; ++word)
        words_[word] = static_cast<int32_t>(firsts_[word / 4] / 4 + word % 4);
    }
    return true;
  }

  // It reads within one vector's length of `from`.
  HWY_INLINE hn::Vec<Tag<kVectorBytes>> operator()(const std::byte* from) const {
    const Tag<kVectorBytes> d;
    return hn::TableLookupBytesOr0(lanes(d, from), hn::Load(d, bytes_));
  }

 private:
  static constexpr uint8_t kElsewhere = 0x80;
  static constexpr bool kByWords = kVectorBytes > 2 * kTileBytes;

  template <typename D>
  HWY_INLINE hn::Vec<D> lanes(D d, const std::byte* from) const {
    if constexpr (kByWords) {
      const hn::Repartition<int32_t, D> words;
      const auto picks = hn::IndicesFromVec(words, hn::Load(words, words_));
      return hn::BitCast(d, hn::TableLookupLanes(load(words, from), picks));
    } else if constexpr (kVectorBytes > kTileBytes) {
      return hn::Combine(d, load(hn::Half<D>(), from + firsts_[1]), load(hn::Half<D>(), from));
    } else {
      return load(d, from);
    }
  }

  HWY_ALIGN int32_t words_[size_t{kVectorBytes / 4}] = {};
  HWY_ALIGN uint8_t bytes_[size_t{kVectorBytes}];
  Index firsts_[kCacheLineBytes / kTileBytes] = {};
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
  // Stores of bytes could alias the loop, so it reads copies.
  const JoinLoop own = loop;
  for (Index i = 0; i < own.vectors; ++i) {
    auto rows = load(d, own.constants);
    STRIDEWISE_UNROLL
    for (size_t source = 0; source < Sources; ++source)
      rows = hn::Or(rows, own.spreads[source](own.from[source] + i * own.from_steps[source]));
    store(rows, own.to + i * own.to_step);
  }
}

// Each vector of whole rows is put together from one load of each source.
Index join_by_shuffles(const Join& rows) {
  const Index each = kVectorBytes / rows.row_bytes;
  JoinLoop loop{rows.to, each * rows.row_bytes, 0, {}};
  size_t sources = 0;
  Index shortest = rows.row_bytes;
  Index start = 0;
  for (const Join::Piece& piece : ArrayRef(rows.pieces, rows.count)) {
    if (piece.is_constant) {
      for (Index row = 0; row < each; ++row)
        std::memcpy(loop.constants + (row * rows.row_bytes + start), piece.from,
                    static_cast<size_t>(piece.bytes));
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

template <Index PieceBytes, Index Ways>
Index join_by_weaving(const Join& given) {
  const Join rows = given;
  const Index end = rows.rows * PieceBytes / kVectorBytes * kVectorBytes;
  for (Index at = 0; at < end; at += kVectorBytes) {
    interleave_vectors<kVectorBytes, PieceBytes, Ways>(
        rows.to + at * Ways, [&](Index way) { return rows.pieces[way].from + at; });
  }
  return end / PieceBytes;
}

using JoinRows = Index (*)(const Join& rows);

template <Index PieceBytes>
constexpr JoinRows kWeavingJoins[] = {
    join_by_weaving<PieceBytes, 2>, join_by_weaving<PieceBytes, 3>, join_by_weaving<PieceBytes, 4>};

// Null unless the pieces are lanes of one width, as those of a stack are.
JoinRows find_weaving_join(const Join& rows) {
  constexpr const JoinRows* kByWidth[] = {kWeavingJoins<1>, kWeavingJoins<2>, kWeavingJoins<4>,
                                          kWeavingJoins<8>};
  const Index bytes = rows.pieces[0].bytes;
  const auto differs = [&](const Join::Piece& piece) {
    return piece.is_constant || piece.bytes != bytes;
  };
  const size_t width = width_class(bytes);
  if (width >= std::size(kByWidth) || std::any_of(rows.pieces, rows.pieces + rows.count, differs))
    return nullptr;
  return kByWidth[width][rows.count - 2];
}

// Of `kTileBytes`, in each row. It spills into what follows, which a later move writes again.
struct JoinMove {
  Index to;
  const std::byte* from;
  Index from_step;
};

template <size_t Count>
void make_moves(const JoinMove* given, const Join& join, Index rows) {
  JoinMove moves[Count];
  std::copy_n(given, Count, moves);
  std::byte* to = join.to;
  for (const Index row_bytes = join.row_bytes; rows > 0; --rows, to += row_bytes) {
    STRIDEWISE_UNROLL
    for (JoinMove& each : moves) {
      move<kTileBytes>(to + each.to, each.from);
      each.from += each.from_step;
    }
  }
}

// For rows so long that no vector holds two.
Index join_by_moves(const Join& rows) {
  // By the count of moves. Each piece but one may add a move to those of the longest row.
  constexpr decltype(&make_moves<2>) kByCount[] = {make_moves<2>, make_moves<3>, make_moves<4>,
                                                   make_moves<5>, make_moves<6>, make_moves<7>};
  static_assert(std::size(kByCount) + 1 ==
                Join::kMostRowBytes / kTileBytes + Join::kMostPieces - 1);
  JoinMove moves[std::size(kByCount) + 1];
  std::byte constants[size_t{Join::kMostRowBytes + kTileBytes}] = {};
  size_t count = 0;
  Index shortest = rows.row_bytes;
  Index start = 0;
  for (const Join::Piece& piece : ArrayRef(rows.pieces, rows.count)) {
    const std::byte* const from = piece.is_constant ? constants + start : piece.from;
    if (piece.is_constant)
      std::memcpy(constants + start, piece.from, static_cast<size_t>(piece.bytes));
    for (Index at = 0; at < piece.bytes; at += kTileBytes)
      moves[count++] = {start + at, from + at, piece.is_constant ? 0 : piece.bytes};
    shortest = std::min(shortest, piece.bytes);
    start += piece.bytes;
  }
  // No move may spill past the end of a tensor.
  const Index done = std::max<Index>(rows.rows - 1 - (kTileBytes - 1) / shortest, 0);
  kByCount[count - 2](moves, rows, done);
  return done;
}

Joined join(const Join& rows) {
  if (const JoinRows weave = find_weaving_join(rows)) return {weave(rows), Join::kPaths[1]};
  if (rows.row_bytes >= kTileBytes && 2 * rows.row_bytes > kVectorBytes)
    return {join_by_moves(rows), Join::kPaths[2]};
  return {join_by_shuffles(rows), Join::kPaths[0]};
}

}  // namespace
}  // namespace stridewise::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
