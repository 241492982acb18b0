// The Rows strategy: run by run, in the order of the destination.
// Included once for each instruction set, by backends.cpp.

#include "copy/plan/plan.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::internal::HWY_NAMESPACE {
namespace {

// The two innermost axes, and how far ahead to prefetch in each tensor.
struct Sheet {
  Index run_bytes;
  Axis inner;
  Axis outer;
  Index to_ahead;
  Index from_ahead;
};

constexpr Index kTinyRunsPerTurn = 4;

template <typename Run>
struct CopySheet {
  static void run(const Sheet& sheet, std::byte* to, const std::byte* from) {
    // Stores of bytes could alias the sheet, so the loops read a copy.
    const auto [run_bytes, inner, outer, to_ahead, from_ahead] = sheet;
    for (Index j = 0; j < outer.size; ++j) {
      std::byte* const line_to = to + j * outer.to_step;
      const std::byte* const line_from = from + j * outer.from_step;
      Index i = 0;
      // Turning the loop takes longer than moving a run of a few bytes.
      for (; Run::kIsTiny && i + kTinyRunsPerTurn <= inner.size; i += kTinyRunsPerTurn) {
        std::byte* const turn_to = line_to + i * inner.to_step;
        const std::byte* const turn_from = line_from + i * inner.from_step;
        STRIDEWISE_UNROLL
        for (Index k = 0; k < kTinyRunsPerTurn; ++k)
          Run::copy(turn_to + k * inner.to_step, turn_from + k * inner.from_step, run_bytes);
      }
      for (; i < inner.size; ++i) {
        Run::copy(line_to + i * inner.to_step, line_from + i * inner.from_step, run_bytes);
      }
    }
  }
};

// For runs of at least a cache line.
void copy_sheet_prefetching(const Sheet& sheet, std::byte* to, const std::byte* from) {
  const auto [run_bytes, inner, outer, to_ahead, from_ahead] = sheet;
  const Index last = run_bytes - kCacheLineBytes;
  for (Index j = 0; j < outer.size; ++j) {
    for (Index i = 0; i < inner.size; ++i) {
      std::byte* const run_to = to + (j * outer.to_step + i * inner.to_step);
      const std::byte* const run_from = from + (j * outer.from_step + i * inner.from_step);
      for (Index at = 0, next = bytes_to_next_line(run_to); at < last;
           at = next, next += kCacheLineBytes) {
        prefetch(run_to + at, to_ahead);
        prefetch(run_from + at, from_ahead);
        move<kCacheLineBytes>(run_to + at, run_from + at);
      }
      prefetch(run_to + last, to_ahead);
      prefetch(run_from + last, from_ahead);
      move<kCacheLineBytes>(run_to + last, run_from + last);
    }
  }
}

// The distance to what the loops reach about `kPrefetchBytes` of copying later.
Index distance_ahead(const Sheet& sheet, Index Axis::* step) {
  if (sheet.run_bytes >= 4 * kPrefetchBytes || sheet.inner.*step == sheet.run_bytes)
    return kPrefetchBytes;
  const Index runs = (kPrefetchBytes - 1) / sheet.run_bytes + 1;
  if (4 * runs <= sheet.inner.size || sheet.outer.size == 1) {
    return std::min(runs, sheet.inner.size - 1) * sheet.inner.*step;
  }
  return std::min((runs - 1) / sheet.inner.size + 1, sheet.outer.size - 1) * sheet.outer.*step;
}

void rows(const Problem& problem, const Plan& plan, std::byte* to, const std::byte* from) {
  Sheet sheet{problem.run_bytes, problem.axis_or_unit(0), problem.axis_or_unit(1), 0, 0};
  auto copy_sheet = job_for_run<CopySheet>(problem.run_bytes);
  if (plan.prefetch && problem.run_bytes >= kCacheLineBytes) {
    sheet.to_ahead = distance_ahead(sheet, &Axis::to_step);
    sheet.from_ahead = distance_ahead(sheet, &Axis::from_step);
    copy_sheet = copy_sheet_prefetching;
  }
  for_each_outer_position(problem, 2, to, from,
                          [&](std::byte* sheet_to, const std::byte* sheet_from) {
                            copy_sheet(sheet, sheet_to, sheet_from);
                          });
}

}  // namespace
}  // namespace stridewise::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
