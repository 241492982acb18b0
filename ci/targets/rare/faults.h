// Names the faults of faults.inc, and says which of them STRIDEWISE_FAULT turns on.
#pragma once

namespace rare {

enum class Fault {
  none,
#define FAULT(name, ...) name,
#include "faults.inc"
#undef FAULT
};

struct ChosenFault {
  Fault fault = Fault::none;
  const char* op = nullptr;
};

// Read once, when the target is loaded. An unknown name ends the process.
extern const ChosenFault kChosen;

inline bool on(Fault fault) { return kChosen.fault == fault; }

}  // namespace rare
