#include "oracles/target/boxed_call.h"

#include "oracles/spec/facts.h"
#include "oracles/target/byte_ranges.h"

namespace stridewise::suite {
namespace {

// A dim of -1, or sizes[0] at rank 0, must not find another plausible size.
constexpr int64_t kFenceEntries = 2;
constexpr int64_t kFenceValue = 0x5a5a5a5;

StridewiseArgumentKind boxed_kind(Argument::Kind kind, Role role) {
  switch (kind) {
    case Argument::Kind::None:
      break;
    case Argument::Kind::Int:
      return STRIDEWISE_ARGUMENT_INT;
    case Argument::Kind::Bool:
      return STRIDEWISE_ARGUMENT_BOOL;
    case Argument::Kind::Real:
      return STRIDEWISE_ARGUMENT_DOUBLE;
    case Argument::Kind::Ints:
      return STRIDEWISE_ARGUMENT_INTS;
    case Argument::Kind::Reals:
      return STRIDEWISE_ARGUMENT_DOUBLES;
    case Argument::Kind::String:
      return STRIDEWISE_ARGUMENT_STRING;
    case Argument::Kind::Tensors:
      return role == Role::TensorList ? STRIDEWISE_ARGUMENT_TENSORS : STRIDEWISE_ARGUMENT_TENSOR;
  }
  return STRIDEWISE_ARGUMENT_NONE;
}

// From a tensor's first element to the end of its storage, which for views that share one is the
// end of the last of them.
Wide elements_to_end(const Case& call, int64_t number) {
  const Tensor& tensor = call.tensors[number];
  Wide end = tensor.capacity();
  if (number < call.input_count() && has_shared_inputs(call) && has_view(call)) {
    for (int64_t other = 0; other < call.input_count(); ++other) {
      const auto range = range_from(call, number, other, call.tensors[other].capacity_bytes());
      if (range) end = std::max<Wide>(end, range->end / element_bytes(tensor.dtype));
    }
  }
  return end - tensor.start;
}

}  // namespace

void BoxedCall::add_fence() {
  fences_.push_back(std::ssize(metadata_));
  metadata_.resize(metadata_.size() + kFenceEntries, kFenceValue);
}

void BoxedCall::set_sealed(bool sealed) {
  for (const int64_t start : fences_) {
    set_poison(std::as_writable_bytes(std::span(metadata_).subspan(start, kFenceEntries)), sealed);
  }
}

void BoxedCall::add_metadata(const Tensor& tensor) {
  const Ints strides = strides_of(tensor);
  for (const Ints* part : {&tensor.sizes, &strides, &tensor.order}) {
    metadata_.insert(metadata_.end(), part->begin(), part->end());
    add_fence();
  }
  starts_.push_back(std::ssize(metadata_));
}

StridewiseCall& BoxedCall::box(const Case& call, const CaseMemory& memory, size_t variant) {
  case_ = &call;
  metadata_.clear();
  fences_.clear();
  add_fence();
  starts_.assign(1, kFenceEntries);
  for (const Tensor& tensor : call.tensors) add_metadata(tensor);
  original_metadata_ = metadata_;

  tensors_.clear();
  for (int64_t number = 0; number < std::ssize(call.tensors); ++number) {
    const Tensor& tensor = call.tensors[number];
    int64_t* metadata = metadata_.data() + starts_[number];
    std::byte* storage = memory.data(number);
    tensors_.push_back({
        .data = storage == nullptr ? nullptr : storage + tensor.start * element_bytes(tensor.dtype),
        .dtype = tensor.absent ? STRIDEWISE_NO_TENSOR : static_cast<int32_t>(tensor.dtype),
        .element_bytes = static_cast<size_t>(element_bytes(tensor.dtype)),
        .rank = tensor.sizes.size(),
        .sizes = metadata,
        .strides = metadata + tensor.rank() + kFenceEntries,
        .dim_order = metadata + 2 * (tensor.rank() + kFenceEntries),
        .dim_order_count = tensor.order.size(),
        .capacity = wrapped(std::min<Wide>(elements_to_end(call, number), INT64_MAX)),
        .dynamic = tensor.dynamic,
    });
  }
  tensors_.emplace_back();  // so that an empty list is not null

  arguments_.clear();
  for (size_t position = 0; position < call.arguments.size(); ++position) {
    const Argument& argument = call.arguments[position];
    const Parameter& parameter = call.schema->parameters[position];
    const bool holds_tensors = argument.kind == Argument::Kind::Tensors;
    arguments_.push_back({
        .kind = boxed_kind(argument.kind, parameter.role),
        .name = parameter.name.c_str(),
        .integer = holds_tensors ? 0 : argument.integer,
        .real = argument.real,
        .count = holds_tensors ? static_cast<size_t>(argument.integer)
                               : argument.ints.size() + argument.reals.size(),
        .ints = memory.ints(position),
        .tensors = holds_tensors ? &tensors_[call.tensors_before(position)] : nullptr,
        .reals = argument.reals.empty() ? &argument.real : argument.reals.data(),
        .text = argument.text.c_str(),
    });
  }
  call_ = {
      .op = call.schema->name.c_str(),
      .arguments = arguments_.data(),
      .argument_count = arguments_.size(),
      .outs = &tensors_[call.input_count()],
      .out_count = call.outs().size(),
      .out_is_list = call.schema->out_is_list,
      .variant = variant,
  };
  return call_;
}

std::span<const int64_t> BoxedCall::sizes(int64_t tensor) const {
  return std::span(metadata_).subspan(starts_[tensor], case_->tensors[tensor].rank());
}

std::span<const int64_t> BoxedCall::strides(int64_t tensor) const {
  const int64_t rank = case_->tensors[tensor].rank();
  return std::span(metadata_).subspan(starts_[tensor] + rank + kFenceEntries, rank);
}

bool BoxedCall::metadata_changed(int64_t tensor) const {
  return !std::equal(metadata_.begin() + starts_[tensor], metadata_.begin() + starts_[tensor + 1],
                     original_metadata_.begin() + starts_[tensor]);
}

}  // namespace stridewise::suite
