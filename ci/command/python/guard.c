/* An allocator for NumPy that fills each array and puts it against a guard page, so that a stray
 * access or an element that is never written shows. stridewise/_guard.py loads it. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */

#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
  kPrefill = 0xA5,
  kFenceBytes = 128,
  kPageBytes = 64 << 10, /* a multiple of every page size in use */
  kGuardBytes = 16 << 20,
  kLargestGuardedBytes = 64 << 20,
  kUsualAlignment = 16,
  kRegionCount = 256,
  kTextBytes = 160
};

typedef struct Placing {
  size_t alignment;
  size_t remainder;
  char name[64];
} Placing;

/* Pages between guard zones. They are kept for the next array, since mapping is slow. */
typedef struct Region {
  unsigned char* pages;
  size_t page_bytes;
  unsigned char* data; /* null while it is free */
  size_t bytes;
  uint64_t call;
  Placing placing;
} Region;

static const Placing kUsualPlacing = {kUsualAlignment, 0, "an array that it made"};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Region regions[kRegionCount];
static size_t regions_used;
static Placing next_placing;
static bool places_at_start;
static uint64_t call_number;
static char stray_write[kTextBytes];
static int faults_fd;

static size_t least(size_t a, size_t b) { return a < b ? a : b; }

static void describe(const Region* region, const unsigned char* address, char* text) {
  const bool is_before = address < region->data;
  snprintf(text, kTextBytes, "byte %td %s of %s",
           is_before ? region->data - address : address - (region->data + region->bytes),
           is_before ? "before the start" : "past the end", region->placing.name);
}

static unsigned char* window_start(const Region* region) {
  return region->data - least((size_t)(region->data - region->pages), kFenceBytes);
}

static unsigned char* window_end(const Region* region) {
  unsigned char* end = region->data + region->bytes;
  return end + least((size_t)(region->pages + region->page_bytes - end), kFenceBytes);
}

static void check_fence(const Region* region, const unsigned char* at, const unsigned char* end) {
  while (at < end && *at == kPrefill) ++at;
  if (at < end && stray_write[0] == '\0') describe(region, at, stray_write);
}

static void check_fences(const Region* region) {
  if (region->data == NULL || region->call != call_number) return;
  check_fence(region, window_start(region), region->data);
  check_fence(region, region->data + region->bytes, window_end(region));
}

