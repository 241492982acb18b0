// Plain questions about a case, which its features are made of.
#pragma once

#include "oracles/spec/expectation.h"

namespace stridewise::suite {

// The first integer that int16 cannot hold. Real models have sizes beyond it.
constexpr int64_t kHuge = 1 << 15;

// No ordinary call has an argument or an element count that overflows int32 when it is doubled.
constexpr int64_t kExtreme = 1 << 30;

constexpr bool is_huge(int64_t value) { return magnitude(value) >= kHuge; }

template <class Predicate>
bool any_tensor(const Case& call, Predicate predicate) {
  return std::ranges::any_of(call.tensors, predicate);
}

// The position of the tensor whose dtype counts as the call's: the first that is no mask.
inline int64_t lead_of(const Case& call) { return call.is_mask(0) ? 1 : 0; }
inline Dtype dtype_of(const Case& call) { return call.tensors[lead_of(call)].dtype; }

// The dtype that the spec fixes for a tensor, if it is an out and has one.
inline std::optional<Dtype> fixed_dtype(const Case& call, int64_t number) {
  const int64_t out = number - call.input_count();
  if (out >= 0 && call.spec->out_dtype != nullptr) return call.spec->out_dtype(dtype_of(call));
  const auto& dtypes = call.spec->fixed_dtypes;
  return out >= 0 && out < std::ssize(dtypes) ? dtypes[out] : std::nullopt;
}

// Indices, masks and side inputs are not data, nor are outs of truths and indices.
inline bool is_data(const Case& call, int64_t number) {
  return !call.steers(number) && fixed_dtype(call, number) != call.tensors[number].dtype;
}

// Whether a tensor is data of another dtype than the call's, or an out of truths that is not bool.
inline bool is_of_other_dtype(const Case& call, int64_t number) {
  const Dtype dtype = call.tensors[number].dtype;
  if (!call.spec->fixed_dtypes.empty() || call.spec->out_dtype != nullptr) {
    if (const auto fixed = fixed_dtype(call, number)) return dtype != fixed;
  }
  return dtype != dtype_of(call) && is_data(call, number);
}

// Whether any input or out that is data satisfies `predicate`.
template <class Predicate>
bool any_data_tensor(const Case& call, Predicate predicate) {
  for (int64_t number = 0; number < std::ssize(call.tensors); ++number) {
    if (predicate(call.tensors[number]) && is_data(call, number)) return true;
  }
  return false;
}

template <class Predicate>
bool any_integer(const Case& call, Predicate predicate) {
  bool found = false;
  for_each_integer(call, [&](int64_t value, const Parameter& parameter) {
    found = found || predicate(value, parameter);
  });
  return found;
}

inline bool has_huge_argument(const Case& call) {
  return any_integer(call, [](int64_t value, const Parameter&) { return is_huge(value); });
}

inline bool has_huge_size(const Tensor& tensor) {
  return std::ranges::any_of(tensor.sizes, is_huge);
}

// How long a loop over some tensor's or result's dimensions may run, even if it is empty.
inline Wide volume_of(const Case& call, const Expectation& expectation) {
  Wide most = 1;
  const auto take = [&](const auto& sizes) {
    Wide volume = 1;
    for (const Wide size : sizes) volume = times(volume, std::max<Wide>(size, 1));
    most = std::max(most, volume);
  };
  for (const Tensor& input : call.inputs()) take(input.sizes);
  for (const Result& result : expectation.results) take(result.sizes);
  return most;
}

inline bool has_mixed_dtypes(const Case& call) {
  return any_tensor(call, [&](const Tensor& tensor) {
    return is_of_other_dtype(call, &tensor - call.tensors.data());
  });
}

// Whether the tensors are neither all contiguous nor all channels-last, nor all in one dim order.
inline bool has_mixed_orders(const Case& call) {
  const auto all = [&](auto predicate) {
    return std::ranges::all_of(call.tensors, predicate, &Tensor::order);
  };
  return !all(is_contiguous) && !all(is_channels_last) &&
         !all([&](const Ints& order) { return order == call.tensors[0].order; });
}

inline bool has_alias(const Case& call) {
  return any_tensor(call, [](const Tensor& tensor) { return tensor.alias.has_value(); });
}

inline bool has_placed_out(const Case& call) {
  return std::ranges::any_of(call.outs(), [](const Tensor& out) { return out.alias.has_value(); });
}

inline bool has_shared_inputs(const Case& call) {
  return std::ranges::any_of(call.inputs(),
                             [](const Tensor& input) { return input.alias.has_value(); });
}

inline bool has_view(const Case& call) {
  return std::ranges::any_of(call.tensors, &Tensor::is_view);
}

// Whether some data does not start at a multiple of its element size.
inline bool is_misaligned(const Case& call) {
  return any_tensor(call,
                    [](const Tensor& tensor) {
                      const int64_t offset =
                          tensor.alias ? tensor.alias->offset_bytes : tensor.offset_bytes;
                      return offset % element_bytes(tensor.dtype) != 0;
                    }) ||
         any_tensor(call, [&](const Tensor& tensor) {
           return tensor.alias && element_bytes(call.tensors[tensor.alias->tensor].dtype) <
                                      element_bytes(tensor.dtype);
         });
}

}  // namespace stridewise::suite
