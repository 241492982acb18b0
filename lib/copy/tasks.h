// Shares a copy out among the caller's threads.
#pragma once

#include "copy/problem.h"
#include "copy/thresholds.h"

namespace stridewise::internal {

/// Into how many tasks to cut a problem: no more than `threads`.
Index count_tasks(const Problem& problem, size_t threads, const Thresholds& thresholds);

/// One of `count` problems that write different bytes and together do the work of `problem`. It may
/// be empty.
Problem cut_task(const Problem& problem, Index task, Index count);

}  // namespace stridewise::internal
