#include "ci/bench/buffers.h"

#include <algorithm>
#include <cstring>
#include <memory>
#include <random>

#include "ci/bench/workload.h"
#include "oracles/spec/inputs.h"

namespace stridewise::bench {
namespace {

constexpr size_t kLineBytes = 64;

size_t room_for(const suite::Tensor& tensor) {
  const auto bytes = static_cast<size_t>(tensor.capacity_bytes() + tensor.offset_bytes);
  return (bytes + kLineBytes - 1) / kLineBytes * kLineBytes;
}

// Each byte is from 0x20 to 0x5f, so no float is a NaN or a denormal, which could slow a peer.
void fill_with_noise(std::span<unsigned char> bytes) {
  std::mt19937_64 random(1);
  for (size_t at = 0; at < bytes.size(); at += sizeof(uint64_t)) {
    const uint64_t noise = (random() & 0x3f3f3f3f3f3f3f3f) + 0x2020202020202020;
    std::memcpy(&bytes[at], &noise, std::min(sizeof noise, bytes.size() - at));
  }
}

StridewiseArgumentKind kind_of(const suite::Argument& argument, suite::Role role) {
  using enum suite::Argument::Kind;
  switch (argument.kind) {
    case None:
      return STRIDEWISE_ARGUMENT_NONE;
    case Int:
      return STRIDEWISE_ARGUMENT_INT;
    case Bool:
      return STRIDEWISE_ARGUMENT_BOOL;
    case Real:
      return STRIDEWISE_ARGUMENT_DOUBLE;
    case Ints:
      return STRIDEWISE_ARGUMENT_INTS;
    case Reals:
      return STRIDEWISE_ARGUMENT_DOUBLES;
    case String:
      return STRIDEWISE_ARGUMENT_STRING;
    case Tensors:
      break;
  }
  return role == suite::Role::TensorList ? STRIDEWISE_ARGUMENT_TENSORS : STRIDEWISE_ARGUMENT_TENSOR;
}

}  // namespace

Buffers::Buffers(suite::Case call) : case_(std::move(call)) {
  sizes_and_strides_.reserve(2 * case_.tensors.size());
  place(case_.inputs(), yardstick_bytes(case_), inputs_);
  place(case_.outs(), yardstick_bytes(case_), outs_);

  fill_with_noise(inputs_.bytes);
  suite::Contents given;
  suite::fill_inputs(case_, 0, given);
  for (int64_t number = 0; number < case_.input_count(); ++number) {
    const suite::Tensor& input = case_.tensors[number];
    if (case_.is_index(number) || input.has_contents()) {
      std::ranges::copy(given[number], static_cast<std::byte*>(tensors_[number].data));
    } else if (input.dtype == suite::Dtype::Bool) {
      auto* const bytes = static_cast<unsigned char*>(tensors_[number].data);
      for (int64_t i = 0; i < input.numel(); ++i) bytes[i] &= 1;
    }
  }

  box_arguments();
  call_ = {.arguments = arguments_.data(),
           .argument_count = arguments_.size(),
           .outs = tensors_.data() + case_.input_count(),
           .out_count = case_.outs().size(),
           .out_is_list = case_.spec->schema.out_is_list};
}

void Buffers::place(std::span<const suite::Tensor> tensors, size_t least_bytes, Region& region) {
  size_t bytes = 0;
  for (const suite::Tensor& tensor : tensors) bytes += room_for(tensor);
  bytes = std::max(bytes, least_bytes);
  // One line to align by, and one for peers that read past the end.
  region.storage.resize(bytes + 2 * kLineBytes);
  void* start = region.storage.data();
  size_t space = region.storage.size();
  region.bytes = {static_cast<unsigned char*>(std::align(kLineBytes, bytes, start, space)), bytes};

  unsigned char* next = region.bytes.data();
  for (const suite::Tensor& tensor : tensors) {
    tensors_.push_back({
        .data = next + tensor.offset_bytes,
        .dtype = tensor.absent ? STRIDEWISE_NO_TENSOR : static_cast<int32_t>(tensor.dtype),
        .element_bytes = static_cast<size_t>(suite::element_bytes(tensor.dtype)),
        .rank = tensor.sizes.size(),
        .sizes = sizes_and_strides_.emplace_back(tensor.sizes).data(),
        .strides =
            sizes_and_strides_.emplace_back(suite::strides_of(tensor.sizes, tensor.order)).data(),
        .dim_order = tensor.order.data(),
        .dim_order_count = tensor.order.size(),
        .capacity = static_cast<int64_t>(tensor.capacity()),
        .dynamic = tensor.dynamic,
    });
    next += room_for(tensor);
  }
}

void Buffers::box_arguments() {
  static constexpr int64_t kNoInts[1] = {};
  names_.reserve(case_.arguments.size());
  for (size_t i = 0; i < case_.arguments.size(); ++i) {
    const suite::Argument& argument = case_.arguments[i];
    const suite::Parameter& parameter = case_.spec->schema.parameters[i];
    const bool has_tensors = argument.kind == suite::Argument::Kind::Tensors;
    arguments_.push_back({
        .kind = kind_of(argument, parameter.role),
        .name = names_.emplace_back(parameter.name).c_str(),
        .integer = argument.integer,
        .real = argument.real,
        .count = has_tensors ? static_cast<size_t>(argument.integer)
                             : argument.ints.size() + argument.reals.size(),
        .ints = argument.ints.empty() ? kNoInts : argument.ints.data(),
        .tensors = tensors_.data() + case_.tensors_before(i),
        .reals = argument.reals.empty() ? &argument.real : argument.reals.data(),
        .text = argument.text.c_str(),
    });
  }
}

}  // namespace stridewise::bench
