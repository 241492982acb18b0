#include "tiles/sharing.h"

#include <algorithm>

#include "copy/probe.h"
#include "copy/tasks.h"

namespace stridewise::internal {
namespace {

struct SharedWork {
  const KernelRuntimeContext& ctx;
  const Space& space;
  RunPart run;
  const void* work;
  size_t place = 0;
  Index tasks = 1;

  void run_alone(const Space& part) const {
    Probe settings = settings_of(ctx);
    KernelRuntimeContext serial;
    if (ctx.probe() != nullptr) serial.set_probe(&settings);
    run(work, serial, part);
  }
};

void run_share(void* argument, size_t task) {
  const SharedWork& shared = *static_cast<const SharedWork*>(argument);
  const Share share =
      share_of(shared.space[shared.place].size, static_cast<Index>(task), shared.tasks);
  Space part = shared.space;
  part.narrow(shared.place, share.start, share.length);
  shared.run_alone(part);
}

// The outermost loop that shares out evenly. Failing that, the longest.
size_t choose_loop(const Space& space, Index tasks) {
  size_t longest = 0;
  for (size_t place = space.rank(); place > 0; --place) {
    if (shares_evenly(space[place - 1].size, tasks)) return place - 1;
    if (space[place - 1].size > space[longest].size) longest = place - 1;
  }
  return longest;
}

}  // namespace

void share_out(const KernelRuntimeContext& ctx, const Space& space, int64_t cost_bytes,
               const char* path, RunPart run, const void* work) {
  const ParallelFor& parallel_for = ctx.parallel_for();
  SharedWork shared{ctx, space, run, work};
  if (parallel_for.run != nullptr) {
    const auto bytes = static_cast<Index>(std::min<int64_t>(cost_bytes, PTRDIFF_MAX));
    const Index wanted = count_tasks(bytes, parallel_for.threads, settings_of(ctx).thresholds);
    shared.place = choose_loop(space, wanted);
    shared.tasks = std::min(wanted, space[shared.place].size);
  }
  note_path(ctx, shared.tasks > 1 ? kSharedTilesPath : path);
  if (shared.tasks == 1) return shared.run_alone(space);
  parallel_for.run(parallel_for.pool, run_share, &shared, static_cast<size_t>(shared.tasks));
}

}  // namespace stridewise::internal
