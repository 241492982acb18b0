// Lays a call out as the stack of values that ExecuTorch's boxed kernels take.
#pragma once

#include <executorch/runtime/core/evalue.h>
#include <executorch/runtime/core/span.h>
#include <stridewise/target.h>

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace stridewise::executorch_target {

namespace et = ::executorch::runtime;
namespace aten = ::executorch::aten;

// Keeps its storage from call to call, so it allocates only for a call larger than any before.
class Stack {
 public:
  // Every argument, any outs, and the slot for the return value. Valid until the next call.
  et::Span<et::EValue*> box(const StridewiseCall& call);

  // Gives the outs of the call that was boxed the sizes and strides that the kernel left.
  void write_back(StridewiseCall& call) const;

 private:
  struct Operand {
    std::array<aten::SizesType, STRIDEWISE_MAX_RANK> sizes;
    std::array<aten::StridesType, STRIDEWISE_MAX_RANK> strides;
    std::array<aten::DimOrderType, STRIDEWISE_MAX_RANK> order;
    std::optional<aten::TensorImpl> impl;
  };

  void make_room(const StridewiseCall& call);
  et::EValue value_of(const StridewiseArgument& argument);
  aten::Tensor tensor_of(const StridewiseTensor& tensor);
  et::EValue list_of(std::span<const StridewiseTensor> tensors);
  et::EValue list_of(std::span<const int64_t> ints);
  et::EValue list_with_none(std::span<const StridewiseTensor> tensors);
  et::EValue flags_of(std::span<const int64_t> ints);
  et::EValue* keep(et::EValue value) { return &values_.emplace_back(std::move(value)); }

  // These point into one another, so none may grow past what make_room() reserved.
  std::vector<Operand> operands_;
  std::vector<int64_t> ints_;
  std::vector<aten::Tensor> tensors_;
  std::vector<std::optional<aten::Tensor>> optional_tensors_;
  std::vector<std::unique_ptr<bool[]>> flags_;
  std::vector<aten::ArrayRef<bool>> flag_lists_;
  std::vector<et::BoxedEvalueList<std::optional<aten::Tensor>>> lists_with_none_;
  std::vector<et::BoxedEvalueList<int64_t>> int_lists_;
  std::vector<aten::ArrayRef<double>> real_lists_;
  std::vector<aten::ArrayRef<char>> strings_;
  std::vector<et::BoxedEvalueList<aten::Tensor>> tensor_lists_;
  std::vector<et::EValue> values_;
  std::vector<et::EValue*> list_entries_;
  std::vector<et::EValue*> slots_;
};

// Whether the variant with outs has no `dtype`, and takes it from the out.
bool takes_dtype_from_out(std::string_view op);

}  // namespace stridewise::executorch_target
