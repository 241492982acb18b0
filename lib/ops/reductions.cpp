// The operators that make one element of each row.
#include "convert/convert.h"
#include "convert/promotion.h"
#include "ops/kernel.h"
#include "rows/rows.h"

namespace stridewise {
namespace {

// Checks `self`, and gives a bit for each of its dimensions that is reduced.
std::optional<uint32_t> check_reduced(KernelRuntimeContext& ctx, const Tensor& self,
                                      OptionalIntArrayRef dim, bool empty_means_all = true) {
  if (!check_input(ctx, "self", self)) return std::nullopt;
  if (!dim || (dim->empty() && empty_means_all)) return kAllDims;
  const auto dims = wrap_dims(ctx, "dim", *dim, rank_or_one(self));
  return dims ? std::optional(dims->mask) : std::nullopt;
}

Tensor& reduce_rows(KernelRuntimeContext& ctx, const Reduction& reduction, const Tensor& self,
                    uint32_t dims, bool keepdim, ScalarType dtype, Tensor& out) {
  const bool is_real = category(reduction.terms) != Category::Complex;
  if (!is_real || !has_arithmetic(reduction.terms)) {
    refuse_unsupported(ctx, "self", reduction.terms);
    return out;
  }
  Shape sizes;
  for (size_t dim = 0; dim < self.rank(); ++dim) {
    const bool is_reduced = (dims >> dim & 1U) != 0;
    if (!is_reduced || keepdim) sizes.push_back(is_reduced ? 1 : self.size(dim));
  }
  if (!prepare_out(ctx, out, sizes, dtype, {self}) || out.numel() == 0) return out;
  if (self.numel() == 0) {
    fill_with(ctx, out, reduction.takes_mean ? __builtin_nan("") : 0.0);
    return out;
  }
  Operand results(out);
  for (size_t dim = 0; dim < self.rank() && !keepdim; ++dim) {
    if ((dims >> dim & 1U) != 0) results.view.insert(dim, 1);
  }
  reduce(ctx, reduction, Operand(self), dims, results);
  return out;
}

Tensor& add_up(KernelRuntimeContext& ctx, const Tensor& self, OptionalIntArrayRef dim, bool keepdim,
               std::optional<ScalarType> dtype, bool takes_mean, Tensor& out) {
  const auto dims = check_reduced(ctx, self, dim);
  if (!dims) return out;
  if (dtype && element_size(*dtype) == 0) {
    refuse_unsupported(ctx, "dtype", *dtype);
    return out;
  }
  if (takes_mean && category(dtype.value_or(self.scalar_type())) < Category::Floating) {
    if (dtype)
      return refuse(ctx, out, {"dtype", Rule::Named}, {" = ", *dtype, " must be floating"});
    refuse_dtype(ctx, "self", self, "a floating dtype, unless dtype is one");
    return out;
  }
  // Bools are counted.
  const ScalarType own =
      self.scalar_type() == ScalarType::Bool ? ScalarType::Long : self.scalar_type();
  if (!dtype && !check_castable(ctx, own, out)) return out;
  const ScalarType terms = dtype.value_or(out.scalar_type());
  return reduce_rows(ctx, {Fold::Sum, terms, takes_mean}, self, *dims, keepdim, terms, out);
}

Tensor& find_any(KernelRuntimeContext& ctx, const Tensor& self, uint32_t dims, bool keepdim,
                 Tensor& out) {
  const ScalarType dtype =
      out.scalar_type() == ScalarType::Byte ? ScalarType::Byte : ScalarType::Bool;
  return reduce_rows(ctx, {Fold::Any, ScalarType::Bool}, self, dims, keepdim, dtype, out);
}

}  // namespace

Tensor& sum_dim_out(KernelRuntimeContext& ctx, const Tensor& self, OptionalIntArrayRef dim,
                    bool keepdim, std::optional<ScalarType> dtype, Tensor& out) {
  return add_up(ctx, self, dim, keepdim, dtype, false, out);
}

Tensor& mean_dim_out(KernelRuntimeContext& ctx, const Tensor& self, OptionalIntArrayRef dim,
                     bool keepdim, std::optional<ScalarType> dtype, Tensor& out) {
  return add_up(ctx, self, dim, keepdim, dtype, true, out);
}

Tensor& mean_dtype_out(KernelRuntimeContext& ctx, const Tensor& self,
                       std::optional<ScalarType> dtype, Tensor& out) {
  return add_up(ctx, self, std::nullopt, false, dtype, true, out);
}

Tensor& amax_out(KernelRuntimeContext& ctx, const Tensor& self, IntArrayRef dim, bool keepdim,
                 Tensor& out) {
  const auto dims = check_reduced(ctx, self, dim);
  if (!dims) return out;
  for (size_t each = 0; each < self.rank(); ++each) {
    if ((*dims >> each & 1U) == 0 || self.size(each) != 0) continue;
    return refuse(ctx, out, {"self", Rule::Sizes},
                  {" has sizes ", self.sizes(), ", but must have elements along dimension ", each});
  }
  const ScalarType dtype = self.scalar_type();
  if (category(dtype) == Category::Complex) {
    refuse_dtype(ctx, "self", self, "a real dtype");
    return out;
  }
  const Fold fold = dtype == ScalarType::Bool ? Fold::Any : Fold::Maximum;
  return reduce_rows(ctx, {fold, dtype}, self, *dims, keepdim, dtype, out);
}

Tensor& any_all_out(KernelRuntimeContext& ctx, const Tensor& self, Tensor& out) {
  return any_dims_out(ctx, self, std::nullopt, false, out);
}

Tensor& any_out(KernelRuntimeContext& ctx, const Tensor& self, int64_t dim, bool keepdim,
                Tensor& out) {
  if (!check_input(ctx, "self", self)) return out;
  const auto along = wrap_dim(ctx, "dim", dim, rank_or_one(self));
  return along ? find_any(ctx, self, 1U << *along, keepdim, out) : out;
}

Tensor& any_dims_out(KernelRuntimeContext& ctx, const Tensor& self, OptionalIntArrayRef dim,
                     bool keepdim, Tensor& out) {
  const auto dims = check_reduced(ctx, self, dim, false);
  return dims ? find_any(ctx, self, *dims, keepdim, out) : out;
}

}  // namespace stridewise
