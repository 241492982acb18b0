// The elementwise kernels. They keep the rules at the top of operators.h.
//
// Tensors broadcast, and operands are promoted to a common dtype, as in PyTorch. Integers wrap.
// Floats of 16 bits are worked on as Float, and rounded once. There is no arithmetic on the Float8
// types and ComplexHalf. Unless a kernel says otherwise, `out` has any dtype to which the result's
// can be cast if there are several tensors, and the result's own if there is one.
#pragma once

#include <stridewise/context.h>
#include <stridewise/scalar.h>
#include <stridewise/tensor.h>

#include <optional>
#include <string_view>

namespace stridewise {

// Arithmetic. `alpha` is a double only for a floating or complex result, and a bool only for a bool
// one. No bool is subtracted or negated.

/// `self + alpha * other`.
Tensor& add_out(KernelRuntimeContext& ctx, const Tensor& self, const Tensor& other,
                const Scalar& alpha, Tensor& out);
Tensor& add_scalar_out(KernelRuntimeContext& ctx, const Tensor& self, const Scalar& other,
                       const Scalar& alpha, Tensor& out);

/// `self - alpha * other`.
Tensor& sub_out(KernelRuntimeContext& ctx, const Tensor& self, const Tensor& other,
                const Scalar& alpha, Tensor& out);
Tensor& sub_scalar_out(KernelRuntimeContext& ctx, const Tensor& self, const Scalar& other,
                       const Scalar& alpha, Tensor& out);

/// `other - alpha * self`.
Tensor& rsub_scalar_out(KernelRuntimeContext& ctx, const Tensor& self, const Scalar& other,
                        const Scalar& alpha, Tensor& out);

Tensor& mul_out(KernelRuntimeContext& ctx, const Tensor& self, const Tensor& other, Tensor& out);
Tensor& mul_scalar_out(KernelRuntimeContext& ctx, const Tensor& self, const Scalar& other,
                       Tensor& out);

/// The quotient of integers is Float.
Tensor& div_out(KernelRuntimeContext& ctx, const Tensor& self, const Tensor& other, Tensor& out);
Tensor& div_scalar_out(KernelRuntimeContext& ctx, const Tensor& self, const Scalar& other,
                       Tensor& out);

/// With "trunc" or "floor" it is a whole number of the common dtype, and an integer `other` must
/// hold no 0.
Tensor& div_out_mode(KernelRuntimeContext& ctx, const Tensor& self, const Tensor& other,
                     std::optional<std::string_view> rounding_mode, Tensor& out);
Tensor& div_scalar_mode_out(KernelRuntimeContext& ctx, const Tensor& self, const Scalar& other,
                            std::optional<std::string_view> rounding_mode, Tensor& out);

/// `out` has any dtype to which the result's can be cast. For an integer result, `exponent` is not
/// negative and is within that dtype's range. Complex numbers are not supported, except squared.
// NOLINTNEXTLINE(*-naming): ExecuTorch's name.
Tensor& pow_Tensor_Scalar_out(KernelRuntimeContext& ctx, const Tensor& self, const Scalar& exponent,
                              Tensor& out);

Tensor& neg_out(KernelRuntimeContext& ctx, const Tensor& self, Tensor& out);

/// Complex numbers are not supported.
Tensor& abs_out(KernelRuntimeContext& ctx, const Tensor& self, Tensor& out);

// Extremes, of real numbers. A NaN in any operand gives NaN.

Tensor& minimum_out(KernelRuntimeContext& ctx, const Tensor& self, const Tensor& other,
                    Tensor& out);
Tensor& maximum_out(KernelRuntimeContext& ctx, const Tensor& self, const Tensor& other,
                    Tensor& out);

/// At least one bound is given. If they cross, `max` wins. A Scalar beyond an integer dtype's range
/// is refused, unless it leaves every element as it is.
Tensor& clamp_out(KernelRuntimeContext& ctx, const Tensor& self, const std::optional<Scalar>& min,
                  const std::optional<Scalar>& max, Tensor& out);
Tensor& clamp_tensor_out(KernelRuntimeContext& ctx, const Tensor& self,
                         const std::optional<Tensor>& min, const std::optional<Tensor>& max,
                         Tensor& out);

// Comparisons, in the common dtype. `out` has any dtype. Only `eq` and `ne` take complex numbers.

Tensor& eq_tensor_out(KernelRuntimeContext& ctx, const Tensor& self, const Tensor& other,
                      Tensor& out);
Tensor& eq_scalar_out(KernelRuntimeContext& ctx, const Tensor& self, const Scalar& other,
                      Tensor& out);
Tensor& ne_tensor_out(KernelRuntimeContext& ctx, const Tensor& self, const Tensor& other,
                      Tensor& out);
Tensor& ne_scalar_out(KernelRuntimeContext& ctx, const Tensor& self, const Scalar& other,
                      Tensor& out);
Tensor& lt_tensor_out(KernelRuntimeContext& ctx, const Tensor& self, const Tensor& other,
                      Tensor& out);
Tensor& lt_scalar_out(KernelRuntimeContext& ctx, const Tensor& self, const Scalar& other,
                      Tensor& out);
Tensor& le_tensor_out(KernelRuntimeContext& ctx, const Tensor& self, const Tensor& other,
                      Tensor& out);
Tensor& le_scalar_out(KernelRuntimeContext& ctx, const Tensor& self, const Scalar& other,
                      Tensor& out);
Tensor& gt_tensor_out(KernelRuntimeContext& ctx, const Tensor& self, const Tensor& other,
                      Tensor& out);
Tensor& gt_scalar_out(KernelRuntimeContext& ctx, const Tensor& self, const Scalar& other,
                      Tensor& out);
Tensor& ge_tensor_out(KernelRuntimeContext& ctx, const Tensor& self, const Tensor& other,
                      Tensor& out);
Tensor& ge_scalar_out(KernelRuntimeContext& ctx, const Tensor& self, const Scalar& other,
                      Tensor& out);

// Logic, in which any number but 0 is true. `out` has any dtype.

Tensor& logical_and_out(KernelRuntimeContext& ctx, const Tensor& self, const Tensor& other,
                        Tensor& out);
Tensor& logical_or_out(KernelRuntimeContext& ctx, const Tensor& self, const Tensor& other,
                       Tensor& out);
Tensor& logical_xor_out(KernelRuntimeContext& ctx, const Tensor& self, const Tensor& other,
                        Tensor& out);
Tensor& logical_not_out(KernelRuntimeContext& ctx, const Tensor& self, Tensor& out);

// The bits of integers and bools. `out` has any dtype to which the result's can be cast, except
// for `bitwise_not_out`. A shift that is negative or past the width leaves 0, or -1 of a negative
// number that goes right.

// NOLINTBEGIN(*-naming): ExecuTorch's names.
Tensor& bitwise_and_Tensor_out(KernelRuntimeContext& ctx, const Tensor& self, const Tensor& other,
                               Tensor& out);
Tensor& bitwise_and_Scalar_out(KernelRuntimeContext& ctx, const Tensor& self, const Scalar& other,
                               Tensor& out);
Tensor& bitwise_or_Tensor_out(KernelRuntimeContext& ctx, const Tensor& self, const Tensor& other,
                              Tensor& out);
Tensor& bitwise_or_Scalar_out(KernelRuntimeContext& ctx, const Tensor& self, const Scalar& other,
                              Tensor& out);
Tensor& bitwise_xor_Tensor_out(KernelRuntimeContext& ctx, const Tensor& self, const Tensor& other,
                               Tensor& out);
Tensor& bitwise_xor_Scalar_out(KernelRuntimeContext& ctx, const Tensor& self, const Scalar& other,
                               Tensor& out);
Tensor& bitwise_left_shift_Tensor_out(KernelRuntimeContext& ctx, const Tensor& self,
                                      const Tensor& other, Tensor& out);
Tensor& bitwise_left_shift_Tensor_Scalar_out(KernelRuntimeContext& ctx, const Tensor& self,
                                             const Scalar& other, Tensor& out);
Tensor& bitwise_right_shift_Tensor_out(KernelRuntimeContext& ctx, const Tensor& self,
                                       const Tensor& other, Tensor& out);
Tensor& bitwise_right_shift_Tensor_Scalar_out(KernelRuntimeContext& ctx, const Tensor& self,
                                              const Scalar& other, Tensor& out);
// NOLINTEND(*-naming)
Tensor& bitwise_not_out(KernelRuntimeContext& ctx, const Tensor& self, Tensor& out);

// Selection, in any dtype. `out` has the result's.

/// `self` where `condition`, which is Bool or Byte, is true, and otherwise `other`.
Tensor& where_out(KernelRuntimeContext& ctx, const Tensor& condition, const Tensor& self,
                  const Tensor& other, Tensor& out);

/// `value` where the Bool `mask` is true, and otherwise `self`. An integer dtype must hold `value`.
Tensor& masked_fill_scalar_out(KernelRuntimeContext& ctx, const Tensor& self, const Tensor& mask,
                               const Scalar& value, Tensor& out);

}  // namespace stridewise
