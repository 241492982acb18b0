#include "ops/checks/arguments.h"

#include "tensor/layout.h"

namespace stridewise::internal {
namespace {

int64_t saturating_product(int64_t left, int64_t right) {
  int64_t product = 0;
  return __builtin_mul_overflow(left, right, &product) ? INT64_MAX : product;
}

}  // namespace

bool refuse_input(KernelRuntimeContext& ctx, const Name& name, const Tensor& input) {
  return check_well_formed(ctx, name, input) &&
         refuse(ctx, {name, Rule::HasData},
                {" has sizes ", input.sizes(), ", so its data must not be null"});
}

bool check_inputs(KernelRuntimeContext& ctx, const char* name, TensorList inputs) {
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (!check_input(ctx, {name, i}, inputs[i])) return false;
  }
  return true;
}

bool check_rank(KernelRuntimeContext& ctx, const char* name, IntArrayRef list) {
  return list.size() <= kTensorDimensionLimit ||
         refuse(ctx, {name, Rule::Length, list.size(), at_most(kTensorDimensionLimit)},
                {" has ", list.size(), " entries, but the rank must be at most 16"});
}

bool check_not_negative(KernelRuntimeContext& ctx, const char* name, IntArrayRef list) {
  for (size_t i = 0; i < list.size(); ++i) {
    if (list[i] < 0) return refuse_value(ctx, {name, i}, list[i], at_least(0));
  }
  return true;
}

std::optional<Dims> wrap_dims(KernelRuntimeContext& ctx, const char* name, IntArrayRef dims,
                              size_t rank) {
  precondition(rank <= kTensorDimensionLimit);
  // Built in place and counted in registers: this is much of the time of a small call.
  std::optional<Dims> wrapped(std::in_place);
  uint32_t mask = 0;
  for (size_t i = 0; i < dims.size(); ++i) {
    const auto dim = wrap_dim(ctx, {name, i}, dims[i], rank);
    if (!dim || (mask >> *dim & 1U) != 0) {
      if (dim) {
        refuse(ctx, {name, Rule::DistinctDims, *dim},
               {" = ", dims, " must not name dimension ", *dim, " twice"});
      }
      wrapped.reset();
      return wrapped;
    }
    wrapped->entries[i] = static_cast<DimOrderType>(*dim);
    mask |= 1U << *dim;
  }
  wrapped->count = dims.size();
  wrapped->mask = mask;
  return wrapped;
}

std::optional<Dims> read_dim_order(KernelRuntimeContext& ctx, OptionalIntArrayRef dim_order,
                                   size_t rank) {
  if (!dim_order) {
    Dims contiguous;
    for (size_t dim = 0; dim < rank; ++dim)
      contiguous.entries[dim] = static_cast<DimOrderType>(dim);
    contiguous.count = rank;
    contiguous.mask = (1U << rank) - 1;
    return contiguous;
  }
  if (dim_order->size() != rank) {
    refuse(ctx, {"dim_order", Rule::Length, dim_order->size(), exactly(rank)},
           {" = ", *dim_order, " must have one entry for each of ", rank, " dimensions"});
    return std::nullopt;
  }
  if (!check_not_negative(ctx, "dim_order", *dim_order)) return std::nullopt;
  return wrap_dims(ctx, "dim_order", *dim_order, rank);
}

std::optional<int64_t> multiply_size(KernelRuntimeContext& ctx, const Name& name, int64_t size,
                                     int64_t factor) {
  const int64_t product = saturating_product(size, factor);
  if (product <= kMaxSize) return product;
  refuse(ctx, {name, Rule::Value, factor, at_most(kMaxSize / size)},
         {" = ", factor, " times the size ", size, " must be from 0 to ", kMaxSize});
  return std::nullopt;
}

int64_t count_elements(IntArrayRef sizes) {
  int64_t count = 1;
  for (const int64_t size : sizes) count = saturating_product(count, size);
  return count;
}

}  // namespace stridewise::internal
