// The ways to run the engines that the suite should judge.
#pragma once

#include <stridewise/context.h>
#include <stridewise/target.h>

#include <string>
#include <vector>

#include "copy/probe.h"

namespace stridewise::adapter {

/// The variants that this CPU can run, ending with an entry of nulls. The first is what users get.
const StridewiseVariant* declared_variants();

/// Sizes, in elements along one dimension, at which the engine changes course. Ends with 0.
const int64_t* sizes_of_interest();

struct Variant {
  std::string name;
  internal::Probe probe;
  ParallelFor parallel_for;
  std::vector<const char*> paths;
};

/// The declared variant of that number, or null if there is none.
const Variant* find_variant(size_t number);

}  // namespace stridewise::adapter
