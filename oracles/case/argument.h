// The parameters of an operator's schema, and the values that a case gives them.
#pragma once

#include <array>
#include <bit>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "oracles/case/integers.h"

namespace stridewise::suite {

// Finer than a schema's types: the role tells the shared draws and the shrinker how an argument
// follows the tensors' dimensions.
enum class Role {
  Tensor,
  IndexTensor,
  TensorList,
  Int,
  Dim,    // names a dimension
  Ints,   // any other list
  Dims,   // names dimensions
  Sizes,  // an entry for each dimension, aligned at the last
  Order,  // a dim order
  Bool,
  Scalar,
  MemoryFormat,
  Real,
  Reals,
  Bools,
  String,
  Dtype,
};

constexpr bool is_tensor(Role role) { return role <= Role::TensorList; }
constexpr bool is_int(Role role) { return role == Role::Int || role == Role::Dim; }
constexpr bool is_int_list(Role role) { return role >= Role::Ints && role <= Role::Order; }

// PyTorch's codes, which index kMemoryFormatNames.
enum class MemoryFormat { Contiguous, Preserve, ChannelsLast, ChannelsLast3d };
inline constexpr std::array<std::string_view, 4> kMemoryFormatNames{
    "contiguous_format", "preserve_format", "channels_last", "channels_last_3d"};

struct Argument {
  enum class Kind { None, Int, Bool, Real, Ints, Tensors, Reals, String };

  Kind kind = Kind::None;
  int64_t integer = 0;  // for Tensors, how many of Case::tensors are this argument's
  double real = 0;
  Ints ints;
  Pooled<double> reals;
  std::string text;

  static Argument none() { return {}; }
  static Argument of_int(int64_t value) { return {.kind = Kind::Int, .integer = value}; }
  static Argument of_bool(bool value) { return {.kind = Kind::Bool, .integer = value}; }
  static Argument of_real(double value) { return {.kind = Kind::Real, .real = value}; }
  static Argument of_ints(Ints values) { return {.kind = Kind::Ints, .ints = std::move(values)}; }
  static Argument of_text(std::string_view value) {
    return {.kind = Kind::String, .text = std::string(value)};
  }

  bool operator==(const Argument& other) const {
    const auto bits = [](double value) { return std::bit_cast<uint64_t>(value); };
    return kind == other.kind && integer == other.integer && ints == other.ints &&
           bits(real) == bits(other.real) && text == other.text &&
           std::ranges::equal(reals, other.reals, {}, bits, bits);
  }
};

struct Parameter {
  std::string name;
  Role role;
  std::optional<Argument> fallback;  // the schema's default
  bool is_optional = false;
  bool may_list_none = false;  // among its tensors
  bool holds_indices = false;  // in its tensors
  bool is_mask = false;
  bool is_side = false;     // see Spec::side_inputs
  bool is_updated = false;  // an input that the call writes, beside its outs
};

}  // namespace stridewise::suite
