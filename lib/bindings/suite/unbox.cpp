#include "bindings/suite/unbox.h"

#include "ops/checks/refuse.h"

namespace stridewise::adapter {

size_t Positions::find_dtype(const StridewiseCall& call) {
  for (size_t i = 0; i < call.argument_count; ++i) {
    if (std::string_view(call.arguments[i].name) == "dtype") return i;
  }
  return SIZE_MAX;
}

bool Positions::compare_dtypes(KernelRuntimeContext& ctx) const {
  const StridewiseArgument& dtype = call_.arguments[left_out_];
  const Tensor& out = tensors_.outs()[0];
  return dtype.kind == STRIDEWISE_ARGUMENT_NONE || out.defect() ||
         dtype.integer == static_cast<int64_t>(out.scalar_type()) ||
         internal::refuse_dtype(ctx, "out", out, "the one that the call asks for");
}

}  // namespace stridewise::adapter
