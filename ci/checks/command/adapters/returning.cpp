#include <stridewise/adapter.h>

#include "arrays.h"

using namespace stridewise::typed;

static Returned flip_op(InputOf<float> self, Ints dims) {
  const Array result = flip({self.data, self.sizes, self.strides}, dims);
  return {result.values.data(), result.sizes};
}

const StridewiseTarget* stridewise_target() {
  return Adapter("arrays")
      .promises(STRIDEWISE_VALID_CALLS_ONLY | STRIDEWISE_TAKES_STRIDES)
      .dtypes({STRIDEWISE_FLOAT32})
      .op("flip", flip_op)
      .declare();
}
