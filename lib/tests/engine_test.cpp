// The copy engine against a naive loop, on each instruction set that this CPU can run.
#include <gtest/gtest.h>
#include <stridewise/stridewise.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <numeric>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "copy/copy.h"
#include "copy/probe.h"
#include "copy/scalar.h"

namespace stridewise::internal {
namespace {

// One end of a copy, in a buffer that it fills to the last byte so that ASan sees any overrun.
struct End {
  View view(std::vector<uint8_t>& buffer, const std::vector<Index>& sizes, size_t width) const {
    View view(buffer.data() + misalignment, width);
    for (size_t dim = 0; dim < sizes.size(); ++dim) view.append(sizes[dim], strides[dim]);
    return view.advance(offset);
  }

  std::vector<Index> strides;
  Index offset = 0;
  Index span = 1;
  size_t misalignment = 0;
};

class RandomCopies {
 public:
  // Copies between random views, and returns what went wrong, if anything.
  std::string run_one(const KernelRuntimeContext& ctx) {
    const size_t width = size_t{1} << below(5);
    const std::vector<Index> sizes = draw_sizes(Index{40000} / static_cast<Index>(width));
    const End to = draw_end(sizes, false);
    const End from = draw_end(sizes, true);
    std::vector<uint8_t> source(static_cast<size_t>(from.span) * width + from.misalignment);
    std::vector<uint8_t> actual(static_cast<size_t>(to.span) * width + to.misalignment, 0xEE);
    std::vector<uint8_t> expected = actual;
    uint64_t noise = random_();
    for (uint8_t& byte : source) {
      noise = noise * 6364136223846793005U + 1;
      byte = static_cast<uint8_t>(noise >> 56);
    }

    const View source_view = from.view(source, sizes, width);
    const View expected_view = to.view(expected, sizes, width);
    copy_naively(expected_view, source_view, 0, expected_view.data(), source_view.data());
    copy(ctx, to.view(actual, sizes, width), source_view);
    if (actual == expected) return "";
    return "width " + std::to_string(width) + " sizes " + testing::PrintToString(sizes) + " to " +
           testing::PrintToString(to.strides) + " from " + testing::PrintToString(from.strides);
  }

 private:
  static void copy_naively(const View& to, const View& from, size_t dim, std::byte* to_element,
                           const std::byte* from_element) {
    const Index width = to.element_bytes();
    if (dim == to.rank()) {
      std::memcpy(to_element, from_element, static_cast<size_t>(width));
      return;
    }
    for (Index i = 0; i < to.size(dim); ++i) {
      copy_naively(to, from, dim + 1, to_element + i * to.stride(dim) * width,
                   from_element + i * from.stride(dim) * width);
    }
  }

  size_t below(size_t bound) { return static_cast<size_t>(random_() % bound); }

  std::vector<Index> draw_sizes(Index room) {
    constexpr Index kNear[] = {2, 2, 3, 3, 4, 6, 8, 12, 16, 32, 64, 96, 128, 192, 256, 384, 520};
    std::vector<Index> sizes(below(7));
    for (Index& size : sizes) {
      size = std::min(room, kNear[below(std::size(kNear))] + static_cast<Index>(below(3)) - 1);
      room /= size;
    }
    std::shuffle(sizes.begin(), sizes.end(), random_);
    return sizes;
  }

  // Mostly dense, and now and then with a gap or, in a source, a flip or a repeat.
  End draw_end(const std::vector<Index>& sizes, bool is_source) {
    std::vector<size_t> order(sizes.size());
    std::iota(order.begin(), order.end(), size_t{0});
    if (below(2) == 0) std::shuffle(order.begin(), order.end(), random_);
    const bool repeats = is_source && below(3) == 0;
    End end{std::vector<Index>(sizes.size()), 0, 1, below(2) * below(64)};
    for (const size_t dim : order) {
      if (repeats && below(2) == 0) continue;
      const Index stride = end.span + (below(12) == 0 ? static_cast<Index>(below(4)) : 0);
      const bool flips = is_source && below(8) == 0;
      end.strides[dim] = flips ? -stride : stride;
      end.offset += flips ? (sizes[dim] - 1) * stride : 0;
      end.span += (sizes[dim] - 1) * stride;
    }
    return end;
  }

