// The Interleave and Deinterleave strategies: between one line and a few.
// Included once for each instruction set, by backends.cpp.

#include "copy/plan/plan.h"
#include "copy/scalar.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::internal::HWY_NAMESPACE {
namespace {

// For a line that is shorter than a whole vector.
constexpr Index kShortVectorBytes = std::min(kVectorBytes, kInterleavedLineBytes);

// How far ahead to prefetch in each of the separate lines, which share the room in the cache.
constexpr Index kWayPrefetchBytes = kPrefetchBytes / 4;

struct Weave {
  // Of each of the separate lines.
  Index line_bytes;
  // From one separate line to the next.
  Index way_step;
  Axis outer;
  Index to_ahead;
  Index from_ahead;
};

using WeaveLines = void (*)(const Weave& weave, std::byte* to, const std::byte* from);

// The last vector of a line goes back over the one before, so that it is whole.
template <bool Joins, Index Bytes, Index RunBytes, Index Ways>
void weave_lines(const Weave& weave, std::byte* to, const std::byte* from) {
  const auto [line_bytes, way_step, outer, to_ahead, from_ahead] = weave;
  const Index first_fetch = to_ahead != 0 ? 0 : -1;
  const Index last = line_bytes - Bytes;
  for (Index line = 0; line < outer.size; ++line) {
    std::byte* const line_to = to + line * outer.to_step;
    const std::byte* const line_from = from + line * outer.from_step;
    for (Index next = 0, fetch_at = first_fetch; next < line_bytes; next += Bytes) {
      const Index at = std::min(next, last);
      std::byte* const target = line_to + (Joins ? at * Ways : at);
      const std::byte* const source = line_from + (Joins ? at : at * Ways);
      if (next == fetch_at) {
        fetch_at += kCacheLineBytes;
        const Hint later_to = Hint(target) + to_ahead;
        const Hint later_from = Hint(source) + from_ahead;
        STRIDEWISE_UNROLL
        for (Index way = 0; way < Ways; ++way) {
          (later_to + way * (Joins ? kCacheLineBytes : way_step)).fetch();
          (later_from + way * (Joins ? way_step : kCacheLineBytes)).fetch();
        }
      }
      if constexpr (Joins) {
        interleave_vectors<Bytes, RunBytes, Ways>(
            target, [source, step = way_step](Index way) { return source + way * step; });
      } else {
        deinterleave_vectors<Bytes, RunBytes, Ways>(target, source, way_step);
      }
    }
  }
}

// More than four ways always have lines that are long enough for whole vectors.
template <bool Joins, Index Bytes, Index RunBytes>
constexpr WeaveLines kWeaversByWays[] = {weave_lines<Joins, Bytes, RunBytes, 2>,
                                         weave_lines<Joins, Bytes, RunBytes, 3>,
                                         weave_lines<Joins, Bytes, RunBytes, 4>,
                                         weave_lines<Joins, kVectorBytes, RunBytes, 5>,
                                         nullptr,
                                         weave_lines<Joins, kVectorBytes, RunBytes, 7>};

template <bool Joins, Index Bytes>
constexpr const WeaveLines* kWeavers[] = {
    kWeaversByWays<Joins, Bytes, 1>, kWeaversByWays<Joins, Bytes, 2>,
    kWeaversByWays<Joins, Bytes, 4>, kWeaversByWays<Joins, Bytes, 8>};

template <Index Bytes>
WeaveLines weaver(bool joins, Index run_bytes, Index ways) {
  return (joins ? kWeavers<true, Bytes> : kWeavers<false, Bytes>)[width_class(run_bytes)][ways - 2];
}

void interleave(const Problem& problem, const Plan& plan, std::byte* to, const std::byte* from) {
  const bool joins = plan.strategy == Strategy::Interleave;
  const Axis ways = problem.axes[joins ? 0 : plan.axis];
  const Axis line = problem.axes[joins ? 1 : 0];
  Problem rest = problem;
  rest.erase_axis(joins ? 1 : plan.axis);
  rest.erase_axis(0);

  Weave weave{line.size * problem.run_bytes, joins ? ways.from_step : ways.to_step,
              rest.axis_or_unit(0), 0, 0};
  if (plan.prefetch) {
    // Short lines look ahead to a later line, and long ones along themselves.
    const Index lines = std::min(kWayPrefetchBytes / weave.line_bytes, weave.outer.size - 1);
    weave.to_ahead =
        lines > 0 ? lines * weave.outer.to_step : kWayPrefetchBytes * (joins ? ways.size : 1);
    weave.from_ahead =
        lines > 0 ? lines * weave.outer.from_step : kWayPrefetchBytes * (joins ? 1 : ways.size);
  }
  // NOLINTBEGIN(misc-redundant-expression): they differ where vectors are wider than 16 bytes.
  const auto run = weave.line_bytes >= kVectorBytes
                       ? weaver<kVectorBytes>(joins, problem.run_bytes, ways.size)
                       : weaver<kShortVectorBytes>(joins, problem.run_bytes, ways.size);
  // NOLINTEND(misc-redundant-expression)
  for_each_outer_position(rest, 1, to, from, [&](std::byte* lines_to, const std::byte* lines_from) {
    run(weave, lines_to, lines_from);
  });
}

}  // namespace
}  // namespace stridewise::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
