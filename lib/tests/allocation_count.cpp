#include "allocation_count.h"

#include <cstdlib>

namespace {
// Volatile, since a compiler may assume that malloc changes no variable.
volatile size_t allocations = 0;
void count_allocation() { allocations = allocations + 1; }
}  // namespace

#if defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer) || \
    __has_feature(memory_sanitizer)
#define SANITIZER_OWNS_THE_HEAP
#endif
#endif

// NOLINTBEGIN(bugprone-reserved-identifier): these are the runtimes' own names.
#if defined(SANITIZER_OWNS_THE_HEAP) || defined(__SANITIZE_ADDRESS__) || \
    defined(__SANITIZE_THREAD__)
extern "C" void __sanitizer_malloc_hook(const volatile void* /*block*/, size_t /*bytes*/) {
  count_allocation();
}
#else
// Every way to the heap, operator new included, ends in one of these.
extern "C" {
void* __libc_malloc(size_t);
void* __libc_calloc(size_t, size_t);
void* __libc_realloc(void*, size_t);
void* __libc_memalign(size_t, size_t);

void* malloc(size_t bytes) noexcept { return count_allocation(), __libc_malloc(bytes); }
void* calloc(size_t count, size_t bytes) noexcept {
  return count_allocation(), __libc_calloc(count, bytes);
}
void* realloc(void* block, size_t bytes) noexcept {
  return count_allocation(), __libc_realloc(block, bytes);
}
void* aligned_alloc(size_t alignment, size_t bytes) noexcept {
  return count_allocation(), __libc_memalign(alignment, bytes);
}
int posix_memalign(void** block, size_t alignment, size_t bytes) noexcept {
  *block = aligned_alloc(alignment, bytes);
  return *block == nullptr ? 1 : 0;
}
}
#endif
// NOLINTEND(bugprone-reserved-identifier)

size_t stridewise::allocation_count() { return allocations; }
