// Views, normalisation and planning: the pure half of the copy engine.
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "copy/blocks.h"
#include "copy/copy.h"
#include "copy/tasks.h"

namespace stridewise::internal {
namespace {

using List = std::vector<Index>;
using Axes = std::vector<Axis>;

// Planning reads no data, so every view may claim the same bytes.
alignas(64) std::byte memory[256];

View view_of(const List& sizes, const List& strides, size_t width) {
  View view(memory + 128, width);
  for (size_t dim = 0; dim < sizes.size(); ++dim) view.append(sizes[dim], strides[dim]);
  return view;
}

// From a source with these strides into a contiguous destination.
Problem gather(const List& sizes, const List& from_strides, size_t width) {
  List strides(sizes.size(), 1);
  for (size_t dim = sizes.size(); dim > 1; --dim)
    strides[dim - 2] = strides[dim - 1] * sizes[dim - 1];
  return normalize(view_of(sizes, strides, width), view_of(sizes, from_strides, width));
}

Axes axes_of(const Problem& problem) { return {problem.axes, problem.axes + problem.rank}; }

TEST(Normalize, FoldsAPlainCopyIntoOneRun) {
  const Problem problem = gather({2, 1, 3, 4}, {12, 99, 4, 1}, 4);
  EXPECT_EQ(problem.run_bytes, 96);
  EXPECT_EQ(problem.rank, 0U);
}

TEST(Normalize, MergesOnlyNeighboursThatAreNeighboursInBoth) {
  const Problem problem = gather({4, 2, 3, 5}, {5, 60, 20, 1}, 2);
  EXPECT_EQ(problem.run_bytes, 10);
  EXPECT_EQ(axes_of(problem), (Axes{{6, 10, 40}, {4, 60, 10}}));
}

TEST(Normalize, LeavesNothingOfAnEmptyCopy) { EXPECT_EQ(gather({9, 0}, {1, 9}, 4).run_bytes, 0); }

TEST(Tasks, AreNoShorterThanTheThresholdAndCoverTheProblem) {
  const Problem problem = gather({10, 7}, {1, 10}, 4);
  EXPECT_EQ(
      count_tasks(problem.runs() * problem.run_bytes, 8, {.shared_bytes = 281, .task_bytes = 90}),
      1);
  EXPECT_EQ(
      count_tasks(problem.runs() * problem.run_bytes, 8, {.shared_bytes = 280, .task_bytes = 90}),
      3);
  EXPECT_EQ(
      count_tasks(problem.runs() * problem.run_bytes, 0, {.shared_bytes = 0, .task_bytes = 1}), 1);
  Index bytes = 0;
  for (Index task = 0; task < 3; ++task) {
    const Problem part = cut_task(problem, task, 3);
    bytes += part.runs() * part.run_bytes;
  }
  EXPECT_EQ(bytes, 280);
}

#if STRIDEWISE_SIMD
std::string path(const List& sizes, const List& from_strides, size_t width) {
  const Problem problem = gather(sizes, from_strides, width);
  return path_of(problem, make_plan(problem, {}));
}

TEST(Plan, GivesEachKindOfCopyItsStrategy) {
  EXPECT_EQ(path({3, 4}, {1, 3}, 4), "scalar/4");
  EXPECT_EQ(path({8, 1024}, {2048, 1}, 4), "scalar/any");
  EXPECT_EQ(path({8, 1024}, {0, 1}, 4), "rows/long");
  EXPECT_EQ(path({100, 10}, {20, 1}, 4), "rows/short");
  EXPECT_EQ(path({100, 64}, {1, 0}, 8), "fill/8");
  EXPECT_EQ(path({1000, 3}, {1, 1000}, 1), "interleave/1");
  EXPECT_EQ(path({3, 1000}, {1, 3}, 2), "deinterleave/2");
  EXPECT_EQ(path({100, 100}, {1, 100}, 4), "transpose/4");
  EXPECT_EQ(path({500, 500}, {1, 500}, 4), "squares/4");
  EXPECT_EQ(path({2048, 2048}, {1, 2048}, 4), "stream/4");
  EXPECT_EQ(path({500, 500}, {1, 500}, 8), "transpose/8");
  EXPECT_EQ(path({100, 100, 16}, {16, 1600, 1}, 4), "rows/short");
  EXPECT_EQ(path({100, 100, 3}, {3, 300, 1}, 1), "transpose/any");
  EXPECT_EQ(path({5000}, {-1}, 4), "shuffle");
  EXPECT_EQ(path({4, 100, 100}, {0, 1, 100}, 4), "replicate");
}

TEST(Plan, SweepsAlongTheSourceWhereAPassDownItWouldBeSlow) {
  // Its lines share few sets of the cache.
  EXPECT_EQ(path({1024, 8}, {1, 1024}, 8), "transpose/8");
  EXPECT_EQ(path({1024, 9}, {1, 1024}, 8), "sweep/8");
  EXPECT_EQ(path({1025, 9}, {1, 1025}, 8), "transpose/8");
  EXPECT_EQ(path({4096, 77}, {1, 4096}, 1), "transpose/1");
  // Those of the destination share fewer.
  EXPECT_EQ(path({128, 1024}, {1, 128}, 4), "squares/4");
  // The pass is short.
  EXPECT_EQ(path({100, 9}, {1, 100}, 4), "sweep/4");
  EXPECT_EQ(path({9, 100}, {1, 9}, 4), "transpose/4");
  // Wide runs come from main memory.
  EXPECT_EQ(path({701, 701}, {1, 701}, 8), "sweep/8");
}

TEST(Plan, DoesNotStreamWhatALargeCacheWouldHold) {
  EXPECT_EQ(path({1023, 2048}, {1, 1023}, 4), "squares/4");
}

TEST(Plan, PrefetchesANarrowTransposeLaterThanRows) {
  const auto prefetches = [](const List& sizes, const List& from_strides) {
    return make_plan(gather(sizes, from_strides, 4), {}).prefetch;
  };
  EXPECT_FALSE(prefetches({64, 256}, {512, 1}));
  EXPECT_TRUE(prefetches({1024, 256}, {512, 1}));
  EXPECT_TRUE(prefetches({1000, 256}, {1, 1000}));
  EXPECT_FALSE(prefetches({9, 1 << 15}, {1, 9}));
  EXPECT_TRUE(prefetches({9, 1 << 17}, {1, 9}));
}

TEST(Tiling, LetsASideSpanSeveralSmallAxes) {
  const Problem reversal = gather({3, 5, 7, 2}, {1, 3, 15, 105}, 1);
  const Tiling tiling = make_tiling(reversal, 3, Traffic::Cached);
  EXPECT_EQ(tiling.to_side.runs(), 2 * 7);
  EXPECT_EQ(tiling.from_side.runs(), 3 * 5);
}

// These are only prefetched, so no result shows a wrong one, but it could overflow in 32 bits.
TEST(Block, HopsToALaterLineThenToTheNextLayerThenToTheNextBlock) {
  const Index lines[] = {0, 100, 250};
  const Block block{memory, memory, lines, lines, 3, 3, {2, 1000, 2000}, {5000, 7000}, true};
  const auto hop = [&](Index layer, Index line) {
    const auto [to, from] = block.after_lines(layer, line, 1, 4);
    return List{to, from};
  };
  EXPECT_EQ(hop(0, 1), (List{150, 4}));
  EXPECT_EQ(hop(0, 2), (List{1000 - 250, 2000 - 8}));
  EXPECT_EQ(hop(1, 2), (List{5000 - 250, 7000 - 8}));
}

TEST(ShuffleTable, KeepsItsWindowsInsideTheSource) {
  ShuffleTable table;
  ASSERT_TRUE(make_shuffle_table(gather({21}, {-1}, 1), 0, table));
  EXPECT_EQ(table.vector_count, 2);
  EXPECT_EQ(table.window_count, 1);
  EXPECT_EQ(table.vectors[0].window_offsets[0], -15);
  EXPECT_EQ(table.vectors[1].window_offsets[0], -20);
  EXPECT_FALSE(make_shuffle_table(gather({21}, {100}, 1), 0, table));
}
#endif

}  // namespace
}  // namespace stridewise::internal
