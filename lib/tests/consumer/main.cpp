// The manual's example.
#include <stridewise/stridewise.h>

#include <cstdio>

int main() {
  using namespace stridewise;
  float in_data[24] = {0, 1, 2, 3, 4, 5};
  float out_data[24];
  ManagedTensor in(in_data, {2, 3, 4}, ScalarType::Float);
  ManagedTensor result(out_data, {4, 2, 3}, ScalarType::Float);
  Tensor out = result.get_tensor();

  KernelRuntimeContext ctx;
  permute_copy_out(ctx, in.get_tensor(), {2, 0, 1}, out);
  if (ctx.failure_state() != Error::Ok) std::puts(ctx.failure_message());

  auto values = make_tensor_accessor<const float, 3>(out);
  return values.ok() && (*values)[1][0][1] == 5 ? 0 : 1;
}
