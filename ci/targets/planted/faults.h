// The planted faults as a table, and the switch that turns one on.
#pragma once

#include <string_view>

namespace stridewise::planted {

// The environment variable that names the fault. Without it the kernels are sound.
inline constexpr const char* kSwitch = "STRIDEWISE_PLANTED";

struct Description {
  std::string_view name;
  const char* op;
  std::string_view kind;
  int conditions;
  std::string_view mistake;
};

inline constexpr Description kFaults[] = {
#define FAULT(name, op, kind, conditions, mistake) {#name, op, kind, conditions, mistake},
#include "ci/targets/planted/faults.inc"
#undef FAULT
};

// In the order of kFaults.
enum class Fault {
#define FAULT(name, ...) name,
#include "ci/targets/planted/faults.inc"
#undef FAULT
  none
};

// For the kernels: whether this is the fault that is turned on.
bool planted(Fault fault);

}  // namespace stridewise::planted
