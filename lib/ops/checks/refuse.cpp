#include "ops/checks/refuse.h"

#include "ops/checks/scalar_text.h"

namespace stridewise::internal {

bool refuse(KernelRuntimeContext& ctx, const Refusal& refusal, std::initializer_list<Piece> rest) {
  char text[KernelRuntimeContext::kMessageBytes];
  const size_t named = write_message(text, sizeof text, {refusal.argument});
  write_message(text + named, sizeof text - named, rest);
  ctx.refuse(refusal, text);
  return false;
}

bool refuse_value(KernelRuntimeContext& ctx, const Name& name, int64_t value, Bound bound) {
  const Refusal refusal{name, Rule::Value, value, bound};
  if (bound == at_least(0)) return refuse(ctx, refusal, {" = ", value, " must not be negative"});
  if (bound == at_least(1)) return refuse(ctx, refusal, {" = ", value, " must be positive"});
  return refuse(ctx, refusal, {" = ", value, " must be from ", bound.least, " to ", bound.most});
}

bool refuse_position(KernelRuntimeContext& ctx, const Name& name, int64_t position, int64_t count) {
  return refuse(ctx, {name, Rule::Value, position, Bound{-count, count - 1}},
                {" = ", position, " must be at least ", -count, " and below ", count});
}

bool refuse_rank(KernelRuntimeContext& ctx, const Name& name, const Tensor& tensor, Bound bound) {
  const auto because = [&](const char* demand, int64_t rank) {
    return refuse(ctx, {name, Rule::Rank, tensor.dim(), bound},
                  {" has sizes ", tensor.sizes(), demand, rank});
  };
  if (bound.least == 0) return because(", but its rank must be at most ", bound.most);
  if (bound.most == INT64_MAX) return because(", but its rank must be at least ", bound.least);
  return refuse(
      ctx, {name, Rule::Rank, tensor.dim(), bound},
      {" has sizes ", tensor.sizes(), ", but must have rank ", bound.least, " or ", bound.most});
}

bool refuse_dtype(KernelRuntimeContext& ctx, const Name& name, const Tensor& tensor,
                  const char* demand) {
  return refuse(ctx, {name, Rule::Dtype, static_cast<int>(tensor.scalar_type())},
                {" has dtype ", tensor.scalar_type(), ", but must have ", demand});
}

bool refuse_unsupported(KernelRuntimeContext& ctx, const Name& name, ScalarType type) {
  return refuse(ctx, {name, Rule::Supported, static_cast<int>(type)},
                {" leads to the dtype ", type, ", which this kernel does not support"});
}

Tensor& refuse_unrepresentable(KernelRuntimeContext& ctx, Tensor& out, const char* name,
                               const Scalar& value, ScalarType type) {
  return refuse(ctx, out, {name, Rule::Representable},
                {" = ", ScalarText(value).text(), " must be within the range of ", type});
}

bool refuse_length(KernelRuntimeContext& ctx, const char* name, IntArrayRef list, Bound bound) {
  return refuse(ctx, {name, Rule::Length, list.size(), bound},
                {" = ", list, bound.least == bound.most ? " must have one" : " must have an",
                 " entry for each of self's ", bound.least, " dimensions"});
}

}  // namespace stridewise::internal
