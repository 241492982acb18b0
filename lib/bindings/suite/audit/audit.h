// Checks the parts of the library's interface that no kernel uses, on the tensors of a case.
//
// The variant `interface` runs these beside the kernel. Each throws if the library breaks its
// contract, which the suite reports as a crash, with a case that it can shrink and replay.
#pragma once

#include <stridewise/target.h>
#include <stridewise/tensor.h>

#include <stdexcept>
#include <string>
#include <vector>

namespace stridewise::adapter {

/// A tensor of a case, malformed or not, in the library's types.
struct Description {
  TensorImpl make() const { return {type, sizes, data, dim_order, dynamism}; }

  ScalarType type = ScalarType::Byte;
  std::vector<SizesType> sizes;
  std::vector<DimOrderType> dim_order;
  /// As the suite works them out, so that the library is not checked against itself.
  IntArrayRef strides;
  void* data = nullptr;
  TensorShapeDynamism dynamism = TensorShapeDynamism::STATIC;
};

inline void require(bool holds, const char* claim) {
  if (!holds) throw std::logic_error(std::string("it does not hold that ") + claim);
}

/// The functions of dim_order.h.
void audit_dim_order(const Description& given);

/// Every way to make a tensor, and `resize_tensor`.
void audit_construction(const Description& given);

void audit_accessors(const Description& given);

/// A refusal's message opens with the name of an argument, and any value that it quotes is true.
void audit_message(const StridewiseCall& call, const char* message);

/// Where a refusal's message bounds a number, a rank or a length, the one that it quotes is
/// outside.
void audit_bound(const char* message);

/// What the text of a case cannot say, such as that two operands are one tensor.
void audit_beyond_cases();

}  // namespace stridewise::adapter
