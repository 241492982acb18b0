// Reads one tensor of a case, with its attributes.
#pragma once

#include "oracles/case/scanner.h"
#include "oracles/case/tensor.h"

namespace stridewise::suite {

enum class TensorUse { Data, Index, Out };

struct ScannedTensor {
  // An :at attribute, whose base may come later in the line.
  struct Place {
    size_t column;
    std::string_view base;
    int64_t offset_bytes;
  };

  Tensor tensor;
  std::optional<Place> at;
};

// Throws SyntaxError.
ScannedTensor scan_tensor(Scanner& scanner, TensorUse use);

}  // namespace stridewise::suite
