// Calls a kernel with ExecuTorch's stack of values, which it converts as the signature asks.
#pragma once

#include <executorch/runtime/core/span.h>
#include <stridewise/context.h>
#include <stridewise/scalar.h>

#include <string_view>
#include <tuple>

#include "bindings/executorch/frame.h"
#include "bindings/signature.h"

namespace stridewise::executorch {

/// The arguments, each out, and a slot for the return value.
using Stack = et::Span<et::EValue*>;

/// For each type of parameter: whether a value `fits` it, and how to `get` it.
template <typename T>
struct FromValue;

template <>
struct FromValue<Tensor> {
  static bool fits(const et::EValue& value) { return value.isTensor(); }
  static Tensor get(const et::EValue& value, Frame& frame) { return frame.add(value.toTensor()); }
};

template <>
struct FromValue<TensorList> {
  static bool fits(const et::EValue& value) { return value.isTensorList(); }
  static TensorList get(const et::EValue& value, Frame& frame) {
    return frame.add(value.toTensorList());
  }
};

template <>
struct FromValue<TensorOptList> {
  static bool fits(const et::EValue& value) { return value.isListOptionalTensor(); }
  static TensorOptList get(const et::EValue& value, Frame& frame) {
    return frame.add(value.toListOptionalTensor());
  }
};

template <>
struct FromValue<int64_t> {
  static bool fits(const et::EValue& value) { return value.isInt(); }
  static int64_t get(const et::EValue& value, Frame& /*frame*/) { return value.toInt(); }
};

template <bindings::Code T>
struct FromValue<T> : FromValue<int64_t> {
  static T get(const et::EValue& value, Frame& /*frame*/) {
    return bindings::from_code<T>(value.toInt());
  }
};

template <>
struct FromValue<bool> {
  static bool fits(const et::EValue& value) { return value.isBool(); }
  static bool get(const et::EValue& value, Frame& /*frame*/) { return value.toBool(); }
};

template <>
struct FromValue<double> {
  static bool fits(const et::EValue& value) { return value.isDouble(); }
  static double get(const et::EValue& value, Frame& /*frame*/) { return value.toDouble(); }
};

template <>
struct FromValue<Scalar> {
  static bool fits(const et::EValue& value) { return value.isScalar(); }
  static Scalar get(const et::EValue& value, Frame& /*frame*/) {
    if (value.isInt()) return value.toInt();
    return value.isBool() ? Scalar(value.toBool()) : Scalar(value.toDouble());
  }
};

template <>
struct FromValue<std::string_view> {
  static bool fits(const et::EValue& value) { return value.isString(); }
  static std::string_view get(const et::EValue& value, Frame& /*frame*/) {
    return value.toString();
  }
};

template <>
struct FromValue<IntArrayRef> {
  static bool fits(const et::EValue& value) { return value.isIntList(); }
  static IntArrayRef get(const et::EValue& value, Frame& /*frame*/) { return value.toIntList(); }
};

template <typename T>
struct FromValue<std::optional<T>> {
  static bool fits(const et::EValue& value) { return value.isNone() || FromValue<T>::fits(value); }
  static std::optional<T> get(const et::EValue& value, Frame& frame) {
    if (value.isNone()) return std::nullopt;
    return FromValue<T>::get(value, frame);
  }
};

template <>
struct FromValue<OptionalIntArrayRef> : FromValue<std::optional<IntArrayRef>> {};

/// Calls `kernel(ctx, arguments..., outs...)`. Returns false, without calling, if the stack does
/// not fit that signature.
template <typename Returned, typename... Parameters>
bool call_from_stack(Returned (*kernel)(KernelRuntimeContext&, Parameters...),
                     KernelRuntimeContext& ctx, Stack stack, Frame& frame) {
  constexpr size_t kCount = sizeof...(Parameters);
  if (stack.size() < kCount) return false;
  return [&]<size_t... Position>(std::index_sequence<Position...>) {
    if (!(FromValue<std::decay_t<Parameters>>::fits(*stack[Position]) && ...)) return false;
    // Braces keep the order, so that the frame ends with the outs.
    std::tuple<std::decay_t<Parameters>...> values{
        FromValue<std::decay_t<Parameters>>::get(*stack[Position], frame)...};
    kernel(ctx, std::get<Position>(values)...);
    // A program gives an out's own value as the return slot, and a kernel in place a new one.
    if (bindings::kOutCount<Parameters...> == 0 && stack.size() > kCount &&
        stack[kCount] != stack[0])
      *stack[kCount] = *stack[0];
    return true;
  }(std::index_sequence_for<Parameters...>());
}

}  // namespace stridewise::executorch
