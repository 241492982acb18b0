// The ways to run the copy engine that the suite should judge.
#pragma once

#include <stridewise/context.h>
#include <stridewise/target.h>

#include "copy/probe.h"

namespace stridewise::adapter {

/// The variants that this CPU can run, ending with an entry of nulls. The first is what users get.
const StridewiseVariant* declared_variants();

/// Sizes, in elements along one dimension, at which the engine changes course. Ends with 0.
const int64_t* sizes_of_interest();

/// Sets up `ctx` and its `probe` to run a declared variant. Returns false if there is no such one.
bool select_variant(size_t variant, KernelRuntimeContext& ctx, internal::Probe& probe);

}  // namespace stridewise::adapter
