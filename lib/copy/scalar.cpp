#include "copy/scalar.h"

#include <cstring>

namespace stridewise::internal {
namespace {

// A memcpy of constant size is one load and one store, at any alignment. 0 stands for any size.
template <size_t RunBytes>
void copy_line(std::byte* to, const std::byte* from, Axis line, Index run_bytes) {
  for (Index i = 0; i < line.size; ++i) {
    std::memcpy(to + i * line.to_step, from + i * line.from_step,
                RunBytes != 0 ? RunBytes : static_cast<size_t>(run_bytes));
  }
}

// In the order of kScalarPaths.
constexpr decltype(&copy_line<0>) kLoops[] = {copy_line<1>, copy_line<2>, copy_line<4>,
                                              copy_line<8>, copy_line<0>};

size_t choose_loop(Index run_bytes) {
  size_t loop = 0;
  while (loop < 4 && run_bytes != Index{1} << loop) ++loop;
  return loop;
}

}  // namespace

void copy_scalar(const Problem& problem, std::byte* to, const std::byte* from) {
  const auto loop = kLoops[choose_loop(problem.run_bytes)];
  if (problem.rank == 0) return loop(to, from, {1, 0, 0}, problem.run_bytes);
  for_each_position(problem.axes + 1, problem.rank - 1, to, from,
                    [&](std::byte* line_to, const std::byte* line_from) {
                      loop(line_to, line_from, problem.axes[0], problem.run_bytes);
                    });
}

const char* scalar_path(Index run_bytes) { return kScalarPaths[choose_loop(run_bytes)]; }

}  // namespace stridewise::internal
