#include "ci/bench/models/session.h"

#include <executorch/runtime/core/exec_aten/util/dim_order_util.h>

#include <random>
#include <set>
#include <stdexcept>

namespace stridewise::bench {
namespace {

void require(et::Error error, const std::string& what) {
  if (error != et::Error::Ok) throw std::runtime_error(what + ": " + et::to_string(error));
}

template <typename Visit>
void with_element_type(aten::ScalarType dtype, Visit visit) {
  using enum aten::ScalarType;
  if (dtype == Float) return visit(float{});
  if (dtype == Double) return visit(double{});
  if (dtype == Half) return visit(aten::Half{});
  if (dtype == BFloat16) return visit(aten::BFloat16{});
  if (dtype == Long) return visit(int64_t{});
  if (dtype == Int) return visit(int32_t{});
  if (dtype == Short) return visit(int16_t{});
  if (dtype == Char) return visit(int8_t{});
  if (dtype == Byte || dtype == Bool) return visit(uint8_t{});
  throw std::runtime_error(std::string("inputs and outputs cannot be of dtype ") +
                           et::toString(dtype));
}

}  // namespace

Session::Session(const std::string& path, const std::string& method,
                 std::vector<et::Kernel> kernels)
    : module_(path), method_(method) {
  require(module_.load(), "it is not a whole ExecuTorch program");
  const auto meta = module_.method_meta(method);
  if (!meta.ok()) {
    const auto names = module_.method_names();
    require(names.error(), "its methods cannot be listed");
    std::string message = "it has no method '" + method + "'; --method takes one of:";
    for (const std::string& name : std::set(names->begin(), names->end())) message += " " + name;
    throw std::runtime_error(message);
  }
  require(module_.load_method(method, nullptr, nullptr, nullptr, std::move(kernels)),
          "ExecuTorch cannot load it with the kernels and backends that the benchmark links");
  for (size_t i = 0; i < meta->num_inputs(); ++i) {
    const auto info = meta->input_tensor_meta(i);
    require(info.error(), "input " + std::to_string(i) + " must be a tensor");
    add_input(*info);
  }
}

void Session::add_input(const et::TensorInfo& info) {
  Input& input = storage_.emplace_back();
  input.sizes.assign(info.sizes().begin(), info.sizes().end());
  input.dim_order.assign(info.dim_order().begin(), info.dim_order().end());
  input.strides.resize(input.sizes.size());
  et::dim_order_to_stride_nocheck(input.sizes.data(), input.dim_order.data(), input.sizes.size(),
                                  input.strides.data());
  // XNNPACK may read a little past the end.
  input.data.resize(info.nbytes() + 64);
  std::mt19937 random(static_cast<uint32_t>(storage_.size()));
  std::normal_distribution<float> normal;
  with_element_type(info.scalar_type(), [&]<typename T>(T) {
    for (size_t at = 0; at < info.nbytes(); at += sizeof(T)) {
      const float drawn = normal(random);
      // A mask that starts with a 0 could leave a row with nothing to attend to.
      const auto element = static_cast<T>(!std::is_integral_v<T>  ? drawn
                                          : at == 0 || drawn > -1 ? 1
                                                                  : 0);
      std::memcpy(&input.data[at], &element, sizeof element);
    }
  });
  inputs_.emplace_back(aten::Tensor(
      &input.impl.emplace(info.scalar_type(), std::ssize(input.sizes), input.sizes.data(),
                          input.data.data(), input.dim_order.data(), input.strides.data())));
}

void Session::run() {
  auto result = module_.execute(method_, inputs_);
  require(result.error(), "the method fails");
  outputs_ = std::move(*result);
}

std::vector<Output> Session::outputs() const {
  std::vector<Output> outputs;
  for (const et::EValue& value : outputs_) {
    if (!value.isTensor()) continue;
    const aten::Tensor& tensor = value.toTensor();
    Output& output = outputs.emplace_back(
        Output{tensor.scalar_type(), {tensor.sizes().begin(), tensor.sizes().end()}});
    with_element_type(output.dtype, [&]<typename T>(T) {
      for (ssize_t i = 0; i < tensor.numel(); ++i)
        output.values.push_back(static_cast<double>(tensor.const_data_ptr<T>()[i]));
    });
  }
  return outputs;
}

}  // namespace stridewise::bench
