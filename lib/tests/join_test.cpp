// Joins of short pieces against a naive loop, on each instruction set that this CPU can run.
#include "copy/join.h"

#include <gtest/gtest.h>

#include <numeric>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "copy/probe.h"

namespace stridewise::internal {
namespace {

#if STRIDEWISE_SIMD

// Each buffer is full to its last byte, so that ASan sees any spill. A bit of `constants` makes a
// piece the same in every row. Returns the path, or nothing if the pieces make no join.
std::string check_join(const Backend* backend, const std::vector<Index>& pieces, Index rows,
                       unsigned constants) {
  const Index row_bytes = std::accumulate(pieces.begin(), pieces.end(), Index{0});
  std::vector<uint8_t> actual(static_cast<size_t>(rows * row_bytes), 0xEE);
  std::vector<uint8_t> expected = actual;
  std::vector<std::vector<uint8_t>> sources;
  std::minstd_rand random(1);
  Joiner joiner;
  Index start = 0;
  for (const Index bytes : pieces) {
    const Index step = (constants >> sources.size() & 1U) != 0 ? 0 : bytes;
    auto& source = sources.emplace_back(static_cast<size_t>((rows - 1) * step + bytes));
    for (uint8_t& byte : source) byte = static_cast<uint8_t>(random());
    for (Index row = 0; row < rows; ++row)
      std::copy_n(source.data() + row * step, bytes, expected.data() + row * row_bytes + start);
    EXPECT_TRUE(joiner.add(View(actual.data() + start, 1).append(rows, row_bytes).append(bytes, 1),
                           View(source.data(), 1).append(rows, step).append(bytes, 1)));
    start += bytes;
  }
  Probe probe{backend, {.joined_rows = 0}};
  KernelRuntimeContext ctx;
  ctx.set_probe(&probe);
  if (!joiner.run(ctx)) return "";
  EXPECT_EQ(actual, expected) << backend->name << ": " << rows << " rows of "
                              << testing::PrintToString(pieces);
  return probe.path;
}

TEST(Joins, EqualLanesAreWovenAtEveryWidthAndCount) {
  for (size_t i = 0; supported_backend(i)->join != nullptr; ++i) {
    for (const Index bytes : {1, 2, 4, 8}) {
      for (size_t ways = 2; ways <= Join::kMostPieces; ++ways) {
        for (const Index rows : {64, 131})
          EXPECT_EQ(check_join(supported_backend(i), std::vector(ways, bytes), rows, 0),
                    "join/weave");
      }
    }
  }
}

TEST(Joins, TheLongestRowMayTakeSevenMoves) {
  for (size_t i = 0; supported_backend(i)->join != nullptr; ++i)
    EXPECT_EQ(check_join(supported_backend(i), {17, 17, 29, 1}, 40, 0), "join/moves");
}

TEST(Joins, RandomPiecesTakeEveryPathAndMatchANaiveLoop) {
  for (size_t i = 0; supported_backend(i)->join != nullptr; ++i) {
    std::minstd_rand random(2);
    const auto below = [&](Index bound) {
      return static_cast<Index>(random() % static_cast<unsigned>(bound));
    };
    std::set<std::string> paths;
    for (int trial = 0; trial < 600; ++trial) {
      std::vector<Index> pieces(static_cast<size_t>(2 + below(3)));
      const Index longest = 1 + below(Join::kMostRowBytes / std::ssize(pieces));
      for (Index& bytes : pieces) bytes = 1 + below(longest);
      const Index rows = 2 + below(90);
      paths.insert(check_join(supported_backend(i), pieces, rows,
                              trial % 2 == 0 ? 0 : static_cast<unsigned>(below(16))));
    }
    for (const char* path : Join::kPaths) EXPECT_TRUE(paths.contains(path)) << path;
  }
}

#endif

}  // namespace
}  // namespace stridewise::internal
