// ExecuTorch as a target: one boxed call into its operator registry.
#include <executorch/runtime/kernel/kernel_runtime_context.h>
#include <executorch/runtime/kernel/operator_registry.h>
#include <executorch/runtime/platform/platform.h>
#include <executorch/runtime/platform/runtime.h>

#ifdef ET_USE_THREADPOOL
#include <executorch/extension/threadpool/threadpool_guard.h>
#endif

#include <algorithm>
#include <cstdio>
#include <string_view>

#include "ci/targets/executorch/restrictions.h"
#include "ci/targets/executorch/stack.h"

namespace stridewise::executorch_target {
namespace {

struct Name {
  const char* in_suite;
  const char* in_registry;
};

constexpr Name kNames[] = {
    {"permute_copy", "aten::permute_copy.out"},
    {"repeat", "aten::repeat.out"},
    {"_empty_dim_order", "dim_order_ops::_empty_dim_order.out"},
    {"empty", "aten::empty.out"},
    {"clone", "aten::clone.out"},
    {"copy", "aten::copy.out"},
    {"_to_dim_order_copy", "dim_order_ops::_to_dim_order_copy.out"},
    {"_clone_dim_order", "dim_order_ops::_clone_dim_order.out"},
    {"transpose_copy", "aten::transpose_copy.int_out"},
    {"t_copy", "aten::t_copy.out"},
    {"view_copy", "aten::view_copy.out"},
    {"squeeze_copy.dim", "aten::squeeze_copy.dim_out"},
    {"squeeze_copy.dims", "aten::squeeze_copy.dims_out"},
    {"unsqueeze_copy", "aten::unsqueeze_copy.out"},
    {"expand_copy", "aten::expand_copy.out"},
    {"pixel_shuffle", "aten::pixel_shuffle.out"},
    {"pixel_unshuffle", "aten::pixel_unshuffle.out"},
    {"slice_copy", "aten::slice_copy.Tensor_out"},
    {"narrow_copy", "aten::narrow_copy.out"},
    {"select_copy", "aten::select_copy.int_out"},
    {"diagonal_copy", "aten::diagonal_copy.out"},
    {"unfold_copy", "aten::unfold_copy.out"},
    {"as_strided_copy", "aten::as_strided_copy.out"},
    {"flip", "aten::flip.out"},
    {"roll", "aten::roll.out"},
    {"cat", "aten::cat.out"},
    {"stack", "aten::stack.out"},
    {"split_copy", "aten::split_copy.Tensor_out"},
    {"split_with_sizes_copy", "aten::split_with_sizes_copy.out"},
    {"unbind_copy", "aten::unbind_copy.int_out"},
    {"slice_scatter", "aten::slice_scatter.out"},
    {"select_scatter", "aten::select_scatter.out"},
    {"constant_pad_nd", "aten::constant_pad_nd.out"},
    {"reflection_pad1d", "aten::reflection_pad1d.out"},
    {"reflection_pad2d", "aten::reflection_pad2d.out"},
    {"reflection_pad3d", "aten::reflection_pad3d.out"},
    {"replication_pad1d", "aten::replication_pad1d.out"},
    {"replication_pad2d", "aten::replication_pad2d.out"},
    {"replication_pad3d", "aten::replication_pad3d.out"},
    {"index_select", "aten::index_select.out"},
    {"gather", "aten::gather.out"},
};

struct Kernel {
  std::string_view name;
  et::OpFunction function;
};

// The kernels that this build of ExecuTorch registers; a selective build lacks some.
std::vector<Kernel> kernels;

// The first line that the call in hand logged. Those after it only pass the refusal up.
thread_local char first_log_line[STRIDEWISE_MESSAGE_BYTES];

void on_log(et_timestamp_t /*time*/, et_pal_log_level_t level, const char* file,
            const char* /*function*/, size_t line, const char* message, size_t length) {
  // An abort follows, and its finding shows what the target printed last.
  if (level == kFatal) std::fprintf(stderr, "%s:%zu: %s\n", file, line, message);
  if (first_log_line[0] != '\0') return;
  first_log_line[std::string_view(message, length)
                     .copy(first_log_line, sizeof first_log_line - 1)] = '\0';
}

// The latest call, which the benchmark repeats without boxing it again.
thread_local et::OpFunction latest_function;
thread_local et::Span<et::EValue*> latest_stack;

StridewiseAnswer call_kernel(StridewiseCall* call) {
  const auto kernel = std::ranges::find(kernels, std::string_view(call->op), &Kernel::name);
  if (kernel == kernels.end()) return STRIDEWISE_UNSUPPORTED;

  thread_local Stack stack;
  first_log_line[0] = '\0';
  et::KernelRuntimeContext context;  // its failure is sticky, so each call has its own
  latest_function = kernel->function;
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
  for (const auto& [in_suite, in_registry] : kNames) {
    const et::Result<et::OpFunction> function = et::get_op_function_from_registry(in_registry);
    if (!function.ok()) continue;
    kernels.push_back({in_suite, *function});
    operators.push_back(in_suite);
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
