// Compiles the elementwise loops once for each instruction set.

#include <bit>

#include "elementwise/loops.h"
#include "simd/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "elementwise/vector/vector_loops.cpp"
#include <hwy/foreach_target.h>
// This must follow foreach_target.h.
#include <hwy/highway.h>

#if STRIDEWISE_TARGET_HAS_VECTORS

#include "simd/bytes-inl.h"
#include "simd/lanes-inl.h"
// Each stands on those before it.
#include "elementwise/vector/formulas-inl.h"
#include "elementwise/vector/steps-inl.h"
// The loops.
#include "elementwise/vector/sheets-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::internal::HWY_NAMESPACE {
namespace {

template <Formula F, typename T>
consteval ElementwiseLoop loop_of(const char* path) {
  if constexpr (F == Formula::Select || has_vector_loop<T>(F)) {
    return {map_sheet<F, T>, StepOf<F, T>::kCount, path};
  } else {
    return {};
  }
}

// Select comes last, and goes by width alone.
constexpr auto kFormulasByDtype = static_cast<size_t>(Formula::Select);

struct DtypeLoops {
  ScalarType type;
  const char* path;
  std::array<ElementwiseLoop, kFormulasByDtype> loops;
};

template <typename T, size_t... F>
consteval DtypeLoops loops_in(const char* path, std::index_sequence<F...> /*formulas*/) {
  return {kScalarTypeOf<T>, path, {loop_of<static_cast<Formula>(F), T>(path)...}};
}

constexpr auto kEach = std::make_index_sequence<kFormulasByDtype>();
constexpr DtypeLoops kByDtype[] = {
    loops_in<bool>("map/bool", kEach),      loops_in<int32_t>("map/int32", kEach),
    loops_in<uint8_t>("map/uint8", kEach),  loops_in<int8_t>("map/int8", kEach),
    loops_in<int16_t>("map/int16", kEach),
#if STRIDEWISE_TARGET_HAS_FLOATS
    loops_in<float>("map/float32", kEach),  loops_in<int64_t>("map/int64", kEach),
    loops_in<double>("map/float64", kEach),
#endif
#if STRIDEWISE_TARGET_HAS_HALVES
    loops_in<Half>("map/float16", kEach),   loops_in<BFloat16>("map/bfloat16", kEach),
#endif
};

// By the logarithm of the width.
constexpr ElementwiseLoop kSelections[] = {
    loop_of<Formula::Select, uint8_t>("select/1"), loop_of<Formula::Select, uint16_t>("select/2"),
    loop_of<Formula::Select, uint32_t>("select/4"), loop_of<Formula::Select, uint64_t>("select/8")};

ElementwiseLoop find(Formula formula, ScalarType type) {
  if (formula == Formula::Select) {
    const auto width = static_cast<size_t>(std::countr_zero(element_size(type)));
    return width < std::size(kSelections) ? kSelections[width] : ElementwiseLoop{};
  }
  for (const DtypeLoops& each : kByDtype) {
    if (each.type == type) return each.loops[static_cast<size_t>(formula)];
  }
  return {};
}

consteval auto list_paths() {
  std::array<const char*, std::size(kByDtype) + std::size(kSelections) + 1> paths{kStagedMapPath};
  size_t count = 1;
  for (const DtypeLoops& each : kByDtype) paths[count++] = each.path;
  for (const ElementwiseLoop& each : kSelections) paths[count++] = each.path;
  return paths;
}

constexpr auto kPaths = list_paths();
constexpr ElementwiseLoops kLoops{find, kPaths};

}  // namespace
}  // namespace stridewise::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

namespace stridewise::internal {
template <>
inline constexpr const ElementwiseLoops* kTableOf<ElementwiseLoops, HWY_TARGET> =
    &HWY_NAMESPACE::kLoops;
}  // namespace stridewise::internal

#endif

#if HWY_ONCE
namespace stridewise::internal {

const ElementwiseLoops& elementwise_loops(int64_t target) {
  static constexpr auto kCompiled = list_tables<ElementwiseLoops>();
  return *kCompiled[static_cast<size_t>(std::countr_zero(static_cast<uint64_t>(target)))];
}

}  // namespace stridewise::internal
#endif
