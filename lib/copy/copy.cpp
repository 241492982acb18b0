#include "copy/copy.h"

#include "copy/probe.h"
#include "copy/replicate.h"
#include "copy/scalar.h"
#include "copy/tasks.h"

namespace stridewise::internal {
namespace {

constexpr Probe kDefaults;

const Probe& settings_of(const KernelRuntimeContext& ctx) {
  return ctx.probe() != nullptr ? *ctx.probe() : kDefaults;
}

#if STRIDEWISE_SIMD

const Backend& backend_of(const Probe& settings) {
  return settings.backend != nullptr ? *settings.backend : best_backend();
}

Plan plan_for(const Problem& problem, const Probe& settings) {
  const bool plans = problem.run_bytes != 0 && backend_of(settings).run != nullptr;
  return plans ? make_plan(problem, settings.thresholds) : Plan(Strategy::Scalar);
}

void run_directly(const Problem& problem, const Plan& plan, const Probe& settings, std::byte* to,
                  const std::byte* from) {
  if (plan.strategy == Strategy::Scalar) return copy_scalar(problem, to, from);
  backend_of(settings).run(problem, plan, to, from);
}

void run_plan(const Problem& problem, const Plan& plan, const Probe& settings, std::byte* to,
              const std::byte* from) {
  if (plan.strategy != Strategy::Replicate) return run_directly(problem, plan, settings, to, from);
  // No part has a repeat left to replicate. Each is a share of the same large or small whole.
  replicate(problem, plan.axis, to, from, [&](const Problem& part) {
    Plan part_plan = make_plan(part, settings.thresholds);
    part_plan.prefetch = plan.prefetch;
    run_directly(part, part_plan, settings, part.to, part.from);
  });
}

#else

// The scalar engine has one strategy, and nothing to plan.
Plan plan_for(const Problem& /*problem*/, const Probe& /*settings*/) { return {}; }

void run_plan(const Problem& problem, const Plan& /*plan*/, const Probe& /*settings*/,
              std::byte* to, const std::byte* from) {
  copy_scalar(problem, to, from);
}

const char* path_of(const Problem& problem, const Plan& /*plan*/) {
  return kScalarPaths[width_class(problem.run_bytes)];
}

#endif

struct Job {
  const Problem& problem;
  const Probe& settings;
  Index tasks;
  Index to_offset_bytes;
  Index from_offset_bytes;
};

void run_task(void* argument, size_t task) {
  const Job& job = *static_cast<const Job*>(argument);
  const Problem part = cut_task(job.problem, static_cast<Index>(task), job.tasks);
  if (part.run_bytes == 0) return;
  run_plan(part, plan_for(part, job.settings), job.settings, part.to + job.to_offset_bytes,
           part.from + job.from_offset_bytes);
}

Index tasks_for(const KernelRuntimeContext& ctx, const Problem& problem) {
  const ParallelFor& parallel_for = ctx.parallel_for();
  if (parallel_for.run == nullptr) return 1;
  return count_tasks(problem, parallel_for.threads, settings_of(ctx).thresholds.task_bytes);
}

}  // namespace

void copy(const KernelRuntimeContext& ctx, const View& to, const View& from) {
  PlannedCopy(ctx, to, from).run(0, 0);
}

PlannedCopy::PlannedCopy(const KernelRuntimeContext& ctx, const View& to, const View& from)
    : ctx_(ctx),
      element_bytes_(to.element_bytes()),
      problem_(normalize(to, from)),
      tasks_(tasks_for(ctx, problem_)),
      plan_(plan_for(problem_, settings_of(ctx))) {}

void PlannedCopy::run(Index to_offset, Index from_offset) const {
  if (problem_.run_bytes == 0) return;
  Job job{problem_, settings_of(ctx_), tasks_, to_offset * element_bytes_,
          from_offset * element_bytes_};
  if (ctx_.probe() != nullptr)
    ctx_.probe()->path = tasks_ > 1 ? kThreadsPath : path_of(problem_, plan_);
  if (tasks_ > 1) {
    const ParallelFor& parallel_for = ctx_.parallel_for();
    return parallel_for.run(parallel_for.pool, run_task, &job, static_cast<size_t>(tasks_));
  }
  run_plan(problem_, plan_, job.settings, problem_.to + job.to_offset_bytes,
           problem_.from + job.from_offset_bytes);
}

}  // namespace stridewise::internal
