// Runs a model with a dynamic batch at several sizes, with the library's kernels and without.
// Its input is [batch, 6, 8], for a batch of up to 9.
#include <executorch/extension/module/module.h>
#include <executorch/extension/tensor/tensor.h>
#include <executorch/runtime/kernel/kernel_runtime_context.h>
#include <stridewise/executorch.h>

#include <cmath>
#include <cstdio>

using executorch::extension::Module;
using executorch::runtime::Error;

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  Module stock(argv[1]);
  Module module(argv[1]);
  if (module.load_forward(nullptr, nullptr, nullptr, stridewise::executorch::kernels()) !=
      Error::Ok)
    return 1;

  for (const int batch : {2, 9, 3, 7}) {
    std::vector<float> data(static_cast<size_t>(batch) * 6 * 8);
    for (size_t i = 0; i < data.size(); ++i) data[i] = std::sin(static_cast<float>(i));
    const auto input = executorch::extension::from_blob(data.data(), {batch, 6, 8});
    const auto theirs = stock.forward(input);
    const auto ours = module.forward(input);
    if (!theirs.ok() || !ours.ok()) return 1;
    const auto& expected = theirs->front().toTensor();
    const auto& result = ours->front().toTensor();
    if (result.sizes() != expected.sizes() || result.size(0) != batch) return 1;
    for (ssize_t i = 0; i < result.numel(); ++i) {
      if (!(std::fabs(result.const_data_ptr<float>()[i] - expected.const_data_ptr<float>()[i]) <
            1e-5F))
        return 1;
    }
  }

  // The list is heeded: with a kernel in it that fails, so does the model.
  auto broken = stridewise::executorch::kernels();
  for (auto& kernel : broken)
    kernel.op_ = [](auto& context, auto /*stack*/) { context.fail(Error::Internal); };
  Module failing(argv[1]);
  float zeros[2 * 6 * 8] = {};
  if (failing.load_forward(nullptr, nullptr, nullptr, broken) != Error::Ok ||
      failing.forward(executorch::extension::from_blob(zeros, {2, 6, 8})).ok())
    return 1;
  std::puts("the application agrees with stock ExecuTorch at 4 sizes");
}
