#include "stack.h"

#include <executorch/runtime/core/exec_aten/util/tensor_util.h>

#include <algorithm>
#include <cstring>
#include <string_view>

namespace stridewise::executorch_target {

bool takes_dtype_from_out(std::string_view op) {
  constexpr std::string_view kOperators[] = {
      "aten::_to_copy", "aten::arange", "aten::full",          "aten::full_like", "aten::ones",
      "aten::rand",     "aten::randn",  "aten::scalar_tensor", "aten::zeros"};
  return std::ranges::count(kOperators, op.substr(0, op.find('.'))) > 0;
}

void Stack::make_room(const StridewiseCall& call) {
  // The out and the return slot count too. That also keeps the storage of an empty list from being
  // null, on which ExecuTorch aborts.
  size_t most = call.argument_count + call.out_count + 2;
  for (const StridewiseArgument& argument : std::span(call.arguments, call.argument_count)) {
    most += argument.count;
  }
  // The values go first, since a list's value reaches into the list as it is destroyed.
  const auto reset = [most](auto&... storage) { ((storage.clear(), storage.reserve(most)), ...); };
  reset(values_, operands_, ints_, tensors_, int_lists_, real_lists_, strings_, tensor_lists_,
        list_entries_, slots_, optional_tensors_, flags_, flag_lists_, lists_with_none_);
}

aten::Tensor Stack::tensor_of(const StridewiseTensor& tensor) {
  Operand& operand = operands_.emplace_back();
  for (size_t dim = 0; dim < tensor.rank; ++dim) {
    operand.sizes[dim] = static_cast<aten::SizesType>(tensor.sizes[dim]);
    operand.strides[dim] = static_cast<aten::StridesType>(tensor.strides[dim]);
    operand.order[dim] = static_cast<aten::DimOrderType>(tensor.dim_order[dim]);
  }

  // A tensor's capacity is its element count when made, so a reused out is made large and resized.
  const auto present_sizes = operand.sizes;
  const bool is_reused =
      tensor.dynamic && tensor.rank > 0 && tensor.capacity > stridewise_numel(&tensor);
  if (is_reused) {
    operand.sizes.fill(1);
    operand.sizes[0] = static_cast<aten::SizesType>(std::min<int64_t>(tensor.capacity, INT32_MAX));
  }
  const aten::Tensor result(&operand.impl.emplace(
      static_cast<aten::ScalarType>(tensor.dtype), static_cast<ssize_t>(tensor.rank),
      operand.sizes.data(), tensor.data, operand.order.data(), operand.strides.data(),
      tensor.dynamic ? et::TensorShapeDynamism::DYNAMIC_BOUND : et::TensorShapeDynamism::STATIC));
  if (is_reused) {
    const et::Error error = et::resize_tensor(
        result, aten::ArrayRef<aten::SizesType>(present_sizes.data(), tensor.rank));
    ET_CHECK_MSG(error == et::Error::Ok, "a tensor does not take sizes within its capacity");
  }
  return result;
}

et::EValue Stack::list_of(std::span<const StridewiseTensor> tensors) {
  et::EValue** entries = list_entries_.data() + list_entries_.size();
  aten::Tensor* unwrapped = tensors_.data() + tensors_.size();
  for (const StridewiseTensor& tensor : tensors) {
    list_entries_.push_back(keep(tensors_.emplace_back(tensor_of(tensor))));
  }
  return &tensor_lists_.emplace_back(entries, unwrapped, static_cast<int>(tensors.size()));
}

et::EValue Stack::list_of(std::span<const int64_t> ints) {
  et::EValue** entries = list_entries_.data() + list_entries_.size();
  int64_t* unwrapped = ints_.data() + ints_.size();
  for (const int64_t value : ints) list_entries_.push_back(keep(ints_.emplace_back(value)));
  return &int_lists_.emplace_back(entries, unwrapped, static_cast<int>(ints.size()));
}

et::EValue Stack::list_with_none(std::span<const StridewiseTensor> tensors) {
  et::EValue** entries = list_entries_.data() + list_entries_.size();
  auto* unwrapped = optional_tensors_.data() + optional_tensors_.size();
  for (const StridewiseTensor& tensor : tensors) {
    optional_tensors_.emplace_back();
    list_entries_.push_back(tensor.dtype == STRIDEWISE_NO_TENSOR ? nullptr
                                                                 : keep(tensor_of(tensor)));
  }
  return &lists_with_none_.emplace_back(entries, unwrapped, static_cast<int>(tensors.size()));
}

et::EValue Stack::flags_of(std::span<const int64_t> ints) {
  bool* flags = flags_.emplace_back(std::make_unique<bool[]>(ints.size())).get();
  std::ranges::transform(ints, flags, [](int64_t value) { return value != 0; });
  return &flag_lists_.emplace_back(flags, ints.size());
}

// The kind of a list does not tell bool[] from int[], nor Tensor?[] from Tensor[]. Its name does.
et::EValue Stack::value_of(const StridewiseArgument& argument) {
  switch (argument.kind) {
    case STRIDEWISE_ARGUMENT_NONE:
      break;
    case STRIDEWISE_ARGUMENT_DOUBLES:
      return &real_lists_.emplace_back(argument.reals, argument.count);
    case STRIDEWISE_ARGUMENT_STRING:
      return &strings_.emplace_back(argument.text, std::strlen(argument.text));
    case STRIDEWISE_ARGUMENT_INT:
      return argument.integer;
    case STRIDEWISE_ARGUMENT_BOOL:
      return argument.integer != 0;
    case STRIDEWISE_ARGUMENT_DOUBLE:
      return argument.real;
    case STRIDEWISE_ARGUMENT_INTS:
      if (std::string_view(argument.name) == "output_mask")
        return flags_of({argument.ints, argument.count});
      return list_of(std::span(argument.ints, argument.count));
    case STRIDEWISE_ARGUMENT_TENSOR:
      return tensor_of(argument.tensors[0]);
    case STRIDEWISE_ARGUMENT_TENSORS:
      if (std::string_view(argument.name) == "indices")
        return list_with_none({argument.tensors, argument.count});
      return list_of(std::span(argument.tensors, argument.count));
  }
  return {};
}

et::Span<et::EValue*> Stack::box(const StridewiseCall& call) {
  make_room(call);
  for (const StridewiseArgument& argument : std::span(call.arguments, call.argument_count)) {
    if (std::string_view(argument.name) == "dtype" && takes_dtype_from_out(call.op)) continue;
    slots_.push_back(keep(value_of(argument)));
  }
  const std::span outs(call.outs, call.out_count);
  if (call.out_is_list) {
    slots_.push_back(keep(list_of(outs)));
  } else {
    for (const StridewiseTensor& out : outs) slots_.push_back(keep(tensor_of(out)));
  }
  slots_.push_back(keep({}));
  return {slots_.data(), slots_.size()};
}

void Stack::write_back(StridewiseCall& call) const {
  const auto boxed_outs = std::span(operands_).last(call.out_count);
  for (size_t number = 0; number < call.out_count; ++number) {
    const StridewiseTensor& out = call.outs[number];
    std::copy_n(boxed_outs[number].sizes.begin(), out.rank, out.sizes);
    std::copy_n(boxed_outs[number].strides.begin(), out.rank, out.strides);
  }
}

}  // namespace stridewise::executorch_target
