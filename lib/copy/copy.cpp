#include "copy/copy.h"

#include "copy/probe.h"
#include "copy/replicate.h"
#include "copy/scalar.h"
#include "copy/tasks.h"

namespace stridewise::internal {
namespace {

#if STRIDEWISE_SIMD

inline Plan plan_for(const Problem& problem, const Probe& settings) {
  precondition(problem.run_bytes != 0);
  const bool plans =
      !is_too_small_to_plan(problem, settings.thresholds) && backend_of(settings).run != nullptr;
  return plans ? make_plan(problem, settings.thresholds) : Plan(Strategy::Scalar);
}

void run_directly(const Problem& problem, const Plan& plan, const Probe& settings, std::byte* to,
                  const std::byte* from) {
  if (plan.strategy == Strategy::Scalar) return copy_scalar(problem, to, from);
  backend_of(settings).run(problem, plan, to, from);
}

// Not inlined, so that other copies do not carry a second plan on the stack.
[[gnu::noinline]] void run_in_parts(const Problem& problem, const Plan& plan, const Probe& settings,
                                    std::byte* to, const std::byte* from) {
  // No part has a repeat left to replicate. Each is a share of the same large or small whole.
  replicate(problem, plan.axis, to, from, [&](const Problem& part) {
    Plan part_plan = make_plan(part, settings.thresholds);
    part_plan.prefetch = plan.prefetch;
    run_directly(part, part_plan, settings, part.to, part.from);
  });
}

void run_plan(const Problem& problem, const Plan& plan, const Probe& settings, std::byte* to,
              const std::byte* from) {
  if (plan.strategy == Strategy::Replicate) return run_in_parts(problem, plan, settings, to, from);
  run_directly(problem, plan, settings, to, from);
}

#else

// The scalar engine has one strategy, and nothing to plan.
Plan plan_for(const Problem& /*problem*/, const Probe& /*settings*/) { return {}; }

void run_plan(const Problem& problem, const Plan& /*plan*/, const Probe& /*settings*/,
              std::byte* to, const std::byte* from) {
  copy_scalar(problem, to, from);
}

bool holds_at(const Plan& /*plan*/, const std::byte* /*to*/) { return true; }

const char* path_of(const Problem& problem, const Plan& /*plan*/) {
  return kScalarPaths[width_class(problem.run_bytes)];
}

#endif

struct Job {
  const Problem& problem;
  const Probe& settings;
  Index tasks;
  std::byte* to;
  const std::byte* from;
};

void run_task(void* argument, size_t task) {
  const Job& job = *static_cast<const Job*>(argument);
  Problem part = cut_task(job.problem, static_cast<Index>(task), job.tasks);
  if (part.run_bytes == 0) return;
  part.to = job.to + (part.to - job.problem.to);
  part.from = job.from + (part.from - job.problem.from);
  // The tasks share the last cache, so it is the size of the whole that outgrows it.
  Probe settings = job.settings;
  settings.thresholds.uncached_bytes /= job.tasks;
  settings.thresholds.streamed_bytes /= job.tasks;
  run_plan(part, plan_for(part, settings), settings, part.to, part.from);
}

[[gnu::always_inline]] inline void run_whole(const KernelRuntimeContext& ctx,
                                             const Problem& problem, const Plan& plan,
                                             std::byte* to, const std::byte* from) {
  const Probe& settings = settings_of(ctx);
  const ParallelFor& parallel_for = ctx.parallel_for();
  const Index tasks = parallel_for.run == nullptr
                          ? 1
                          : count_tasks(problem.runs() * problem.run_bytes, parallel_for.threads,
                                        settings.thresholds);
  if (ctx.probe() != nullptr) ctx.probe()->path = tasks > 1 ? kThreadsPath : path_of(problem, plan);
  if (tasks > 1) {
    Job job{problem, settings, tasks, to, from};
    return parallel_for.run(parallel_for.pool, run_task, &job, static_cast<size_t>(tasks));
  }
  run_plan(problem, plan, settings, to, from);
}

[[gnu::noinline]] void run_replanned(const KernelRuntimeContext& ctx, Problem problem,
                                     std::byte* to, const std::byte* from) {
  problem.to = to;
  problem.from = from;
  run_whole(ctx, problem, plan_for(problem, settings_of(ctx)), to, from);
}

}  // namespace

void copy(const KernelRuntimeContext& ctx, const View& to, const View& from) {
  const Problem problem = normalize(to, from);
  if (problem.run_bytes == 0) return;
  run_whole(ctx, problem, plan_for(problem, settings_of(ctx)), problem.to, problem.from);
}

void fill(const KernelRuntimeContext& ctx, const View& to, const void* element) {
  View from(element, static_cast<size_t>(to.element_bytes()));
  for (size_t dim = 0; dim < to.rank(); ++dim) from.append(to.size(dim));
  copy(ctx, to, from);
}

const VectorConverters* vector_converters([[maybe_unused]] const KernelRuntimeContext& ctx) {
#if STRIDEWISE_SIMD
  return backend_of(settings_of(ctx)).converters;
#else
  return nullptr;
#endif
}

PlannedCopy::PlannedCopy(const KernelRuntimeContext& ctx, const View& to, const View& from)
    : problem_(normalize(to, from)), plan_(plan_for(problem_, settings_of(ctx))) {}

void PlannedCopy::run(const KernelRuntimeContext& ctx, std::byte* to, const std::byte* from) const {
  if (holds_at(plan_, to)) return run_whole(ctx, problem_, plan_, to, from);
  run_replanned(ctx, problem_, to, from);
}

}  // namespace stridewise::internal
