#include "asserted_limits.h"

#include <algorithm>
#include <deque>
#include <span>
#include <string>
#include <string_view>

namespace stridewise::executorch_target {
namespace {

struct Lacked {
  int code;
  std::string_view name;
};

constexpr Lacked kFloat16{STRIDEWISE_FLOAT16, "float16"};
constexpr Lacked kBFloat16{STRIDEWISE_BFLOAT16, "bfloat16"};
constexpr Lacked kFloat32{STRIDEWISE_FLOAT32, "float32"};
constexpr Lacked kFloat64{STRIDEWISE_FLOAT64, "float64"};
constexpr Lacked kInt32{STRIDEWISE_INT32, "int32"};

struct Limit {
  std::string_view op;  // as ExecuTorch registers it, without the namespace
  std::string_view operand;
  Lacked dtype;
};

constexpr std::string_view kNamespace = "quantized_decomposed::";

constexpr Limit kLimits[] = {
    {"quantize_per_tensor.out", "input", kBFloat16},
    {"quantize_per_tensor.Tensor_out", "input", kBFloat16},
    {"quantize_per_tensor.Tensor_out", "scale", kFloat32},
    {"quantize_per_tensor.Tensor_out", "zero_point", kInt32},
    {"quantize_per_channel.out", "input", kBFloat16},
    {"quantize_per_channel.out", "scales", kFloat32},
    {"quantize_per_channel.out", "zero_points", kInt32},
    {"quantize_per_token.out", "input", kBFloat16},
    {"quantize_per_token.out", "scales", kFloat32},
    {"quantize_per_token.out", "zero_points", kInt32},
    {"dequantize_per_tensor.out", "out", kBFloat16},
    {"dequantize_per_tensor.Tensor_out", "out", kBFloat16},
    {"dequantize_per_tensor.Tensor_out", "scale", kFloat32},
    {"dequantize_per_tensor.Tensor_out", "zero_point", kInt32},
    {"dequantize_per_channel.out", "out", kBFloat16},
    {"dequantize_per_token.out", "out", kBFloat16},
    {"choose_qparams.Tensor_out", "input", kFloat16},
    {"choose_qparams.Tensor_out", "input", kBFloat16},
    {"choose_qparams_per_token_asymmetric.out", "input", kFloat16},
    {"choose_qparams_per_token_asymmetric.out", "input", kBFloat16},
    {"choose_qparams_per_token_asymmetric.out", "input", kFloat64},
    {"embedding_byte.out", "indices", kInt32},
    {"embedding_byte.dtype_out", "indices", kInt32},
};

const StridewiseTensor* operand_of(const StridewiseCall& call, std::string_view name) {
  if (name == "out") return call.out_count > 0 ? call.outs : nullptr;
  for (const StridewiseArgument& argument : std::span(call.arguments, call.argument_count)) {
    if (argument.name == name && argument.kind == STRIDEWISE_ARGUMENT_TENSOR)
      return argument.tensors;
  }
  return nullptr;
}

}  // namespace

std::vector<StridewiseRestriction> asserted_limits() {
  static std::deque<std::string> texts;
  const auto kept = [](auto... parts) {
    std::string& text = texts.emplace_back();
    return ((text += parts), ...).c_str();
  };
  std::vector<StridewiseRestriction> restrictions;
  for (const Limit& limit : kLimits) {
    restrictions.push_back(
        {kept(kNamespace, limit.op), kept(limit.operand, ".dtype == ", limit.dtype.name),
         kept("an assertion says that ", limit.operand, " is not ", limit.dtype.name)});
  }
  return restrictions;
}

bool breaks_asserted_limit(const StridewiseCall& call) {
  const std::string_view op = call.op;
  return op.starts_with(kNamespace) && std::ranges::any_of(kLimits, [&](const Limit& limit) {
           if (op.substr(kNamespace.size()) != limit.op) return false;
           const StridewiseTensor* operand = operand_of(call, limit.operand);
           return operand != nullptr && operand->dtype == limit.dtype.code;
         });
}

}  // namespace stridewise::executorch_target
