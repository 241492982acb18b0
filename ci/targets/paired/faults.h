// Names the planted faults, and says which of them STRIDEWISE_FAULTS turns on.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

namespace paired {

// ci/checks/command/test_pairs.py holds the severity, dtypes and variants of each.
inline constexpr auto kFaultNames = std::to_array<std::string_view>({
    // target.cpp
    "bfloat16_refused",
    "null_data_refused",
    "dtypes_compared_by_width",
    "out_dtype_unchecked",
    "out_order_refused",
    "empty_out_not_resized",
    "null_data_copied",
    "complex128_aborts",
    "sorted_dims_copied_flat",
    // dims.cpp
    "long_dims_accepted",
    "short_dims_read",
    "dim_negated",
    "dim_narrowed",
    "lowest_dim_refused",
    "dim_wrapped_in_loop",
    "dim_range_asserted",
    "repeats_compared_unwrapped",
    "repeated_dim_throws",
    // resize.cpp
    "static_out_resized",
    "capacity_unchecked",
    "unfit_out_aborts",
    "shrinking_asserted",
    "stale_strides",
    // scalar.cpp
    "rank_0_asserted",
    "rank_7_throws",
    "input_order_ignored",
    "last_chunk_short",
    "complex128_half_copied",
    "int64_through_double",
    "misaligned_load",
    // tiled.cpp
    "alignment_asserted",
    "out_order_ignored",
    "rank_9_overflows_stack",
    "input_transposed_in_place",
    "tile_counter_wraps",
    "tail_dropped",
    "tail_overread",
    "tail_overwritten",
});
static_assert(kFaultNames.size() < 64);

// The fault's bit in a set of faults, or 0 if none has that name.
constexpr uint64_t fault_bit(std::string_view name) {
  const auto found = std::find(kFaultNames.begin(), kFaultNames.end(), name);
  return found == kFaultNames.end() ? 0 : uint64_t{1} << (found - kFaultNames.begin());
}

// A fault's name, looked up by the compiler. An unknown one does not compile.
struct Fault {
  consteval Fault(const char* name) : bit(fault_bit(name)) {
    if (bit == 0) throw "unknown fault";
  }
  uint64_t bit;
};

// Read once, when the target is loaded. An unknown name ends the process.
extern const uint64_t kFaultsOn;

inline bool on(Fault fault) { return (kFaultsOn & fault.bit) != 0; }

}  // namespace paired
