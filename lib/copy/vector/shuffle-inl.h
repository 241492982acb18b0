// The Shuffle strategy: each vector of a small block is gathered by byte shuffles.
// Included once for each instruction set, by backends.cpp.

#include "copy/plan/plan.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::internal::HWY_NAMESPACE {
namespace {

// Copies the blocks along one axis. The last goes back over the one before, so that it is whole.
template <Index Windows>
void shuffle_blocks(const ShuffleTable& table, Axis axis, bool prefetches, std::byte* to,
                    const std::byte* from) {
  const Tag<ShuffleTable::kVectorBytes> d;
  const Index chunk = table.chunk;
  const ShuffleTable::Vector* const end = table.vectors + table.vector_count;
  const Index to_ahead = prefetches ? kPrefetchBytes : 0;
  for (Index next = 0; next < axis.size; next += chunk) {
    const Index position = std::min(next, axis.size - chunk);
    std::byte* const block_to = to + position * axis.to_step;
    const std::byte* const block_from = from + position * axis.from_step;
    for (const ShuffleTable::Vector* vector = table.vectors; vector != end; ++vector) {
      auto gathered = hn::Zero(d);
      for (Index window = 0; window < Windows; ++window) {
        const auto bytes = load(d, block_from + vector->window_offsets[window]);
        gathered =
            hn::Or(gathered, hn::TableLookupBytesOr0(bytes, hn::Load(d, vector->masks[window])));
      }
      std::byte* const target = block_to + vector->to_offset;
      prefetch(target, to_ahead);
      store(gathered, target);
    }
  }
}

void shuffle(const Problem& problem, const Plan& plan, std::byte* to, const std::byte* from) {
  constexpr decltype(&shuffle_blocks<1>) kByWindows[ShuffleTable::kMaxWindows] = {
      shuffle_blocks<1>, shuffle_blocks<2>, shuffle_blocks<3>, shuffle_blocks<4>};
  const ShuffleTable& table = plan.shuffle;
  const auto run = kByWindows[table.window_count - 1];
  const Axis axis = problem.axis_or_unit(table.axis);
  for_each_outer_position(problem, table.axis + 1, to, from,
                          [&](std::byte* line_to, const std::byte* line_from) {
                            run(table, axis, plan.prefetch, line_to, line_from);
                          });
}

}  // namespace
}  // namespace stridewise::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