  std::mt19937_64 random_{1};
};

constexpr Thresholds kEager{.planned_runs = 0,
                            .shuffled_runs = 0,
                            .prefetch_bytes = 0,
                            .uncached_bytes = 0,
                            .streamed_bytes = 0,
                            .shared_bytes = 16,
                            .task_bytes = 8};

// Enough to take every path on every instruction set.
constexpr int kCopies = 4000;

// Returns the paths that the copies took.
std::set<std::string> check_copies(Probe probe, ParallelFor parallel_for, int count) {
  KernelRuntimeContext ctx(parallel_for);
  ctx.set_probe(&probe);
  RandomCopies copies;
  std::set<std::string> paths;
  for (int i = 0; i < count && !testing::Test::HasFailure(); ++i) {
    EXPECT_EQ(copies.run_one(ctx), "") << probe.path;
    paths.insert(probe.path);
  }
  return paths;
}

#if STRIDEWISE_SIMD
TEST(Engine, EveryPathOfEveryInstructionSetMatchesANaiveLoop) {
  for (size_t i = 0; const Backend* backend = supported_backend(i); ++i) {
    SCOPED_TRACE(backend->name);
    const std::set<std::string> taken = check_copies({backend, kEager}, {}, kCopies);
    for (const char* path : backend->run != nullptr ? vector_paths(false) : kScalarPaths) {
      EXPECT_TRUE(taken.contains(path)) << path;
    }
    // What is not prefetched has loops of its own.
    check_copies({backend}, {}, kCopies / 4);
  }
}

// Transposes each of two planes into a destination that starts so far past a cache line, and
// returns the path.
std::string check_transpose(const Backend* backend, Index rows, Index columns, size_t width,
                            size_t misalignment = 0, const Thresholds& thresholds = kEager) {
  const size_t bytes = static_cast<size_t>(2 * rows * columns) * width;
  std::vector<uint8_t> source(bytes);
  std::minstd_rand random(1);
  for (uint8_t& byte : source) byte = static_cast<uint8_t>(random() >> 8);
  std::vector<uint8_t> room(bytes + 2 * kCacheLineBytes);
  void* aligned = room.data();
  size_t space = room.size();
  uint8_t* const result =
      static_cast<uint8_t*>(std::align(kCacheLineBytes, bytes, aligned, space)) + misalignment;
  const auto planes = [&](const void* data) { return View(data, width).append(2, rows * columns); };
  const View from = planes(source.data()).append(columns, 1).append(rows, columns);

  std::vector<uint8_t> expected(bytes);
  copy_scalar(normalize(planes(expected.data()).append(columns, rows).append(rows, 1), from),
              reinterpret_cast<std::byte*>(expected.data()), from.data());
  Probe probe{backend, thresholds};
  KernelRuntimeContext ctx;
  ctx.set_probe(&probe);
  copy(ctx, planes(result).append(columns, rows).append(rows, 1), from);
  EXPECT_TRUE(std::equal(expected.begin(), expected.end(), result)) << probe.path;
  return probe.path;
}

TEST(Engine, ALargeTransposeStreamsOnlyWholeCacheLines) {
  for (size_t i = 0; supported_backend(i)->run != nullptr; ++i) {
    const Backend* const backend = supported_backend(i);
    for (const size_t width : {1U, 2U, 4U, 8U, 16U}) {
      const std::string bytes = std::to_string(width);
      EXPECT_EQ(check_transpose(backend, 192, 401, width), "stream/" + bytes);
      const std::string cached = (width <= 4 ? "squares/" : "sweep/") + bytes;
      EXPECT_EQ(check_transpose(backend, 192, 67, width, 16), cached);
      EXPECT_EQ(check_transpose(backend, 401, 67, width), cached);
    }
  }
}

TEST(Engine, ASweepCoversBlocksOfEveryShape) {
  for (size_t i = 0; supported_backend(i)->run != nullptr; ++i) {
    for (const Index uncached_bytes : {Index{0}, Thresholds{}.uncached_bytes}) {
      const Thresholds crowded{
          .planned_runs = 0, .nearest_cache_bytes = 0, .uncached_bytes = uncached_bytes};
      for (const size_t width : {2U, 4U, 8U, 16U}) {
        const auto swept = [&](Index rows, Index columns) {
          return check_transpose(supported_backend(i), rows, columns, width, 0, crowded);
        };
        const std::string sweep = "sweep/" + std::to_string(width);
        // Its lines are too short to be woven.
        EXPECT_EQ(swept(2, std::max<Index>(3, 24 / static_cast<Index>(width))), sweep);
        for (const Index rows : {6, 8, 9, 16, 17, 31, 32, 33, 401}) {
          const bool is_short = rows * static_cast<Index>(width) < kCacheLineBytes;
          for (const Index columns : {is_short ? Index{403} : rows, Index{512}}) {
            EXPECT_EQ(swept(rows, columns), sweep);
          }
        }
      }
    }
  }
}

TEST(Engine, EveryCountOfWaysIsWovenAtEveryWidth) {
  for (size_t i = 0; supported_backend(i)->run != nullptr; ++i) {
    for (const size_t width : {1U, 2U, 4U, 8U}) {
      for (const Index ways : {2, 3, 4, 5, 7}) {
        for (const Index line_bytes : {ways <= 4 ? 40 : 64, 200}) {
          const Index length = line_bytes / static_cast<Index>(width);
          const std::string path = "interleave/" + std::to_string(width);
          EXPECT_EQ(check_transpose(supported_backend(i), ways, length, width), path);
          EXPECT_EQ(check_transpose(supported_backend(i), length, ways, width), "de" + path);
        }
      }
    }
  }
}

TEST(Engine, AMaskIsComparedWithZeroOrOneAsItLies) {
  bool masks[64] = {true};
  bool results[64] = {};
  TensorImpl self(ScalarType::Bool, {64}, masks);
  TensorImpl result(ScalarType::Bool, {64}, results);
  Tensor out(&result);
  Probe probe;
  KernelRuntimeContext ctx;
  ctx.set_probe(&probe);
  for (const double number : {0.0, 1.0, 2.0, 0.5}) {
    eq_scalar_out(ctx, Tensor(&self), number, out);
    EXPECT_EQ(results[0], number == 1);
    EXPECT_EQ(results[1], number == 0);
    EXPECT_EQ(probe.path == std::string("map/bool"), number == 0 || number == 1) << number;
  }
}
#endif

TEST(Engine, TheDefaultThresholdsMatchANaiveLoop) {
  EXPECT_TRUE(check_copies({}, {}, kCopies / 2).contains("scalar/4"));
}

TEST(Engine, TasksInAnyOrderMatchANaiveLoop) {
  const auto backwards = [](void* /*pool*/, ParallelFor::Task task, void* argument, size_t count) {
    for (; count > 0; --count) task(argument, count - 1);
  };
  for (const size_t threads : {2U, 7U}) {
    EXPECT_TRUE(check_copies({nullptr, kEager}, {backwards, nullptr, threads}, kCopies / 4)
                    .contains(kThreadsPath));
  }
}

TEST(Engine, APlannedCopyRunsAtManyPlaces) {
  const int16_t rows[] = {0, 1, 10, 11, 20, 21};
  int16_t picked[4] = {};
  const KernelRuntimeContext ctx;
  const PlannedCopy row(ctx, View(picked, 2).append(2, 1), View(rows, 2).append(2, 1));
  row.run(ctx, View(picked, 2).data(), View(rows + 4, 2).data());
  row.run(ctx, View(picked + 2, 2).data(), View(rows, 2).data());
  EXPECT_TRUE(ArrayRef<int16_t>(picked).equals({20, 21, 0, 1}));
}

}  // namespace
}  // namespace stridewise::internal
