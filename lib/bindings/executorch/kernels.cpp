// Runs a call from ExecuTorch on the library, or hands it back.
#include <executorch/runtime/kernel/kernel_runtime_context.h>
#include <executorch/runtime/platform/log.h>
#include <stridewise/executorch.h>

#ifdef ET_USE_THREADPOOL
#include <executorch/extension/threadpool/threadpool_guard.h>
#include <executorch/runtime/kernel/thread_parallel_interface.h>
#endif

#include <algorithm>

#include "bindings/executorch/from_stack.h"
#include "bindings/executorch/steering.h"
#include "bindings/table.h"

namespace stridewise::executorch {
namespace {

using Call = bool (*)(KernelRuntimeContext& ctx, Stack stack, Frame& frame);
using Row = bindings::Row<Call>;

template <auto Kernel>
struct OnStack {
  static bool call(KernelRuntimeContext& ctx, Stack stack, Frame& frame) {
    return call_from_stack(Kernel, ctx, stack, frame);
  }
};

constexpr const auto& kRows = bindings::kTable<Call, OnStack>;

// Shorter lists take less of the stack.
constexpr size_t kFewTensors = 12;
constexpr size_t kSomeTensors = 48;

// No kernel works for longer than a copy of so many times its tensors' bytes. A smaller call stays
// serial without asking the pool for its size, which takes a lock.
constexpr internal::Index kMostWorkPerByte = 4;

struct Extent {
  size_t tensors = 0;
  size_t bytes = 0;

  void add(const aten::Tensor& tensor) {
    ++tensors;
    bytes += std::min(static_cast<size_t>(tensor.numel()), SIZE_MAX / 32 / kMostTensors) *
             element_size(static_cast<ScalarType>(tensor.scalar_type()));
  }
};

Extent extent_of(Stack stack) {
  Extent extent;
  for (size_t i = 0; i < stack.size(); ++i) {
    // A program gives an out's own value as the return slot.
    if (i > 0 && i + 1 == stack.size() && stack[i] == stack[i - 1]) break;
    const et::EValue& value = *stack[i];
    if (value.isTensor()) extent.add(value.toTensor());
    if (value.isListOptionalTensor()) extent.tensors += value.toListOptionalTensor().size();
    if (!value.isTensorList()) continue;
    for (const aten::Tensor& tensor : value.toTensorList()) {
      if (extent.tensors <= kMostTensors) extent.add(tensor);
    }
  }
  return extent;
}

ParallelFor their_threads() {
#ifdef ET_USE_THREADPOOL
  if (::executorch::extension::threadpool::NoThreadPoolGuard::is_enabled()) return {};
  const auto run = [](void* /*pool*/, ParallelFor::Task task, void* argument, size_t count) {
    ::executorch::extension::parallel_for(0, static_cast<int64_t>(count), 1,
                                          [=](int64_t first, int64_t end) {
                                            for (int64_t i = first; i < end; ++i)
                                              task(argument, static_cast<size_t>(i));
                                          });
  };
  return {run, nullptr, static_cast<size_t>(::executorch::extension::get_thread_count())};
#else
  return {};
#endif
}

// Returns false, having changed nothing, if the call is for ExecuTorch's own kernel.
template <size_t Tensors>
[[gnu::noinline]] bool run_in_room(const Row& row, KernelRuntimeContext& ctx, Stack stack,
                                   et::KernelRuntimeContext& theirs) {
  Frame::Room<Tensors> room;
  Frame frame(room);
  if (!row.call(ctx, stack, frame))
    ctx.fail(Error::InvalidArgument, "the arguments do not fit its schema");
  if (const et::Error error = frame.write_back(); error != et::Error::Ok) theirs.fail(error);
  if (const std::optional<Refusal>& refusal = ctx.refusal()) {
    if (frame.has_foreign_dtype() || refusal->rule == Refusal::Rule::Supported ||
        (refusal->rule == Refusal::Rule::NoOverlap && frame.works_in_place())) {
      return false;
    }
  }
  if (ctx.failure_state() != Error::Ok) {
    ET_LOG(Error, "%s: %s", row.name, ctx.failure_message());
    theirs.fail(static_cast<et::Error>(ctx.failure_state()));
  }
  return true;
}

void run_row(const Row& row, et::OpFunction self, et::KernelRuntimeContext& theirs, Stack stack) {
  const Extent extent = extent_of(stack);
  KernelRuntimeContext ctx;
  ctx.set_probe(steering_probe);
  if (extent.bytes >=
      static_cast<size_t>(internal::settings_of(ctx).thresholds.shared_bytes / kMostWorkPerByte))
    ctx.set_parallel_for(their_threads());
  const auto run = extent.tensors <= kFewTensors    ? run_in_room<kFewTensors>
                   : extent.tensors <= kSomeTensors ? run_in_room<kSomeTensors>
                                                    : run_in_room<kMostTensors>;
  if (extent.tensors <= kMostTensors && run(row, ctx, stack, theirs)) return;

  // An application may have registered these kernels in the place of ExecuTorch's.
  if (et::registry_has_op_function(row.name)) {
    const et::OpFunction own = *et::get_op_function_from_registry(row.name);
    if (own != self) return own(theirs, stack);
  }
  ET_LOG(Error, "%s: this call needs ExecuTorch's own kernel, which is not registered. %s",
         row.name, ctx.failure_message());
  theirs.fail(et::Error::NotSupported);
}

template <size_t Number>
void run_numbered(et::KernelRuntimeContext& theirs, Stack stack) {
  run_row(kRows[Number], run_numbered<Number>, theirs, stack);
}

}  // namespace

std::vector<et::Kernel> kernels() {
  // ExecuTorch makes its pool when first asked, which would otherwise be during a call.
  their_threads();
  return []<size_t... Number>(std::index_sequence<Number...>) {
    return std::vector{et::Kernel(kRows[Number].name, run_numbered<Number>)...};
  }(std::make_index_sequence<kRows.size()>());
}

std::vector<et::Kernel> kernels_with_registered() {
  std::vector<et::Kernel> all = kernels();
  for (const et::Kernel& registered : et::get_registered_kernels()) {
    if (std::ranges::count(kRows, std::string_view(registered.name_), &Row::name) == 0)
      all.push_back(registered);
  }
  return all;
}

}  // namespace stridewise::executorch
