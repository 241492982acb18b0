#include "copy/tasks.h"

#include <algorithm>

namespace stridewise::internal {
namespace {

// With this many positions each, no task has more than a quarter more work than another.
constexpr Index kPositionsPerTask = 4;

// Pieces this long are whole pages, whether they are cut from a run or read from the source.
constexpr Index kPieceBytes = 4096;

// Of the axes that share out evenly, the one that leaves the longest unbroken pieces of the tensor
// that it cuts finer. Failing that, the longest.
size_t choose_axis(const Problem& problem, Index count) {
  size_t best = 0;
  Index best_piece = -1;
  for (size_t place = 0; place < problem.rank; ++place) {
    const Axis& axis = problem.axes[place];
    const Index from_step =
        axis.from_step == 0 ? axis.to_step : std::max(axis.from_step, -axis.from_step);
    const bool even = shares_evenly(axis.size, count);
    const Index piece = even ? axis.size / count * std::min(axis.to_step, from_step) : 0;
    if (piece > best_piece || (piece == best_piece && axis.size >= problem.axes[best].size)) {
      best = place;
      best_piece = piece;
    }
  }
  return best;
}

}  // namespace

Share share_of(Index size, Index task, Index count) {
  const Index each = size / count;
  const Index spare = size % count;
  return {task * each + std::min(task, spare), each + (task < spare ? 1 : 0)};
}

bool shares_evenly(Index size, Index count) {
  return size % count == 0 || size / count >= kPositionsPerTask;
}

Index count_tasks(Index bytes, size_t threads, const Thresholds& thresholds) {
  if (bytes < thresholds.shared_bytes) return 1;
  const auto most = static_cast<size_t>(bytes / thresholds.task_bytes);
  return static_cast<Index>(std::max<size_t>(1, std::min(threads, most)));
}

Problem cut_task(const Problem& problem, Index task, Index count) {
  Problem part = problem;
  const bool cuts_run = problem.rank == 0 || (problem.run_bytes / count >= kPieceBytes &&
                                              problem.runs() / count < kPositionsPerTask);
  Axis run{problem.run_bytes, 1, 1};
  Axis& axis = cuts_run ? run : part.axes[choose_axis(problem, count)];
  const Share share = share_of(axis.size, task, count);
  if (share.length == 0) return {};
  part.to += share.start * axis.to_step;
  part.from += share.start * axis.from_step;
  axis.size = share.length;
  part.run_bytes = run.size;
  renormalize(part);
  return part;
}

}  // namespace stridewise::internal
