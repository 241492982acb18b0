#include "oracles/case/print.h"

#include "oracles/case/text.h"
#include "oracles/case/values.h"

namespace stridewise::suite {
namespace {

template <class... Parts>
void add(std::string& text, const Parts&... parts) {
  (append(text, parts), ...);
}

void add_tensor(std::string& text, const Case& call, const Tensor& tensor) {
  if (tensor.absent) return add(text, "none");
  add(text, dtype_name(tensor.dtype), tensor.sizes);
  if (!tensor.strides.empty()) {
    add(text, ":strides", tensor.strides);
  } else if (!is_contiguous(tensor.order) || tensor.order.size() != tensor.sizes.size()) {
    add(text, ":order", tensor.order);
  }
  if (tensor.start != 0) add(text, ":start[", tensor.start, "]");
  if (tensor.dynamic) add(text, ":dynamic");
  if (tensor.spare != 0) add(text, ":spare[", tensor.spare, "]");
  if (tensor.offset_bytes != 0) add(text, ":offset[", tensor.offset_bytes, "]");
  if (tensor.null) add(text, ":null");
  if (tensor.alias) {
    const int64_t offset = tensor.alias->offset_bytes;
    add(text, ":at[", call.tensor_name(tensor.alias->tensor), offset < 0 ? "" : "+", offset, "]");
  }
  if (!tensor.values.empty()) append_values(text += ":values", tensor);
  if (tensor.fill)
    add(text, ":fill[", Fill::kNames[tensor.fill->family], ",", tensor.fill->seed, "]");
}

void add_tensors(std::string& text, const Case& call, std::span<const Tensor> list, bool is_list) {
  if (is_list) text += '(';
  for (const Tensor& tensor : list) {
    if (&tensor != list.data()) text += ',';
    add_tensor(text, call, tensor);
  }
  if (is_list) text += ')';
}

// The shortest text that reads back as the same double, and never as an integer.
void add_real(std::string& text, double value) {
  char digits[32] = {};  // MSan does not see libstdc++ write them
  const std::string_view shortest(digits, std::to_chars(digits, digits + sizeof digits, value).ptr);
  add(text, shortest, shortest.find_first_of(".en") == std::string_view::npos ? ".0" : "");
}

void add_value(std::string& text, Role role, const Argument& argument) {
  if (argument.kind == Argument::Kind::None) return add(text, "none");
  if (argument.kind == Argument::Kind::Bool) return add(text, argument.integer ? "true" : "false");
  if (argument.kind == Argument::Kind::Real) return add_real(text, argument.real);
  if (argument.kind == Argument::Kind::String) return add(text, "\"", argument.text, "\"");
  if (role == Role::Dtype) return add(text, dtype_name(static_cast<Dtype>(argument.integer)));
  if (role == Role::Reals || role == Role::Bools) {
    text += '[';
    for (const double entry : argument.reals)
      add_real(text += text.ends_with('[') ? "" : ",", entry);
    for (const int64_t entry : argument.ints)
      add(text, text.ends_with('[') ? "" : ",", entry ? "true" : "false");
    return add(text, "]");
  }
  if (argument.kind == Argument::Kind::Ints) return add(text, argument.ints);
  if (role == Role::MemoryFormat) return add(text, kMemoryFormatNames[argument.integer]);
  add(text, argument.integer);
}

}  // namespace

void to_text(const Case& call, std::string& text) {
  text = call.schema->name;
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    const Parameter& parameter = call.schema->parameters[i];
    const bool is_option = parameter.role == Role::Bool || parameter.role == Role::MemoryFormat;
    if (is_option && parameter.fallback == call.arguments[i]) continue;
    add(text, " ", parameter.name, "=");
    if (call.arguments[i].kind == Argument::Kind::Tensors) {
      add_tensors(text, call, call.tensor_list(parameter.name), parameter.role == Role::TensorList);
    } else {
      add_value(text, parameter.role, call.arguments[i]);
    }
  }
  if (call.has_out && !call.schema->is_in_place) {
    text += " out=";
    add_tensors(text, call, call.outs(), call.schema->has_several_outs());
  }
}

std::string to_text(const Case& call) {
  std::string text;
  text.reserve(256);
  to_text(call, text);
  return text;
}

std::string signature_text(const Schema& schema) {
  std::string text(schema.name);
  for (const Parameter& parameter : schema.parameters) {
    add(text, " ", parameter.name);
    if (parameter.fallback) {
      text += '=';
      add_value(text, parameter.role, *parameter.fallback);
    }
  }
  return text;
}

}  // namespace stridewise::suite
