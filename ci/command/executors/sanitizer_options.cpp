#include "ci/command/executors/sanitizer_options.h"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "oracles/case/scanner.h"
#include "oracles/case/text.h"

namespace stridewise::suite {
namespace {

bool has_setting(const char* variable, std::string_view setting) {
  const char* value = std::getenv(variable);
  return value != nullptr && std::string_view(value).find(setting) != std::string::npos;
}

void refuse_settings(const char* variable, std::initializer_list<std::string_view> settings) {
  for (const std::string_view setting : settings) {
    if (!has_setting(variable, setting)) continue;
    throw InputError(concat(variable, " has ", setting, ", which would hide reports; take it out"));
  }
}

}  // namespace

void check_sanitizer_options() {
  refuse_settings("ASAN_OPTIONS", {"halt_on_error=0", "halt_on_error=false", "halt_on_error=no",
                                   "allow_user_poisoning=0", "log_path="});
  refuse_settings("UBSAN_OPTIONS", {"log_path="});
}

bool ubsan_must_halt() {
  return std::ranges::any_of(
      std::array{"halt_on_error=1", "halt_on_error=true", "halt_on_error=yes"},
      [](const char* setting) { return has_setting("UBSAN_OPTIONS", setting); });
}

}  // namespace stridewise::suite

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

// undefined_behavior.cpp takes each report's stack, and decides whether the process goes on.
extern "C" const char* __ubsan_default_options() {
  return "halt_on_error=0:print_stacktrace=0:symbolize=0:color=never";
}

// NOLINTEND(bugprone-reserved-identifier)
