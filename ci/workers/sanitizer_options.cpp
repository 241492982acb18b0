// The sanitizers' settings for the command, whose workers host the targets.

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