static bool map(Region* region, size_t least_bytes) {
  const size_t guards_bytes = 2 * (size_t)kGuardBytes;
  if (region->pages != NULL) munmap(region->pages - kGuardBytes, region->page_bytes + guards_bytes);
  memset(region, 0, sizeof *region);
  const size_t bytes = (least_bytes / kPageBytes + 1) * kPageBytes;
  unsigned char* whole = mmap(NULL, bytes + guards_bytes, PROT_NONE,
                              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (whole == MAP_FAILED) return false;
  region->pages = whole + kGuardBytes;
  if (mprotect(region->pages, bytes, PROT_READ | PROT_WRITE) == 0) region->page_bytes = bytes;
  return region->page_bytes > 0;
}

static Region* free_region(size_t bytes) {
  Region* too_small = NULL;
  for (Region* region = regions; region != regions + regions_used; ++region) {
    if (region->data != NULL) continue;
    if (region->page_bytes >= bytes) return region;
    too_small = region;
  }
  if (too_small == NULL && regions_used < kRegionCount) too_small = &regions[regions_used++];
  return too_small != NULL && map(too_small, bytes) ? too_small : NULL;
}

static Region* region_of(const void* data) {
  for (Region* region = regions; data != NULL && region != regions + regions_used; ++region) {
    if (region->data == data) return region;
  }
  return NULL;
}

/* Null if there is no region for it. */
static unsigned char* allocate_guarded(size_t bytes) {
  pthread_mutex_lock(&lock);
  const Placing placing = next_placing;
  next_placing = kUsualPlacing;
  Region* region =
      bytes <= kLargestGuardedBytes ? free_region(bytes + 2 * placing.alignment) : NULL;
  if (region != NULL) {
    size_t start = placing.remainder;
    if (!places_at_start)
      start += (region->page_bytes - bytes - start) / placing.alignment * placing.alignment;
    region->data = region->pages + start;
    region->bytes = bytes;
    region->call = call_number;
    region->placing = placing;
    memset(window_start(region), kPrefill, (size_t)(window_end(region) - window_start(region)));
  }
  pthread_mutex_unlock(&lock);
  return region != NULL ? region->data : NULL;
}

static void* allocate(void* context, size_t bytes) {
  (void)context;
  void* data = allocate_guarded(bytes);
  return data != NULL ? data : malloc(bytes); /* which the C library fills */
}

static void* allocate_zeros(void* context, size_t count, size_t width) {
  (void)context;
  size_t bytes = 0;
  void* data = __builtin_mul_overflow(count, width, &bytes) ? NULL : allocate_guarded(bytes);
  return data != NULL ? memset(data, 0, bytes) : calloc(count, width);
}

static void release(void* context, void* data, size_t bytes) {
  (void)context, (void)bytes;
  pthread_mutex_lock(&lock);
  Region* region = region_of(data);
  if (region != NULL) {
    check_fences(region);
    region->data = NULL;
  }
  pthread_mutex_unlock(&lock);
  if (region == NULL) free(data);
}

static void* reallocate(void* context, void* data, size_t bytes) {
  const Region* region = region_of(data);
  if (region == NULL) return realloc(data, bytes);
  void* moved = allocate(context, bytes);
  if (moved == NULL) return NULL;
  memcpy(moved, data, least(bytes, region->bytes));
  release(context, data, 0);
  return moved;
}

static void on_fault(int number, siginfo_t* info, void* context) {
  const char* access = "accesses memory";
#ifdef REG_ERR
  access = (((ucontext_t*)context)->uc_mcontext.gregs[REG_ERR] & 2) != 0 ? "writes" : "reads";
#else
  (void)context;
#endif
  for (const Region* region = regions; region != regions + regions_used; ++region) {
    const uintptr_t distance = (uintptr_t)info->si_addr - ((uintptr_t)region->pages - kGuardBytes);
    if (region->data == NULL || distance >= region->page_bytes + 2 * (size_t)kGuardBytes) continue;
    char place[kTextBytes];
    describe(region, info->si_addr, place);
    dprintf(faults_fd, "%s\n%s\n", access, place);
  }
  signal(number, SIG_DFL);
  raise(number);
}

/* NumPy's PyDataMem_Handler, in its first version. */
struct {
  char name[127];
  uint8_t version;
  void* context;
  void* (*allocate)(void*, size_t);
  void* (*allocate_zeros)(void*, size_t, size_t);
  void* (*reallocate)(void*, void*, size_t);
  void (*release)(void*, void*, size_t);
} stridewise_allocator = {"stridewise", 1, NULL, allocate, allocate_zeros, reallocate, release};

/* An access to a guard page writes two lines to `fd`, how and where, and ends the process. */
void stridewise_report_faults(int fd) {
  const struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_NODEFER};
  faults_fd = fd;
  next_placing = kUsualPlacing;
  sigaction(SIGSEGV, &action, NULL);
}

void stridewise_begin_call(int at_start) {
  ++call_number;
  places_at_start = at_start != 0;
  stray_write[0] = '\0';
}

/* The address of the next array, modulo `alignment`, is to be `remainder`. */
void stridewise_place_next(int alignment, int remainder, const char* name) {
  next_placing.alignment = (size_t)alignment;
  next_placing.remainder = (size_t)remainder;
  snprintf(next_placing.name, sizeof next_placing.name, "%s", name);
}

/* Where this call first wrote beside an array, or "". */
const char* stridewise_stray_write(void) {
  pthread_mutex_lock(&lock);
  for (size_t i = 0; i < regions_used; ++i) check_fences(&regions[i]);
  pthread_mutex_unlock(&lock);
  return stray_write;
}
