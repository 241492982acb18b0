// Calls a kernel with boxed arguments, which it converts as the kernel's signature asks.
#pragma once

#include <stridewise/context.h>
#include <stridewise/memory_format.h>
#include <stridewise/scalar.h>
#include <stridewise/target.h>

#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>

#include "bindings/suite/tensors.h"

namespace stridewise::adapter {

/// One argument of a call, with its tensors converted.
struct Boxed {
  const StridewiseArgument& argument;
  TensorList tensors;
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

template <>
struct Unbox<MemoryFormat> : OfKind<STRIDEWISE_ARGUMENT_INT> {
  static MemoryFormat get(const Boxed& boxed) {
    // A code too wide for the enumeration must stay one that names no format.
    const int64_t code = boxed.argument.integer;
    // NOLINTNEXTLINE(*EnumCastOutOfRange): the kernel is to refuse such a code.
    return static_cast<MemoryFormat>(std::in_range<int8_t>(code) ? code : INT8_MAX);
  }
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

/// Calls `kernel(ctx, arguments..., out)`, whose out is a `Tensor&` or a `TensorList`; a kernel
/// whose first argument is a `Tensor&` works in place, and has no out. Returns false, without
/// calling, if the call does not fit that signature.
template <typename Returned, typename... Parameters>
[[gnu::always_inline]] inline bool call_unboxed(
    Returned (*kernel)(KernelRuntimeContext&, Parameters...), KernelRuntimeContext& ctx,
    const StridewiseCall& call, const Tensors& tensors) {
  constexpr bool kInPlace =
      std::is_same_v<std::tuple_element_t<0, std::tuple<Parameters...>>, Tensor&>;
  constexpr size_t kOuts = kInPlace ? 0 : 1;
  if (call.argument_count + kOuts != sizeof...(Parameters)) return false;
  if (!call.out_is_list && call.out_count != kOuts) return false;
  StridewiseArgument out{};
  out.kind = call.out_is_list ? STRIDEWISE_ARGUMENT_TENSORS : STRIDEWISE_ARGUMENT_TENSOR;
  const auto at = [&](size_t position) {
    return Boxed{position < call.argument_count ? call.arguments[position] : out,
                 tensors.argument(position)};
  };

  return [&]<size_t... Position>(std::index_sequence<Position...>) {
    if (!(Unbox<std::decay_t<Parameters>>::fits(at(Position).argument.kind) && ...)) return false;
    // The values get names here, because an out is passed by reference.
    [&](std::decay_t<Parameters>... values) {
      kernel(ctx, values...);
    }(Unbox<std::decay_t<Parameters>>::get(at(Position))...);
    return true;
  }(std::index_sequence_for<Parameters...>());
}

}  // namespace stridewise::adapter
