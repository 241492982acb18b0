// Shows the kernels to Stridewise: a function for each operator, and what they support.
#include <stridewise/adapter.h>

#include "permute.h"

using namespace stridewise::typed;

// Arguments come in the order that `stridewise list` shows, and then the out.
static Answer permute_copy(Input self, Ints dims, Output out) {
  if (dims.size() != self.rank()) return refused("one dim for each dimension");
  if (out.dtype != self.dtype) return refused("out must have self's dtype");

  const auto rank = static_cast<int64_t>(self.rank());
  std::vector<int64_t> sizes(rank), strides(rank), uses(rank);
  for (int64_t i = 0; i < rank; ++i) {
    const int64_t dim = dims[i] < 0 ? dims[i] + rank : dims[i];
    if (dim < 0 || dim >= rank) return refused("a dim is out of range");
    if (++uses[dim] > 1) return refused("a dim is repeated");
    sizes[i] = self.sizes[dim];
    strides[i] = self.strides[dim];
  }
  if (!out.resize(sizes)) return refused("out cannot take the result's sizes");
  if (out.numel() == 0) return accepted();

  copy_strided(static_cast<const char*>(self.data), strides.data(), static_cast<char*>(out.data),
               out.strides.data(), sizes.data(), self.rank(),
               static_cast<int64_t>(self.element_bytes));
  return accepted();
}

const StridewiseTarget* stridewise_target() {
  return Adapter("my_kernels")
      .promises(STRIDEWISE_REFUSAL_KEEPS_OUTS | STRIDEWISE_TAKES_MISALIGNED)
      .op("permute_copy", permute_copy)
      .declare();
}

// Optional: where code scanning shows an operator's findings, from the root of the repository.
const char* stridewise_source_file(const char* /*op*/) { return "permute.cpp"; }
