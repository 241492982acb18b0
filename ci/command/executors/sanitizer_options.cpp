#include "ci/command/executors/sanitizer_options.h"

#include <cstdlib>

#include "oracles/case/scanner.h"
#include "oracles/case/text.h"

void stridewise::suite::check_sanitizer_options() {
  for (const char* variable : {"ASAN_OPTIONS", "UBSAN_OPTIONS"}) {
    const char* value = std::getenv(variable);
    for (const char* setting : {"halt_on_error=0", "halt_on_error=false", "halt_on_error=no",
                                "allow_user_poisoning=0", "log_path="}) {
      if (value == nullptr || std::string_view(value).find(setting) == std::string::npos) continue;
      throw InputError(
          concat(variable, " has ", setting, ", which would hide reports; take it out"));
    }
  }
}

// The link puts this in the place of libFuzzer's hooks for comparisons.
extern "C" void stridewise_ignore_comparison() {}

// NOLINTBEGIN(bugprone-reserved-identifier)

// Reports are symbolized afterwards, and only those that become findings. Signals are left to the
// workers. Stacks of allocations and a large quarantine would halve the rate of cases.
extern "C" const char* __asan_default_options() {
  return "symbolize=0:detect_leaks=0:handle_segv=0:handle_sigbus=0:handle_sigfpe=0:"
         "malloc_context_size=0:quarantine_size_mb=1:thread_local_quarantine_size_kb=64:"
         "print_legend=0:detect_odr_violation=0:color=never";
}

// A target built to recover from undefined behavior must not.
extern "C" const char* __ubsan_default_options() {
  return "halt_on_error=1:print_stacktrace=1:symbolize=0:color=never";
}

// NOLINTEND(bugprone-reserved-identifier)
