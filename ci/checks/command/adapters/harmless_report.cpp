// t_copy of float32, with a harmless overflow in every call. When both sizes are over 1, it has the
// further bug that WRONG, OVERRUN or SECOND_REPORT asks for.
#include <stridewise/target.h>

#include <climits>
#include <cstring>

#ifndef OVERFLOWS
#define OVERFLOWS 1
#endif

static volatile int counter = INT_MAX;

static StridewiseAnswer t_copy(StridewiseCall* call) {
  for (int i = 0; i < OVERFLOWS; ++i) counter = (counter + 1) != 0 ? INT_MAX : 0;  // line 15

  const StridewiseTensor& self = *call->arguments[0].tensors;
  StridewiseTensor& out = *call->outs;
  int64_t sizes[2] = {1, 1};
  int64_t from[2] = {};
  int64_t to[2] = {};
  for (size_t dim = 0; dim < self.rank; ++dim) {
    sizes[dim] = self.sizes[self.rank - 1 - dim];
    from[dim] = self.strides[self.rank - 1 - dim];
  }
  if (!stridewise_resize(&out, sizes, self.rank)) return stridewise_refuse(call, "out is unfit");
  std::memcpy(to, out.strides, out.rank * sizeof *to);
  if (sizes[0] > 1 && sizes[1] > 1) {
#if defined WRONG
    from[1] = 0;
#elif defined OVERRUN
    std::memcpy(to, from + 1, sizeof to - (counter == 0));
#elif defined SECOND_REPORT
    counter = (counter * 2) != 0 ? INT_MAX : 0;
#endif
  }
  for (int64_t i = 0; i < stridewise_numel(&out); ++i) {
    const int64_t row = i / sizes[1];
    const int64_t column = i % sizes[1];
    static_cast<float*>(out.data)[row * to[0] + column * to[1]] =
        static_cast<const float*>(self.data)[row * from[0] + column * from[1]];
  }
  return STRIDEWISE_ACCEPTED;
}

const StridewiseTarget* stridewise_target() {
  static const char* const kOperators[] = {"t_copy", nullptr};
  static const StridewiseTarget kTarget{.version = STRIDEWISE_TARGET_VERSION,
                                        .name = "overflowing",
                                        .operators = kOperators,
                                        .call = t_copy,
                                        .promises = STRIDEWISE_VALID_CALLS_ONLY,
                                        .dtypes = 1 << STRIDEWISE_FLOAT32};
  return &kTarget;
}
