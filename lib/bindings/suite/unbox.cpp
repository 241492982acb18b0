#include "bindings/suite/unbox.h"

#include "ops/checks/refuse.h"

namespace stridewise::adapter {

Positions::Positions(const StridewiseCall& call, const Tensors& tensors, size_t parameters,
                     size_t outs)
    : call_(call), tensors_(tensors), inputs_(parameters - outs), left_out_(call.argument_count) {
  for (size_t i = 0; call.argument_count > inputs_ && i < call.argument_count; ++i) {
    if (std::string_view(call.arguments[i].name) == "dtype") left_out_ = i;
  }
  const size_t given = call.argument_count - (left_out_ < call.argument_count ? 1 : 0);
  fits_ = given == inputs_ && (call.out_is_list ? 1 : call.out_count) == outs;
  out_.kind = call.out_is_list ? STRIDEWISE_ARGUMENT_TENSORS : STRIDEWISE_ARGUMENT_TENSOR;
}

Boxed Positions::operator[](size_t parameter) const {
  if (parameter >= inputs_) {
    const TensorList outs = tensors_.outs();
    return {out_, call_.out_is_list ? outs : outs.slice(parameter - inputs_, 1), {}};
  }
  const size_t position = parameter + (parameter >= left_out_ ? 1 : 0);
  return {call_.arguments[position], tensors_.argument(position),
          tensors_.optional_argument(position)};
}

bool Positions::check_dtype(KernelRuntimeContext& ctx) const {
  if (left_out_ == call_.argument_count) return true;
  const StridewiseArgument& dtype = call_.arguments[left_out_];
  const Tensor& out = tensors_.outs()[0];
  return dtype.kind == STRIDEWISE_ARGUMENT_NONE || out.defect() ||
         dtype.integer == static_cast<int64_t>(out.scalar_type()) ||
         internal::refuse_dtype(ctx, "out", out, "the one that the call asks for");
}

}  // namespace stridewise::adapter
