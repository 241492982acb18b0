// Calls a target, and comes back even if it throws, aborts or faults.
#pragma once

#include <stridewise/target.h>

#include <variant>

#include "oracles/target/case_memory.h"
#include "oracles/target/failure.h"

namespace stridewise::suite {

// From now on a fatal signal within protected_call() ends the call and not the process, which is
// hundreds of times cheaper. Without this only exceptions are caught, as a fuzzing engine wants.
void recover_from_signals();

// `memory` names the operand when a guard page is hit.
std::variant<StridewiseAnswer, Failure> protected_call(const StridewiseTarget& target,
                                                       StridewiseCall& call,
                                                       const CaseMemory& memory);

// Whether a stack frame in this file of code belongs to the target, rather than to the suite or to
// the system's libraries.
bool is_target_module(std::string_view module);

// `place` is as CaseMemory::describe() gives it.
Failure guard_page_failure(const std::string& place, std::optional<bool> is_write);

// The crash that a signal is, when nothing more is known of it.
Failure death_by_signal(int number);

}  // namespace stridewise::suite
