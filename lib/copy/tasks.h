// Shares a copy out among the caller's threads.
#pragma once

#include "copy/problem.h"
#include "copy/thresholds.h"

namespace stridewise::internal {

struct Share {
  Index start;
  Index length;
};

/// The positions, of `size`, that fall to one of `count` tasks.
Share share_of(Index size, Index task, Index count);

/// Whether no task would have much more of them than another.
bool shares_evenly(Index size, Index count);

/// Into how many tasks to cut a problem: no more than `threads`.
Index count_tasks(Index bytes, size_t threads, const Thresholds& thresholds);

/// One of `count` problems that write different bytes and together do the work of `problem`. It may
/// be empty.
Problem cut_task(const Problem& problem, Index task, Index count);

}  // namespace stridewise::internal
