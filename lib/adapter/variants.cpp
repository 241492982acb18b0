#include "adapter/variants.h"

#include "copy/scalar.h"

namespace stridewise::adapter {

const StridewiseVariant* declared_variants() {
  static constexpr StridewiseVariant kVariants[] = {{"scalar", internal::kScalarPaths}, {}};
  return kVariants;
}

const int64_t* sizes_of_interest() {
  static constexpr int64_t kSizes[] = {4, 8, 0};
  return kSizes;
}

bool select_variant(size_t variant, KernelRuntimeContext& ctx, internal::Probe& probe) {
  ctx.set_probe(&probe);
  return variant == 0;
}

}  // namespace stridewise::adapter
