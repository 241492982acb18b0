// Includes both public headers, and exits 0 if the library transposes a matrix.
#include <stridewise/stridewise.h>
#include <stridewise/target.h>

#include <array>

int main() {
  using namespace stridewise;
  std::array<float, 6> in_data{0, 1, 2, 3, 4, 5};
  std::array<float, 6> out_data{};
  ManagedTensor in(in_data.data(), {2, 3}, ScalarType::Float);
  ManagedTensor result(out_data.data(), {3, 2}, ScalarType::Float);
  Tensor out = result.get_tensor();
  KernelRuntimeContext ctx;
  permute_copy_out(ctx, in.get_tensor(), {1, 0}, out);
  return out_data == std::array<float, 6>{0, 3, 1, 4, 2, 5} ? 0 : 1;
}
