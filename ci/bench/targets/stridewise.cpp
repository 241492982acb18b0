// This library, through its boxed call as a runtime would reach it, with every check included.
#include <memory>
#include <string_view>

#include "bindings/suite/operators.h"
#include "ci/bench/targets/entry.h"
#include "copy/probe.h"

#if BENCH_THREADS > 1
#include <pthreadpool.h>
#endif

namespace stridewise::bench {
namespace {

ParallelFor make_parallel_for() {
#if BENCH_THREADS > 1
  static pthreadpool_t pool = pthreadpool_create(BENCH_THREADS);
  const auto run = [](void* threads, ParallelFor::Task task, void* argument, size_t count) {
    // Workers that spun on after a call would take time from the next target.
    pthreadpool_parallelize_1d(static_cast<pthreadpool_t>(threads), task, argument, count,
                               PTHREADPOOL_FLAG_YIELD_WORKERS);
  };
  return {run, pool, BENCH_THREADS};
#else
  return {};
#endif
}

}  // namespace

StridewiseTarget declare() {
  static std::vector<const char*> names;
  for (const adapter::Operator& op : adapter::operators()) names.push_back(op.name);
  names.push_back(nullptr);
  return {.name = BENCH_THREADS > 1 ? "two-threads" : "stridewise",
          .operators = names.data(),
          .promises = STRIDEWISE_TAKES_MISALIGNED};
}

std::function<void()> prepare(StridewiseCall& call) {
  const auto tensors = std::make_shared<adapter::Tensors>();
  if (tensors->load(call) != nullptr) return {};
  for (const adapter::Operator& op : adapter::operators()) {
    if (std::string_view(op.name) != call.op) continue;
    // A trial, for the path or the reason to refuse.
    KernelRuntimeContext trial;
    internal::Probe probe;
    trial.set_probe(&probe);
    if (!op.call(trial, call, *tensors) || trial.failure_state() != Error::Ok) {
      stridewise_refuse(&call, trial.failure_message());
      return {};
    }
    call.path = probe.path;
    return [&op, &call, tensors, parallel_for = make_parallel_for()] {
      KernelRuntimeContext ctx(parallel_for);
      op.call(ctx, call, *tensors);
    };
  }
  return {};
}

}  // namespace stridewise::bench
