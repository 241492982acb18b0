// The sanitizers' settings for the harnesses; ASAN_OPTIONS overrides them.

// Kernels do not allocate, so stacks of allocations and a large quarantine would only slow the
// judge. NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" const char* __asan_default_options() {
  return "malloc_context_size=0:quarantine_size_mb=1:thread_local_quarantine_size_kb=64";
}
