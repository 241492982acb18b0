// The buffers of one case, which every target shares, and the boxed call over them.
#pragma once

#include <stridewise/target.h>

#include <span>
#include <string>
#include <vector>

#include "oracles/case/case.h"

namespace stridewise::bench {

class Buffers {
 public:
  /// Lays the inputs out one after another and fills them; likewise the outs, cleared. Each tensor
  /// starts on a cache line unless the case misaligns it.
  explicit Buffers(suite::Case call);
  Buffers(const Buffers&) = delete;
  Buffers& operator=(const Buffers&) = delete;

  /// Its `op` is left to each target, which has its own spelling.
  StridewiseCall& call() { return call_; }

  /// Each is at least `yardstick_bytes` long, so that memcpy can use them.
  std::span<const unsigned char> inputs() const { return inputs_.bytes; }
  std::span<unsigned char> outs() const { return outs_.bytes; }

 private:
  struct Region {
    std::vector<unsigned char> storage;
    std::span<unsigned char> bytes;
  };

  void place(std::span<const suite::Tensor> tensors, size_t least_bytes, Region& region);
  void box_arguments();

  suite::Case case_;
  Region inputs_;
  Region outs_;
  std::vector<std::string> names_;
  std::vector<suite::Ints> sizes_and_strides_;
  std::vector<StridewiseTensor> tensors_;
  std::vector<StridewiseArgument> arguments_;
  StridewiseCall call_{};
};

}  // namespace stridewise::bench
