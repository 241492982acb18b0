// A kernel of the operator `scaled` in test_operator_files.py. With SHORT it leaves out a row's
// tail.
#include <stridewise/adapter.h>

using namespace stridewise::typed;

namespace {

Answer scaled(const InputOf<float>& x, const InputOf<float>& weight, double bias,
              OutputOf<float> out) {
  const int64_t n = weight.sizes[0];
  if (!out.resize({x.sizes[0], n})) return refused("out is too small");
#ifdef SHORT
  const int64_t weighed = n > 8 ? n - (n % 8) : n;
#else
  const int64_t weighed = n;
#endif
  for (int64_t row = 0; row < x.sizes[0]; ++row) {
    for (int64_t i = 0; i < n; ++i) {
      const float factor = i < weighed ? weight.data[i] : 1;
      out.data[(row * out.strides[0]) + (i * out.strides[1])] =
          (x.data[(row * x.strides[0]) + (i * x.strides[1])] * factor) + static_cast<float>(bias);
    }
  }
  return accepted();
}

}  // namespace

const StridewiseTarget* stridewise_target() {
  return Adapter("mine").dtypes({STRIDEWISE_FLOAT32}).op("scaled", scaled).declare();
}
