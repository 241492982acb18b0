// Kernels in ExecuTorch's calling convention as a target: one boxed call, by the operator's name.
#include <executorch/extension/memory_allocator/malloc_memory_allocator.h>
#include <executorch/runtime/kernel/kernel_runtime_context.h>
#include <executorch/runtime/kernel/operator_registry.h>
#include <executorch/runtime/platform/platform.h>
#include <executorch/runtime/platform/runtime.h>

#ifdef ET_USE_THREADPOOL
#include <executorch/extension/threadpool/threadpool_guard.h>
#endif

#include <algorithm>
#include <csetjmp>
#include <cstdio>
#include <map>
#include <mutex>
#include <string_view>

#include "stack.h"
#include "subject.h"

namespace stridewise::executorch_target {
namespace {

// By ExecuTorch's own names. The suite judges those it has a spec for.
std::map<std::string_view, et::OpFunction> kernels;

// The first error that the call in hand logged. Those after it only pass the refusal up.
std::mutex log_mutex;
char first_log_line[STRIDEWISE_MESSAGE_BYTES];

// Where a failed assertion goes on, in the place of the abort that would follow; or null.
thread_local std::jmp_buf* after_assertion = nullptr;

void keep_log_line(std::string_view line, bool replaces) {
  const std::scoped_lock lock(log_mutex);
  if (replaces || first_log_line[0] == '\0')
    first_log_line[line.copy(first_log_line, sizeof first_log_line - 1)] = '\0';
}

void on_log(et_timestamp_t /*time*/, et_pal_log_level_t level, const char* file,
            const char* /*function*/, size_t line, const char* message, size_t length) {
  if (level == kDebug || level == kInfo) return;
  keep_log_line({message, length}, level == kFatal);
  if (level != kFatal) return;
  if (after_assertion != nullptr) std::longjmp(*after_assertion, 1);
  // An abort follows, and its finding shows what the target printed last.
  std::fprintf(stderr, "%s:%zu: %s\n", file, line, message);
}

// The latest call, which the benchmark repeats without boxing it again.
thread_local et::OpFunction latest_function;
thread_local et::Span<et::EValue*> latest_stack;

thread_local Stack stack;

et::Error call_latest() {
  thread_local executorch::extension::MallocMemoryAllocator temporaries;
  temporaries.reset();
  first_log_line[0] = '\0';
  et::KernelRuntimeContext context(nullptr, &temporaries);  // its failure is sticky
  latest_function(context, latest_stack);
  return context.failure_state();
}

// The quantized kernels check their arguments by assertion, so that is how they refuse a call.
bool is_accepted_without_pool(const StridewiseCall& call) {
  latest_stack = stack.box(call);
  std::jmp_buf resume;
  if (setjmp(resume) != 0) return after_assertion = nullptr, false;
  after_assertion =
      std::string_view(call.op).starts_with("quantized_decomposed::") ? &resume : nullptr;
  const et::Error error = call_latest();
  after_assertion = nullptr;
  return error == et::Error::Ok;
}

#ifdef ET_USE_THREADPOOL
// A kernel that dies inside a parallel loop leaves the pool locked and its threads running. So the
// call is first made without the pool, where such a death does no harm, and then undone.
bool is_accepted_with_pool(const StridewiseCall& call) {
  thread_local std::vector<std::pair<std::byte*, std::vector<std::byte>>> kept;
  kept.clear();
  const auto keep = [](const StridewiseTensor* tensors, size_t count) {
    for (const StridewiseTensor& tensor : std::span(tensors, count)) {
      auto* data = static_cast<std::byte*>(tensor.data);
      if (data == nullptr) continue;
      kept.emplace_back(data, std::vector(data, data + static_cast<size_t>(tensor.capacity) *
                                                           tensor.element_bytes));
    }
  };
  for (const StridewiseArgument& each : std::span(call.arguments, call.argument_count)) {
    if (each.kind == STRIDEWISE_ARGUMENT_TENSOR) keep(each.tensors, 1);
  }
  keep(call.outs, call.out_count);
  if (!is_accepted_without_pool(call)) return false;
  for (const auto& [data, bytes] : kept) {
    if (!std::equal(bytes.begin(), bytes.end(), data)) std::ranges::copy(bytes, data);
  }
  executorch::extension::threadpool::NoThreadPoolGuard::set_enabled(false);
  latest_stack = stack.box(call);
  return call_latest() == et::Error::Ok;
}
#endif

// The kernel never sees that argument: it is the exporter that makes the out agree with it.
bool contradicts_dtype(const StridewiseCall& call) {
  const auto contradicts = [&](const StridewiseArgument& each) {
    return std::string_view(each.name) == "dtype" && each.kind == STRIDEWISE_ARGUMENT_INT &&
           each.integer != call.outs[0].dtype;
  };
  return takes_dtype_from_out(call.op) &&
         std::ranges::any_of(std::span(call.arguments, call.argument_count), contradicts);
}

StridewiseAnswer call_kernel(StridewiseCall* call) {
  const auto kernel = kernels.find(call->op);
  const Way way = prepare_for(*call);
  if (kernel == kernels.end() || way == Way::NotAtAll) return STRIDEWISE_UNSUPPORTED;
  if (contradicts_dtype(*call)) return stridewise_refuse(call, "the out does not follow dtype");
  latest_function = kernel->second;

#ifdef ET_USE_THREADPOOL
  executorch::extension::threadpool::NoThreadPoolGuard::set_enabled(true);
  const bool is_accepted =
      way == Way::InPool ? is_accepted_with_pool(*call) : is_accepted_without_pool(*call);
#else
  const bool is_accepted = is_accepted_without_pool(*call);
#endif
  stack.write_back(*call);
  call->path = latest_path();
  return is_accepted ? STRIDEWISE_ACCEPTED : stridewise_refuse(call, first_log_line);
}

StridewiseTarget declare() {
  et::register_pal(et::PalImpl::create(on_log, __FILE__));
  et::runtime_init();

  static std::vector<const char*> operators;
  for (const et::Kernel& kernel : list_kernels()) {
    // A kernel with a key serves only some dtypes and dim orders.
    if (!kernel.kernel_key_.is_fallback()) continue;
    kernels.emplace(kernel.name_, kernel.op_);
    operators.push_back(kernel.name_);
  }
  operators.push_back(nullptr);

  StridewiseTarget target{
      .version = STRIDEWISE_TARGET_VERSION, .operators = operators.data(), .call = call_kernel};
  describe(target);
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
  call_latest();
}
