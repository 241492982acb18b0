// The Fill strategy: lines that repeat one short run.
// Included once for each instruction set, by backends.cpp.

#include "copy/plan/plan.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::internal::HWY_NAMESPACE {
namespace {

struct Lines {
  Index run_bytes;
  Index line_bytes;
  Axis axis;
  // 0 asks for the line that is about to be written, which costs less than a branch.
  Index to_ahead;
};

// A run that divides the vector: every store is the same, wherever a run starts.
template <Index RunBytes, Index Bytes>
void fill_even(const Lines& lines, std::byte* to, const std::byte* from) {
  const auto [run_bytes, line_bytes, axis, to_ahead] = lines;
  const Index last = line_bytes - Bytes;
  for (Index line = 0; line < axis.size; ++line) {
    const auto pattern = load_repeated<RunBytes>(Tag<Bytes>(), from + line * axis.from_step);
    std::byte* const start = to + line * axis.to_step;
    store(pattern, start);
    // Going back by whole runs aligns the other stores, if the runs themselves are aligned.
    const Index misalignment = (kCacheLineBytes - bytes_to_next_line(start)) % Bytes;
    for (Index at = Bytes - misalignment / RunBytes * RunBytes; at < last; at += Bytes) {
      prefetch(start + at, to_ahead);
      store(pattern, start + at);
    }
    prefetch(start + last, to_ahead);
    store(pattern, start + last);
  }
}

// Any other run: each store starts at a run and overlaps the next, but the last ends with the line.
template <Index PieceBytes>
void fill_odd(const Lines& lines, std::byte* to, const std::byte* from) {
  const auto [run_bytes, line_bytes, axis, to_ahead] = lines;
  const Tag<kVectorBytes> d;
  const Index last = line_bytes - kVectorBytes;
  const Index step = kVectorBytes - kVectorBytes % run_bytes;

  // The run is loaded as its head and its tail, into the low and high half of each 16 bytes.
  HWY_ALIGN uint8_t picks[kVectorBytes + kFilledRunBytes];
  for (Index at = 0, byte = 0; at < kVectorBytes + kFilledRunBytes; ++at) {
    picks[at] =
        static_cast<uint8_t>(byte < PieceBytes ? byte : 8 + byte - (run_bytes - PieceBytes));
    byte = byte + 1 == run_bytes ? 0 : byte + 1;
  }
  const auto first_picks = hn::LoadU(d, picks);
  const auto last_picks = hn::LoadU(d, picks + last % run_bytes);

  for (Index line = 0; line < axis.size; ++line) {
    const std::byte* const run = from + line * axis.from_step;
    const Tag<kVectorBytes, 8> halves;
    const auto source = hn::BitCast(
        d, hn::InterleaveLower(halves, load_repeated<PieceBytes>(halves, run),
                               load_repeated<PieceBytes>(halves, run + (run_bytes - PieceBytes))));
    const auto pattern = hn::TableLookupBytes(source, first_picks);
    std::byte* const start = to + line * axis.to_step;
    for (Index at = 0; at < last; at += step) {
      prefetch(start + at, to_ahead);
      store(pattern, start + at);
    }
    store(hn::TableLookupBytes(source, last_picks), start + last);
  }
}

template <Index Bytes>
auto even_filler(Index run_bytes) {
  switch (run_bytes) {
    case 1:
      return fill_even<1, Bytes>;
    case 2:
      return fill_even<2, Bytes>;
    case 4:
      return fill_even<4, Bytes>;
    case 8:
      return fill_even<8, Bytes>;
    default:
      return fill_even<16, Bytes>;
  }
}

auto filler(Index run_bytes, Index line_bytes) {
  if (kFilledRunBytes % run_bytes == 0) {
    // NOLINTBEGIN(misc-redundant-expression): they differ where vectors are wider than 16 bytes.
    return line_bytes >= kVectorBytes ? even_filler<kVectorBytes>(run_bytes)
                                      : even_filler<16>(run_bytes);
    // NOLINTEND(misc-redundant-expression)
  }
  return run_bytes < 4 ? fill_odd<2> : run_bytes < 8 ? fill_odd<4> : fill_odd<8>;
}

void fill(const Problem& problem, const Plan& plan, std::byte* to, const std::byte* from) {
  const Lines lines{problem.run_bytes, problem.run_bytes * problem.axes[0].size,
                    problem.axis_or_unit(1), plan.prefetch ? kPrefetchBytes : 0};
  const auto fill_lines = filler(lines.run_bytes, lines.line_bytes);
  for_each_outer_position(problem, 2, to, from,
                          [&](std::byte* lines_to, const std::byte* lines_from) {
                            fill_lines(lines, lines_to, lines_from);
                          });
}

}  // namespace
}  // namespace stridewise::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
