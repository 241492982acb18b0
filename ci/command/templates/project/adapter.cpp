// Shows the kernels to Stridewise: one boxed call, and a declaration of what they support.
#include <stridewise/target.h>

#include "permute.h"

namespace {

// Arguments come in the order that `stridewise list` shows: permute_copy self dims.
StridewiseAnswer permute_copy(StridewiseCall* call) {
  const StridewiseTensor& self = call->arguments[0].tensors[0];
  const StridewiseArgument& dims = call->arguments[1];
  StridewiseTensor& out = call->outs[0];
  if (dims.count != self.rank) return stridewise_refuse(call, "one dim for each dimension");
  if (out.dtype != self.dtype) return stridewise_refuse(call, "out must have self's dtype");

  const auto rank = static_cast<int64_t>(self.rank);
  int64_t sizes[STRIDEWISE_MAX_RANK];
  int64_t strides[STRIDEWISE_MAX_RANK];
  bool seen[STRIDEWISE_MAX_RANK] = {};
  for (int64_t i = 0; i < rank; ++i) {
    const int64_t dim = dims.ints[i] < 0 ? dims.ints[i] + rank : dims.ints[i];
    if (dim < 0 || dim >= rank) return stridewise_refuse(call, "a dim is out of range");
    if (seen[dim]) return stridewise_refuse(call, "a dim is repeated");
    seen[dim] = true;
    sizes[i] = self.sizes[dim];
    strides[i] = self.strides[dim];
  }
  if (!stridewise_resize(&out, sizes, self.rank)) return stridewise_refuse(call, "out is unfit");
  if (stridewise_numel(&out) == 0) return STRIDEWISE_ACCEPTED;

  copy_strided(static_cast<const char*>(self.data), strides, static_cast<char*>(out.data),
               out.strides, sizes, self.rank, static_cast<int64_t>(self.element_bytes));
  return STRIDEWISE_ACCEPTED;
}

}  // namespace

const StridewiseTarget* stridewise_target() {
  static const char* const kOperators[] = {"permute_copy", nullptr};
  static StridewiseTarget target = {};
  target.version = STRIDEWISE_TARGET_VERSION;
  target.name = "my_kernels";
  target.operators = kOperators;
  target.call = permute_copy;  // with more operators, pick by call->op
  target.promises = STRIDEWISE_REFUSAL_KEEPS_OUTS | STRIDEWISE_TAKES_MISALIGNED;
  return &target;
}

// Optional: where code scanning shows an operator's findings, from the root of the repository.
const char* stridewise_source_file(const char* /*op*/) { return "permute.cpp"; }
