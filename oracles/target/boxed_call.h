// A case in the form of the C interface.
#pragma once

#include <stridewise/target.h>

#include "oracles/target/case_memory.h"

namespace stridewise::suite {

// It keeps its storage from case to case.
class BoxedCall {
 public:
  // The result points into this object and into `memory`, in which `call` must be placed.
  StridewiseCall& box(const Case& call, const CaseMemory& memory, size_t variant);

  // While sealed, ASan reports an access just outside any tensor's sizes, strides or dim order.
  void set_sealed(bool sealed);

  // A tensor's metadata as the target left it. These read the storage that was handed over, so a
  // target that spoils the structs themselves cannot lead the judge astray.
  std::span<const int64_t> sizes(int64_t tensor) const;
  std::span<const int64_t> strides(int64_t tensor) const;

  bool metadata_changed(int64_t tensor) const;

 private:
  void add_fence();
  void add_metadata(const Tensor& tensor);

  const Case* case_ = nullptr;
  StridewiseCall call_{};
  std::vector<StridewiseArgument> arguments_;
  std::vector<StridewiseTensor> tensors_;
  Ints metadata_;  // the sizes, strides and dim order of each tensor in turn, between fences
  Ints original_metadata_;
  Ints fences_;  // where each starts in metadata_
  Ints starts_;  // in metadata_, of each tensor and of the end
};

}  // namespace stridewise::suite
