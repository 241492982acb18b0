// The copy engine, through which every kernel moves its data.
#pragma once

#include <stridewise/context.h>

#include "copy/problem.h"
#include "copy/view.h"
#if STRIDEWISE_SIMD
#include "copy/backend.h"
#endif

namespace stridewise::internal {

#if !STRIDEWISE_SIMD
struct Plan {};
#endif

/// Copies each element of `from` to the same position of `to`. The views have equal sizes and
/// element widths. The elements of `to` are distinct, and none of them is an element of `from`.
/// Only `from` may run backwards.
void copy(const KernelRuntimeContext& ctx, const View& to, const View& from);

/// Sets every element of `to` to the one at `element`.
void fill(const KernelRuntimeContext& ctx, const View& to, const void* element);

struct VectorConverters;

/// Those of the instruction set that copies use, or null if it has none.
const VectorConverters* vector_converters(const KernelRuntimeContext& ctx);

/// A `copy` that is planned once and run at many places, as for each entry of an index. The views
/// must have elements.
class PlannedCopy {
 public:
  PlannedCopy(const KernelRuntimeContext& ctx, const View& to, const View& from);

  /// Copies between the views as if they started at these addresses.
  void run(const KernelRuntimeContext& ctx, std::byte* to, const std::byte* from) const;

 private:
  Problem problem_;
  Plan plan_;
};

}  // namespace stridewise::internal
