// The Interleave and Deinterleave strategies: between one line and two to four.
// Included once for each instruction set, by backends.cpp.

#include "copy/plan/plan.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::internal::HWY_NAMESPACE {
namespace {

// Wider vectors would spend their gain on crossing lanes, and would need longer lines.
constexpr Index kWeaveBytes = std::min(kVectorBytes, kInterleavedLineBytes);

struct Weave {
  // Of each of the separate lines.
  Index line_bytes;
  // From one separate line to the next.
  Index way_step;
  Axis outer;
  Index to_ahead;
  Index from_ahead;
};

template <Index RunBytes, Index Ways>
HWY_INLINE void interleave_vectors(std::byte* to, const std::byte* from, Index way_step) {
  const Tag<kWeaveBytes, RunBytes> d;
  auto* const woven = reinterpret_cast<Unsigned<RunBytes>*>(to);
  const auto first = load(d, from);
  const auto second = load(d, from + way_step);
  if constexpr (Ways == 2) {
    hn::StoreInterleaved2(first, second, d, woven);
  } else if constexpr (Ways == 3) {
    hn::StoreInterleaved3(first, second, load(d, from + 2 * way_step), d, woven);
  } else {
    hn::StoreInterleaved4(first, second, load(d, from + 2 * way_step), load(d, from + 3 * way_step),
                          d, woven);
  }
}

template <Index RunBytes, Index Ways>
HWY_INLINE void deinterleave_vectors(std::byte* to, const std::byte* from, Index way_step) {
  const Tag<kWeaveBytes, RunBytes> d;
  const auto* const woven = reinterpret_cast<const Unsigned<RunBytes>*>(from);
  hn::Vec<decltype(d)> first, second, third, fourth;
  if constexpr (Ways == 2) {
    hn::LoadInterleaved2(d, woven, first, second);
  } else if constexpr (Ways == 3) {
    hn::LoadInterleaved3(d, woven, first, second, third);
  } else {
    hn::LoadInterleaved4(d, woven, first, second, third, fourth);
  }
  store(first, to);
  store(second, to + way_step);
  if constexpr (Ways > 2) store(third, to + 2 * way_step);
  if constexpr (Ways > 3) store(fourth, to + 3 * way_step);
}

// The last vector of a line goes back over the one before, so that it is whole.
template <bool Joins, Index RunBytes, Index Ways>
void weave_lines(const Weave& weave, std::byte* to, const std::byte* from) {
  const auto [line_bytes, way_step, outer, to_ahead, from_ahead] = weave;
  const Index last = line_bytes - kWeaveBytes;
  for (Index line = 0; line < outer.size; ++line) {
    for (Index next = 0; next < line_bytes; next += kWeaveBytes) {
      const Index at = std::min(next, last);
      std::byte* const target = to + (line * outer.to_step + (Joins ? at * Ways : at));
      const std::byte* const source = from + (line * outer.from_step + (Joins ? at : at * Ways));
      if (to_ahead != 0) {
        for (Index way = 0; way < Ways; ++way) {
          prefetch(target + way * (Joins ? kWeaveBytes : way_step), to_ahead);
          prefetch(source + way * (Joins ? way_step : kWeaveBytes), from_ahead);
        }
      }
      if constexpr (Joins) {
        interleave_vectors<RunBytes, Ways>(target, source, way_step);
      } else {
        deinterleave_vectors<RunBytes, Ways>(target, source, way_step);
      }
    }
  }
}

template <bool Joins, Index RunBytes>
auto weaver_of_width(Index ways) {
  return ways == 2   ? weave_lines<Joins, RunBytes, 2>
         : ways == 3 ? weave_lines<Joins, RunBytes, 3>
                     : weave_lines<Joins, RunBytes, 4>;
}

template <bool Joins>
auto weaver(Index run_bytes, Index ways) {
  switch (run_bytes) {
    case 1:
      return weaver_of_width<Joins, 1>(ways);
    case 2:
      return weaver_of_width<Joins, 2>(ways);
    case 4:
      return weaver_of_width<Joins, 4>(ways);
    default:
      return weaver_of_width<Joins, 8>(ways);
  }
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
    const Index lines = std::min(kPrefetchBytes / weave.line_bytes, weave.outer.size - 1);
    weave.to_ahead = lines > 0 ? lines * weave.outer.to_step : kPrefetchBytes;
    weave.from_ahead = lines > 0 ? lines * weave.outer.from_step : kPrefetchBytes;
  }
  const auto run = joins ? weaver<true>(problem.run_bytes, ways.size)
                         : weaver<false>(problem.run_bytes, ways.size);
  for_each_outer_position(rest, 1, to, from, [&](std::byte* lines_to, const std::byte* lines_from) {
    run(weave, lines_to, lines_from);
  });
}

}  // namespace
}  // namespace stridewise::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
