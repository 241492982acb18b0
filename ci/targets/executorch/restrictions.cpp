#include "ci/targets/executorch/restrictions.h"

#include <initializer_list>

namespace stridewise::executorch_target {
namespace {

// A restriction is here only if a check or a document of ExecuTorch's says so in as many words. A
// refusal that is a side effect of some other check is a finding.
constexpr StridewiseRestriction kRestrictions[] = {
    {"*", "mixed_orders", "operands must be all contiguous or all channels-last"},
    {"constant_pad_nd", "pad < 0", "padding must not be negative"},
    {"roll", "dims.length == 0", "shifts and dims must be of one length"},
    {},
};

constexpr uint64_t dtype_bits(std::initializer_list<int> codes) {
  uint64_t bits = 0;
  for (const int code : codes) bits |= uint64_t{1} << code;
  return bits;
}

}  // namespace

void declare_restrictions(StridewiseTarget& target) {
  // Its kernels dispatch on "real, half, bool and bfloat16", and only some on more.
  target.dtypes = dtype_bits({STRIDEWISE_UINT8, STRIDEWISE_INT8, STRIDEWISE_INT16, STRIDEWISE_INT32,
                              STRIDEWISE_INT64, STRIDEWISE_FLOAT16, STRIDEWISE_FLOAT32,
                              STRIDEWISE_FLOAT64, STRIDEWISE_BOOL, STRIDEWISE_BFLOAT16});
  target.dim_orders = STRIDEWISE_CONTIGUOUS_OR_CHANNELS_LAST;
  target.restrictions = kRestrictions;
}

}  // namespace stridewise::executorch_target
