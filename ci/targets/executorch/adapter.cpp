// ExecuTorch as a target: one boxed call into its operator registry.
#include <executorch/runtime/kernel/kernel_runtime_context.h>
#include <executorch/runtime/kernel/operator_registry.h>
#include <executorch/runtime/platform/platform.h>
#include <executorch/runtime/platform/runtime.h>

#ifdef ET_USE_THREADPOOL
#include <executorch/extension/threadpool/threadpool_guard.h>
#endif

#include <cstdio>
#include <map>
#include <string_view>

#include "ci/targets/executorch/restrictions.h"
#include "ci/targets/executorch/stack.h"

namespace stridewise::executorch_target {
namespace {

// What this build of ExecuTorch registers, by its own names. The suite judges those it has a spec
// for.
std::map<std::string_view, et::OpFunction> kernels;

// The first error that the call in hand logged. Those after it only pass the refusal up.
thread_local char first_log_line[STRIDEWISE_MESSAGE_BYTES];

void on_log(et_timestamp_t /*time*/, et_pal_log_level_t level, const char* file,
            const char* /*function*/, size_t line, const char* message, size_t length) {
  // An abort follows, and its finding shows what the target printed last.
  if (level == kFatal) std::fprintf(stderr, "%s:%zu: %s\n", file, line, message);
  if (first_log_line[0] != '\0' || level == kDebug || level == kInfo) return;
  first_log_line[std::string_view(message, length)
                     .copy(first_log_line, sizeof first_log_line - 1)] = '\0';
}

// The latest call, which the benchmark repeats without boxing it again.
thread_local et::OpFunction latest_function;
thread_local et::Span<et::EValue*> latest_stack;

StridewiseAnswer call_kernel(StridewiseCall* call) {
  const auto kernel = kernels.find(call->op);
  if (kernel == kernels.end()) return STRIDEWISE_UNSUPPORTED;

#ifdef ET_USE_THREADPOOL
  // A kernel that aborts inside a parallel loop would leave the pool locked.
  executorch::extension::threadpool::NoThreadPoolGuard::set_enabled(true);
#endif
  thread_local Stack stack;
  first_log_line[0] = '\0';
  et::KernelRuntimeContext context;  // its failure is sticky, so each call has its own
  latest_function = kernel->second;
  latest_stack = stack.box(*call);
  latest_function(context, latest_stack);
  stack.write_back(*call);
  if (context.failure_state() == et::Error::Ok) return STRIDEWISE_ACCEPTED;
  return stridewise_refuse(call, first_log_line);
}

StridewiseTarget declare() {
  et::register_pal(et::PalImpl::create(on_log, __FILE__));
  et::runtime_init();

  static std::vector<const char*> operators;
  for (const et::Kernel& kernel : et::get_registered_kernels()) {
    // A kernel with a key serves only some dtypes and dim orders.
    if (!kernel.kernel_key_.is_fallback()) continue;
    kernels.emplace(kernel.name_, kernel.op_);
    operators.push_back(kernel.name_);
  }
  operators.push_back(nullptr);

  // It makes no promises: its loader and memory planner rule out malformed, misaligned and
  // overlapping tensors, and a kernel may resize an out before it refuses.
  StridewiseTarget target{.version = STRIDEWISE_TARGET_VERSION,
                          .name = "executorch",
                          .operators = operators.data(),
                          .call = call_kernel};
  declare_restrictions(target);
  return target;
}

}  // namespace
}  // namespace stridewise::executorch_target

const StridewiseTarget* stridewise_target() {
  static const StridewiseTarget kTarget = stridewise::executorch_target::declare();
  return &kTarget;
}

extern "C" __attribute__((visibility("default"))) void stridewise_call_again() {
  using namespace stridewise::executorch_target;
#ifdef ET_USE_THREADPOOL
  // The benchmark compares single threads, and a slice would otherwise take every core.
  const executorch::extension::threadpool::NoThreadPoolGuard serial;
#endif
  et::KernelRuntimeContext context;
  latest_function(context, latest_stack);
}
