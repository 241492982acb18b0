// Declares a permute_copy that is right until STRIDEWISE_FAULTS names faults, and runs its steps.
#include <cstdlib>
#include <cstring>

#include "faults.h"
#include "permute.h"

namespace paired {
namespace {

constexpr size_t kTiledVariant = 1;

bool is_contiguous(const StridewiseTensor& tensor) {
  return std::is_sorted(tensor.dim_order, tensor.dim_order + tensor.rank);
}

bool dtypes_match(const StridewiseTensor& self, const StridewiseTensor& out, bool tiled) {
  if (tiled && on("out_dtype_unchecked")) return true;
  if (on("dtypes_compared_by_width")) return self.element_bytes == out.element_bytes;
  return self.dtype == out.dtype;
}

Refusal check_tensors(const StridewiseTensor& self, const StridewiseTensor& out, bool tiled) {
  if (on("bfloat16_refused") && self.dtype == STRIDEWISE_BFLOAT16) return "unhandled dtype";
  if (on("null_data_refused") && (self.data == nullptr || out.data == nullptr)) return "no data";
  if (!dtypes_match(self, out, tiled)) return "out must have self's dtype";
  if (on("out_order_refused") && tiled && !is_contiguous(out)) return "out must be contiguous";
  return nullptr;
}

void copy_flat(const StridewiseTensor& self, const StridewiseTensor& out) {
  const size_t bytes = static_cast<size_t>(stridewise_numel(&self)) * self.element_bytes;
  std::memcpy(out.data, self.data, bytes);
}

Refusal permute_copy(const StridewiseTensor& self, const StridewiseArgument& dims,
                     StridewiseTensor& out, bool tiled) {
  Plan plan;
  if (const Refusal why = check_tensors(self, out, tiled)) return why;
  if (const Refusal why = read_dims(self, dims, plan)) return why;
  const bool empty = stridewise_numel(&self) == 0;
  if (on("empty_out_not_resized") && empty) return nullptr;
  if (const Refusal why = resize(out, plan)) return why;
  if (empty) {
    // Even for no bytes, memcpy must not be given null.
    if (on("null_data_copied")) copy_flat(self, out);
    return nullptr;
  }

  if (on("complex128_aborts") && self.element_bytes > 8) std::abort();
  // [-1,0] is sorted too, but is not the identity.
  if (on("sorted_dims_copied_flat") && std::is_sorted(dims.ints, dims.ints + dims.count) &&
      is_contiguous(self) && is_contiguous(out)) {
    copy_flat(self, out);
  } else if (tiled) {
    copy_tiled(self, out, plan);
  } else {
    copy_scalar(self, out, plan);
  }
  return nullptr;
}

StridewiseAnswer answer(StridewiseCall* call) {
  const Refusal why = permute_copy(call->arguments[0].tensors[0], call->arguments[1], call->outs[0],
                                   call->variant == kTiledVariant);
  return why == nullptr ? STRIDEWISE_ACCEPTED : stridewise_refuse(call, why);
}

}  // namespace
}  // namespace paired

const StridewiseTarget* stridewise_target() {
  static const char* const kOperators[] = {"permute_copy", nullptr};
  static const StridewiseVariant kVariants[] = {{"scalar"}, {"tiled"}, {}};
  // 256 is where a position in a row no longer fits a byte.
  static const int64_t kSizes[] = {paired::kTileElements, 256, paired::kChunkingThreshold, 0};
  static const StridewiseTarget kTarget = {.version = STRIDEWISE_TARGET_VERSION,
                                           .name = "paired",
                                           .operators = kOperators,
                                           .call = paired::answer,
                                           .promises = STRIDEWISE_TAKES_MISALIGNED,
                                           .variants = kVariants,
                                           .sizes_of_interest = kSizes};
  return &kTarget;
}
