#include "ops/checks/outs.h"

#include "convert/promotion.h"

namespace stridewise::internal {
namespace {

uintptr_t address(const Tensor& tensor) {
  return reinterpret_cast<uintptr_t>(tensor.const_data_ptr());
}

// Whether `point` is among the `bytes` from `start`, with no sum that could wrap.
bool within(uintptr_t point, uintptr_t start, size_t bytes) {
  return point >= start && point - start < bytes;
}

bool same_tensor(const Tensor& left, const Tensor& right) {
  return left.unsafeGetTensorImpl() == right.unsafeGetTensorImpl();
}

// For sizes that the out can take.
size_t result_bytes(const Tensor& out, IntArrayRef sizes) {
  return static_cast<size_t>(count_elements(sizes)) * out.element_size();
}

bool overlap(const Tensor& left, size_t left_bytes, const Tensor& right, size_t right_bytes) {
  return left_bytes != 0 && right_bytes != 0 &&
         (within(address(left), address(right), right_bytes) ||
          within(address(right), address(left), left_bytes));
}

bool has_sizes(const Tensor& tensor, IntArrayRef sizes) {
  if (tensor.rank() != sizes.size()) return false;
  for (size_t dim = 0; dim < sizes.size(); ++dim) {
    if (tensor.size(dim) != sizes[dim]) return false;
  }
  return true;
}

// Most outs already have their sizes, and are spared the work of a resize.
enum class Fit { Unfit, AsItIs, Resized };

Fit check_out(KernelRuntimeContext& ctx, const Name& name, const Tensor& out,
              const IntArrayRef& sizes, ScalarType dtype, const TensorList& inputs) {
  const auto unfit = [&](Rule rule, std::initializer_list<Piece> message) {
    refuse(ctx, {name, rule}, message);
    return Fit::Unfit;
  };
  if (!check_well_formed(ctx, name, out)) return Fit::Unfit;
  if (out.scalar_type() != dtype) {
    refuse(
        ctx,
        {name, Rule::Dtype, static_cast<int>(out.scalar_type()), exactly(static_cast<int>(dtype))},
        {" has dtype ", out.scalar_type(), ", but must have ", dtype});
    return Fit::Unfit;
  }
  const bool as_it_is = has_sizes(out, sizes);
  if (const Defect defect = as_it_is ? Defect{} : out.unsafeGetTensorImpl()->check_resize(sizes)) {
    return unfit(Rule::Resizable,
                 {" of sizes ", out.sizes(), " cannot take ", sizes, ": ", defect});
  }
  const size_t bytes = as_it_is ? out.nbytes() : result_bytes(out, sizes);
  if (bytes != 0 && address(out) == 0) {
    return unfit(Rule::HasData, {" is to have sizes ", sizes, ", so its data must not be null"});
  }
  for (const Tensor& input : inputs) {
    // Resizing an out that is also an input would change the input, even if one is empty.
    if (same_tensor(out, input) || overlap(out, bytes, input, input.nbytes())) {
      return unfit(Rule::NoOverlap, {" must not overlap the input of sizes ", input.sizes()});
    }
  }
  return as_it_is ? Fit::AsItIs : Fit::Resized;
}

bool same_layout(IntArrayRef sizes, ArrayRef<DimOrderType> actual, const Dims& wanted) {
  const DimOrderType* next = wanted.begin();
  for (const DimOrderType dim : actual) {
    if (sizes[dim] == 1) continue;
    while (sizes[*next] == 1) ++next;
    if (*next++ != dim) return false;
  }
  return true;
}

// Outs cut from one arena come in address order, and then one pass shows that they are apart.
bool apart_in_address_order(TensorList outs, ShapeOfOut shape_of) {
  for (size_t i = 1; i < outs.size(); ++i) {
    const uintptr_t previous = address(outs[i - 1]);
    if (address(outs[i]) <= previous) return false;
    if (within(address(outs[i]), previous, result_bytes(outs[i - 1], shape_of(i - 1))))
      return false;
  }
  return true;
}

// Of two ranges that overlap, one starts within the other.
bool check_apart(KernelRuntimeContext& ctx, TensorList outs, ShapeOfOut shape_of) {
  if (apart_in_address_order(outs, shape_of)) return true;
  for (size_t i = 0; i < outs.size(); ++i) {
    const size_t bytes = result_bytes(outs[i], shape_of(i));
    const uintptr_t start = address(outs[i]);
    for (size_t j = 0; j < outs.size() && bytes != 0; ++j) {
      if (j == i || !within(address(outs[j]), start, bytes)) continue;
      if (same_tensor(outs[i], outs[j]) || count_elements(shape_of(j)) != 0) {
        return refuse(ctx, {{"out", j}, Rule::NoOverlap}, {" must not overlap ", Name("out", i)});
      }
    }
  }
  return true;
}

}  // namespace

bool check_castable(KernelRuntimeContext& ctx, ScalarType result, const Tensor& out) {
  if (!check_well_formed(ctx, "out", out)) return false;
  return can_cast(result, out.scalar_type()) ||
         refuse(ctx, {"out", Rule::Dtype, static_cast<int>(out.scalar_type())},
                {" has dtype ", out.scalar_type(), ", to which the result's dtype ", result,
                 " cannot be cast"});
}

bool prepare_out(KernelRuntimeContext& ctx, const Tensor& out, IntArrayRef sizes, ScalarType dtype,
                 const TensorList& inputs) {
  const Fit fit = check_out(ctx, "out", out, sizes, dtype, inputs);
  if (fit == Fit::Resized) out.unsafeGetTensorImpl()->resize_nocheck(sizes);
  return fit != Fit::Unfit;
}

bool prepare_out_in_order(KernelRuntimeContext& ctx, const Tensor& out, IntArrayRef sizes,
                          ScalarType dtype, const TensorList& inputs, const Dims& dim_order) {
  precondition(dim_order.count == sizes.size());
  if (check_out(ctx, "out", out, sizes, dtype, inputs) == Fit::Unfit) return false;
  if (!same_layout(sizes, out.dim_order(), dim_order)) {
    return refuse(ctx, {"out", Rule::Layout},
                  {" has dim order ", out.dim_order(), ", but must be laid out as ",
                   ArrayRef(dim_order.entries, dim_order.count), " at sizes ", sizes});
  }
  out.unsafeGetTensorImpl()->resize_nocheck(sizes);
  return true;
}

bool check_apart_from_self(KernelRuntimeContext& ctx, const Name& name, const Tensor& input,
                           const Tensor& self) {
  return !overlap(input, input.nbytes(), self, self.nbytes()) ||
         refuse(ctx, {name, Rule::NoOverlap},
                {" must not overlap self, which is written in place"});
}

bool prepare_outs(KernelRuntimeContext& ctx, TensorList outs, int64_t count, ShapeOfOut shape_of,
                  ScalarType dtype, const TensorList& inputs) {
  if (static_cast<int64_t>(outs.size()) != count) {
    return refuse(ctx, {"out", Rule::Length, outs.size(), exactly(count)},
                  {" has ", outs.size(), " tensors, but must have ", count});
  }
  for (size_t i = 0; i < outs.size(); ++i) {
    if (check_out(ctx, {"out", i}, outs[i], shape_of(i), dtype, inputs) == Fit::Unfit) return false;
  }
  if (!check_apart(ctx, outs, shape_of)) return false;
  for (size_t i = 0; i < outs.size(); ++i) {
    outs[i].unsafeGetTensorImpl()->resize_nocheck(shape_of(i));
  }
  return true;
}

}  // namespace stridewise::internal
