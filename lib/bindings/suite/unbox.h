// Calls a kernel with boxed arguments, which it converts as the kernel's signature asks.
#pragma once

#include <stridewise/context.h>
#include <stridewise/memory_format.h>
#include <stridewise/scalar.h>
#include <stridewise/target.h>

#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>

#include "bindings/signature.h"
#include "bindings/suite/tensors.h"

namespace stridewise::adapter {

/// One argument of a call, with its tensors converted.
struct Boxed {
  const StridewiseArgument& argument;
  TensorList tensors;
  TensorOptList optional_tensors;
};

/// For each type of parameter: whether an argument of some kind `fits` it, and how to `get` it.
template <typename T>
struct Unbox;

template <StridewiseArgumentKind Kind>
struct OfKind {
  static bool fits(StridewiseArgumentKind kind) { return kind == Kind; }
};

template <>
struct Unbox<Tensor> : OfKind<STRIDEWISE_ARGUMENT_TENSOR> {
  static Tensor get(const Boxed& boxed) { return boxed.tensors[0]; }
};

template <>
struct Unbox<TensorList> : OfKind<STRIDEWISE_ARGUMENT_TENSORS> {
  static TensorList get(const Boxed& boxed) { return boxed.tensors; }
};

template <>
struct Unbox<TensorOptList> : OfKind<STRIDEWISE_ARGUMENT_TENSORS> {
  static TensorOptList get(const Boxed& boxed) { return boxed.optional_tensors; }
};

template <>
struct Unbox<double> : OfKind<STRIDEWISE_ARGUMENT_DOUBLE> {
  static double get(const Boxed& boxed) { return boxed.argument.real; }
};

template <>
struct Unbox<std::string_view> : OfKind<STRIDEWISE_ARGUMENT_STRING> {
  static std::string_view get(const Boxed& boxed) { return boxed.argument.text; }
};

template <>
struct Unbox<int64_t> : OfKind<STRIDEWISE_ARGUMENT_INT> {
  static int64_t get(const Boxed& boxed) { return boxed.argument.integer; }
};

template <>
struct Unbox<bool> : OfKind<STRIDEWISE_ARGUMENT_BOOL> {
  static bool get(const Boxed& boxed) { return boxed.argument.integer != 0; }
};

template <>
struct Unbox<IntArrayRef> : OfKind<STRIDEWISE_ARGUMENT_INTS> {
  static IntArrayRef get(const Boxed& boxed) { return {boxed.argument.ints, boxed.argument.count}; }
};

template <bindings::Code T>
struct Unbox<T> : OfKind<STRIDEWISE_ARGUMENT_INT> {
  static T get(const Boxed& boxed) { return bindings::from_code<T>(boxed.argument.integer); }
};

template <>
struct Unbox<Scalar> {
  static bool fits(StridewiseArgumentKind kind) {
    return Unbox<int64_t>::fits(kind) || Unbox<bool>::fits(kind) ||
           kind == STRIDEWISE_ARGUMENT_DOUBLE;
  }
  static Scalar get(const Boxed& boxed) {
    if (Unbox<int64_t>::fits(boxed.argument.kind)) return Unbox<int64_t>::get(boxed);
    if (Unbox<bool>::fits(boxed.argument.kind)) return Unbox<bool>::get(boxed);
    return boxed.argument.real;
  }
};

template <typename T>
struct Unbox<std::optional<T>> {
  static bool fits(StridewiseArgumentKind kind) {
    return kind == STRIDEWISE_ARGUMENT_NONE || Unbox<T>::fits(kind);
  }
  static std::optional<T> get(const Boxed& boxed) {
    if (boxed.argument.kind == STRIDEWISE_ARGUMENT_NONE) return std::nullopt;
    return Unbox<T>::get(boxed);
  }
};

template <>
struct Unbox<OptionalIntArrayRef> : Unbox<std::optional<IntArrayRef>> {};

/// The arguments of a call and then its outs, as the parameters of one kernel take them.
class Positions {
 public:
  /// `parameters` counts the kernel's, of which the last `outs` are outs.
  Positions(const StridewiseCall& call, const Tensors& tensors, size_t parameters, size_t outs)
      : call_(call),
        tensors_(tensors),
        inputs_(parameters - outs),
        left_out_(call.argument_count > inputs_ ? find_dtype(call) : SIZE_MAX),
        outs_(outs) {}

  /// Whether the call has as many.
  bool fits() const {
    return call_.argument_count == inputs_ + (left_out_ != SIZE_MAX ? 1 : 0) &&
           (call_.out_is_list ? 1 : call_.out_count) == outs_;
  }

  Boxed operator[](size_t parameter) const {
    static constexpr StridewiseArgument kOut{.kind = STRIDEWISE_ARGUMENT_TENSOR};
    static constexpr StridewiseArgument kOuts{.kind = STRIDEWISE_ARGUMENT_TENSORS};
    if (parameter >= inputs_) {
      if (call_.out_is_list) return {kOuts, tensors_.outs(), {}};
      return {kOut, tensors_.outs().slice(parameter - inputs_, 1), {}};
    }
    const size_t position = parameter + (parameter >= left_out_ ? 1 : 0);
    return {call_.arguments[position], tensors_.argument(position),
            tensors_.optional_argument(position)};
  }

  /// A kernel that makes or converts a tensor takes the dtype from its out, and has no parameter
  /// for the schema's. This refuses a call in which the two disagree.
  bool check_dtype(KernelRuntimeContext& ctx) const {
    return left_out_ == SIZE_MAX || compare_dtypes(ctx);
  }

 private:
  static size_t find_dtype(const StridewiseCall& call);
  bool compare_dtypes(KernelRuntimeContext& ctx) const;

  const StridewiseCall& call_;
  const Tensors& tensors_;
  size_t inputs_;
  // The position of that `dtype`, or else SIZE_MAX.
  size_t left_out_;
  size_t outs_;
};

/// Calls `kernel(ctx, arguments..., outs...)`. Returns false, without calling, if the call does not
/// fit that signature.
template <typename Returned, typename... Parameters>
bool call_unboxed(Returned (*kernel)(KernelRuntimeContext&, Parameters...),
                  KernelRuntimeContext& ctx, const StridewiseCall& call, const Tensors& tensors) {
  const Positions at(call, tensors, sizeof...(Parameters), bindings::kOutCount<Parameters...>);
  if (!at.fits()) return false;
  return [&]<size_t... Position>(std::index_sequence<Position...>) {
    if (!(Unbox<std::decay_t<Parameters>>::fits(at[Position].argument.kind) && ...)) return false;
    if (!at.check_dtype(ctx)) return true;
    // The values get names here, because an out is passed by reference.
    [&](std::decay_t<Parameters>... values) {
      kernel(ctx, values...);
    }(Unbox<std::decay_t<Parameters>>::get(at[Position])...);
    return true;
  }(std::index_sequence_for<Parameters...>());
}

}  // namespace stridewise::adapter
