#include "ci/command/cli/given_arguments.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace stridewise::suite {
namespace {

using Given = nlohmann::ordered_json;

Given given_real(double value) { return {{"float", fmt::format("{}", value)}}; }

Given given_tensor(const Case& call, int64_t number, const Contents& inputs) {
  const Tensor& tensor = call.tensors[number];
  if (tensor.absent) return nullptr;
  const auto* const bytes = reinterpret_cast<const uint8_t*>(inputs[number].data());
  const Address address = address_of(call, number);
  return {{"dtype", dtype_name(tensor.dtype)},
          {"sizes", tensor.sizes},
          {"strides", strides_of(tensor)},
          {"start", tensor.start},
          {"storage", fmt::format("{:02x}", fmt::join(bytes, bytes + inputs[number].size(), ""))},
          {"lies_in", call.tensor_name(address.root)},
          {"offset_bytes", wrapped(address.offset_bytes)}};
}

Given given_argument(const Case& call, size_t position, const Contents& inputs) {
  const Argument& argument = call.arguments[position];
  const Role role = call.schema->parameters[position].role;
  Given list = Given::array();
  switch (argument.kind) {
    case Argument::Kind::None:
      return nullptr;
    case Argument::Kind::Bool:
      return argument.integer != 0;
    case Argument::Kind::Real:
      return given_real(argument.real);
    case Argument::Kind::String:
      return argument.text;
    case Argument::Kind::Int:
      return argument.integer;
    case Argument::Kind::Ints:
      return argument.ints;
    case Argument::Kind::Reals:
      for (const double real : argument.reals) list.push_back(given_real(real));
      return list;
    case Argument::Kind::Tensors:
      for (int64_t i = 0; i < argument.integer; ++i)
        list.push_back(given_tensor(call, call.tensors_before(position) + i, inputs));
  }
  return role == Role::TensorList ? list : list.front();
}

}  // namespace

Given given_arguments(const Case& call, const Contents& inputs) {
  Given arguments = Given::object();
  for (size_t i = 0; i < call.arguments.size(); ++i)
    arguments[call.schema->parameters[i].name] = given_argument(call, i, inputs);
  return arguments;
}

}  // namespace stridewise::suite
