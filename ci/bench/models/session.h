// One method of a model, loaded with some kernels and given inputs.
#pragma once

#include <executorch/extension/module/module.h>

#include <deque>
#include <string>
#include <vector>

namespace stridewise::bench {

namespace et = ::executorch::runtime;
namespace aten = ::executorch::aten;

struct Output {
  aten::ScalarType dtype;
  std::vector<int32_t> sizes;
  /// In the order of memory.
  std::vector<double> values;
};

/// Every session of one method has the same inputs, at the largest sizes that it takes. Floats are
/// normal, and integers and bools are 0 or 1, which suits tokens, masks and positions alike.
class Session {
 public:
  /// These throw if ExecuTorch reports an error. `kernels` are searched before the registered ones.
  Session(const std::string& path, const std::string& method, std::vector<et::Kernel> kernels);
  void run();

  /// The tensors among the outputs of the latest run.
  std::vector<Output> outputs() const;

 private:
  struct Input {
    std::vector<int32_t> sizes;
    std::vector<int32_t> strides;
    std::vector<uint8_t> dim_order;
    std::vector<std::byte> data;
    std::optional<aten::TensorImpl> impl;
  };

  void add_input(const et::TensorInfo& info);

  ::executorch::extension::Module module_;
  std::string method_;
  std::deque<Input> storage_;
  std::vector<et::EValue> inputs_;
  std::vector<et::EValue> outputs_;
};

}  // namespace stridewise::bench
