/* Makes a target into a program that the suite talks to over its standard input and output.
 *
 * Compile it as C99 with the target's own sanitizer flags, and link it with the target. The
 * protocol is in docs/runners.md. The first process only supervises: each session is a child of it,
 * so that a death can be reported, and a fresh start costs a fork. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#endif

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <stridewise/target.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/prctl.h>
#endif
#ifdef __GLIBC__
#include <execinfo.h>
#include <link.h>
#endif
#ifndef POLLRDHUP
#define POLLRDHUP 0
#endif

#pragma weak stridewise_source_file

enum {
  kProtocolVersion = 1,
  kTagBytes = 8,
  kPrefill = 0xA5,
  kFenceBytes = 128,
  kPageBytes = 64 << 10, /* a multiple of every page size in use */
  kGuardBytes = sizeof(void*) == 8 ? 32 << 20 : kPageBytes,
  kLargestKeptBytes = 64 << 20,
  kMostDeclared = 4096, /* more than the suite takes, so that it can say so */
  kMostFrames = 24
};

static void give_up(const char* why) {
  fprintf(stderr, "stridewise server: %s\n", why);
  _exit(2);
}

/* ---- Sanitizers. The suite names the frames of a report, and the server catches the signals. */

#ifndef __has_feature
#define __has_feature(name) 0 /* NOLINT(bugprone-reserved-identifier) */
#endif

/* NOLINTBEGIN(bugprone-reserved-identifier) */
#if __has_feature(address_sanitizer) || defined(__SANITIZE_ADDRESS__)
#include <sanitizer/asan_interface.h>
enum { kHasAsan = 1 };
static void set_poison(const void* start, size_t bytes, bool poisoned) {
  (poisoned ? __asan_poison_memory_region : __asan_unpoison_memory_region)(start, bytes);
}
const char* __asan_default_options(void) {
  return "symbolize=0:detect_leaks=0:handle_segv=0:handle_sigbus=0:handle_sigfpe=0:"
         "malloc_context_size=0:quarantine_size_mb=1:print_legend=0:color=never";
}
#else
enum { kHasAsan = 0 };
static void set_poison(const void* start, size_t bytes, bool poisoned) {
  (void)start, (void)bytes, (void)poisoned;
}
#endif

#if __has_feature(memory_sanitizer)
#include <sanitizer/msan_interface.h>
enum { kHasMsan = 1 };
static void check_is_set(const void* start, size_t bytes) {
  __msan_check_mem_is_initialized(start, bytes);
}
const char* __msan_default_options(void) {
  return "symbolize=0:handle_segv=0:handle_sigbus=0:handle_sigfpe=0:halt_on_error=1:color=never";
}
#else
enum { kHasMsan = 0 };
static void check_is_set(const void* start, size_t bytes) { (void)start, (void)bytes; }
#endif

enum { kHasUbsan = __has_feature(undefined_behavior_sanitizer) };
const char* __ubsan_default_options(void) {
  return "halt_on_error=1:print_stacktrace=1:symbolize=0:color=never";
}
/* NOLINTEND(bugprone-reserved-identifier) */

/* ---- The two streams. Each side waits for the other, so reading ahead takes nothing early. */

static int requests_fd;
static int replies_fd;
static unsigned char incoming[kPageBytes];
static size_t incoming_start;
static size_t incoming_end;
static unsigned char outgoing[kPageBytes];
static size_t outgoing_bytes;

static size_t least(size_t a, size_t b) { return a < b ? a : b; }

static size_t read_some(void* place, size_t bytes) {
  for (;;) {
    const ssize_t count = read(requests_fd, place, least(bytes, 1 << 30));
    if (count > 0) return (size_t)count;
    if (count == 0 || errno != EINTR) _exit(0); /* the suite has gone */
  }
}

/* With no `place`, the bytes are passed over. */
static void get(void* place, uint64_t bytes) {
  unsigned char* next = place;
  while (bytes > 0) {
    size_t count = bytes > SIZE_MAX / 2 ? SIZE_MAX / 2 : (size_t)bytes;
    if (incoming_start == incoming_end && next != NULL && count >= sizeof incoming) {
      count = read_some(next, count);
    } else {
      if (incoming_start == incoming_end) {
        incoming_start = 0;
        incoming_end = read_some(incoming, sizeof incoming);
      }
      count = least(count, incoming_end - incoming_start);
      if (next != NULL) memcpy(next, incoming + incoming_start, count);
      incoming_start += count;
    }
    if (next != NULL) next += count;
    bytes -= count;
  }
}

static int64_t get_word(void) {
  unsigned char bytes[8];
  uint64_t word = 0;
  get(bytes, sizeof bytes);
  for (int i = 7; i >= 0; --i) word = word << 8 | bytes[i];
  return (int64_t)word;
}

static size_t get_count(void) {
  const int64_t count = get_word();
  if (count < 0 || count > 1 << 24) give_up("a request holds a count that is out of range");
  return (size_t)count;
}

static void write_all(const unsigned char* next, size_t bytes) {
  while (bytes > 0) {
    const ssize_t count = write(replies_fd, next, least(bytes, 1 << 30));
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) _exit(0);
    next += count;
    bytes -= (size_t)count;
  }
}

static void flush(void) {
  write_all(outgoing, outgoing_bytes);
  outgoing_bytes = 0;
}

static void put(const void* start, size_t bytes) {
  if (bytes > sizeof outgoing - outgoing_bytes) flush();
  if (bytes > sizeof outgoing) {
    write_all(start, bytes);
  } else if (bytes > 0) {
    memcpy(outgoing + outgoing_bytes, start, bytes);
    outgoing_bytes += bytes;
  }
}

static void put_word(int64_t word) {
  unsigned char bytes[8];
  for (int i = 0; i < 8; ++i) bytes[i] = (unsigned char)((uint64_t)word >> 8 * i & 0xFF);
  put(bytes, sizeof bytes);
}

static void put_words(const int64_t* words, size_t count) {
  put_word((int64_t)count);
  for (size_t i = 0; i < count; ++i) put_word(words[i]);
}

static void put_bytes(const void* start, size_t bytes) {
  put_word((int64_t)bytes);
  put(start, bytes);
}

static void put_text(const char* text) { put_bytes(text, text == NULL ? 0 : strnlen(text, 4096)); }

/* Turns little-endian numbers of `unit` bytes into this machine's, or back. */
static void swap_if_big_endian(unsigned char* data, size_t bytes, size_t unit) {
  const uint16_t one = 1;
  if (*(const unsigned char*)&one == 1 || unit < 2) return;
  for (; bytes >= unit; data += unit, bytes -= unit) {
    for (size_t low = 0, high = unit - 1; low < high; ++low, --high) {
      const unsigned char byte = data[low];
      data[low] = data[high];
      data[high] = byte;
    }
  }
}

/* ---- Memory that lasts for one call. */

typedef union Block {
  union Block* previous;
  long double alignment;
} Block;

static Block* last_block;

static void* allocate(size_t count, size_t bytes) {
  Block* block = calloc(1, sizeof(Block) + count * bytes);
  if (block == NULL) give_up("out of memory");
  block->previous = last_block;
  last_block = block;
  return block + 1;
}

static void free_blocks(void) {
  while (last_block != NULL) {
    Block* previous = last_block->previous;
    free(last_block);
    last_block = previous;
  }
}

/* ---- Buffers between guard zones. They are kept from call to call, since mapping is slow. */

typedef struct Buffer {
  unsigned char* pages;
  size_t page_bytes;
  unsigned char* window; /* the data, and a fence on each side that has room for one */
  unsigned char* window_end;
  unsigned char* data;
  size_t bytes;
  size_t padding_bytes;
  size_t unit;
} Buffer;

static Buffer* buffers;
static size_t buffers_kept;
static size_t buffer_count;

static void unmap(Buffer* buffer) {
  if (buffer->pages != NULL) {
    set_poison(buffer->pages, buffer->page_bytes, false);
    munmap(buffer->pages - kGuardBytes, buffer->page_bytes + 2 * (size_t)kGuardBytes);
  }
  memset(buffer, 0, sizeof *buffer);
}

static bool map(Buffer* buffer, int64_t least_bytes) {
  unmap(buffer);
  if ((uint64_t)least_bytes > SIZE_MAX / 2) return false;
  const size_t bytes = ((size_t)least_bytes / kPageBytes + 1) * kPageBytes;
  unsigned char* region = mmap(NULL, bytes + 2 * (size_t)kGuardBytes, PROT_NONE,
                               MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (region == MAP_FAILED) return false;
  buffer->pages = region + kGuardBytes;
  buffer->page_bytes = bytes;
  if (mprotect(buffer->pages, bytes, PROT_READ | PROT_WRITE) != 0) {
    unmap(buffer);
    return false;
  }
  set_poison(buffer->pages, bytes, true);
  return true;
}

/* Returns false if this machine has no room for it. */
static bool get_buffer(Buffer* buffer, bool at_start) {
  const int64_t bytes = get_word();
  const size_t padding_bytes = get_count();
  const size_t alignment = get_count();
  const size_t remainder = get_count();
  const size_t unit = get_count();
  const int64_t given_bytes = get_word();
  if (given_bytes < 0 || given_bytes > bytes || bytes > INT64_MAX / 2 || remainder >= alignment) {
    give_up("a request holds a buffer that cannot be placed");
  }
  const int64_t needed_bytes = bytes + (int64_t)(padding_bytes + alignment) + kFenceBytes * 2L;
  if ((uint64_t)needed_bytes > buffer->page_bytes && !map(buffer, needed_bytes)) {
    get(NULL, (uint64_t)given_bytes);
    return false;
  }
  const size_t readable_bytes = (size_t)bytes + padding_bytes;
  size_t start = remainder;
  if (!at_start) start += (buffer->page_bytes - readable_bytes - start) / alignment * alignment;

  /* ASan marks memory in units of 8 bytes, so the window keeps to them. */
  set_poison(buffer->window, (size_t)(buffer->window_end - buffer->window), true);
  buffer->window = buffer->pages + (start - least(start, kFenceBytes)) / 8 * 8;
  buffer->window_end =
      buffer->pages + least((start + readable_bytes + kFenceBytes) / 8 * 8, buffer->page_bytes);
  buffer->data = buffer->pages + start;
  buffer->bytes = (size_t)bytes;
  buffer->padding_bytes = padding_bytes;
  buffer->unit = unit;
  unsigned char* given_end = buffer->data + given_bytes;
  set_poison(buffer->window, (size_t)(buffer->window_end - buffer->window), false);
  memset(buffer->window, kPrefill, (size_t)(buffer->data - buffer->window));
  get(buffer->data, (uint64_t)given_bytes);
  memset(given_end, kPrefill, (size_t)(buffer->window_end - given_end));
  swap_if_big_endian(buffer->data, buffer->bytes, unit);
  return true;
}

static bool get_buffers(bool at_start) {
  bool have_room = true;
  buffer_count = get_count();
  if (buffer_count > buffers_kept) {
    Buffer* more = realloc(buffers, buffer_count * sizeof *buffers);
    if (more == NULL) give_up("out of memory");
    memset(more + buffers_kept, 0, (buffer_count - buffers_kept) * sizeof *buffers);
    buffers = more;
    buffers_kept = buffer_count;
  }
  for (size_t i = 0; i < buffer_count; ++i) {
    if (!get_buffer(&buffers[i], at_start)) have_room = false;
  }
  return have_room;
}

/* While they are sealed, ASan reports any access to the fences. */
static void set_sealed(bool sealed) {
  for (const Buffer* buffer = buffers; buffer != buffers + buffer_count; ++buffer) {
    const unsigned char* end = buffer->data + buffer->bytes + buffer->padding_bytes;
    set_poison(buffer->window, (size_t)(buffer->data - buffer->window), sealed);
    set_poison(end, (size_t)(buffer->window_end - end), sealed);
  }
}

static const unsigned char* find_written(const unsigned char* start, const unsigned char* end) {
  /* Bytes are all alike if they equal themselves shifted by one, which memcmp tests quickly. */
  if (start == end) return NULL;
  if (*start == kPrefill && memcmp(start, start + 1, (size_t)(end - start) - 1) == 0) return NULL;
  while (*start == kPrefill) ++start;
  return start;
}

static void put_stray_write(void) {
  for (size_t i = 0; i < buffer_count; ++i) {
    const Buffer* buffer = &buffers[i];
    const unsigned char* written = find_written(buffer->window, buffer->data);
    if (written == NULL) written = find_written(buffer->data + buffer->bytes, buffer->window_end);
    if (written == NULL) continue;
    put_word((int64_t)i);
    put_word(written - buffer->data);
    return;
  }
  put_word(-1);
  put_word(0);
}

/* ---- What a session leaves for the supervisor, in memory that they share. */

enum Phase { kBetweenCalls, kInCall, kAskedToOpen };
enum Access { kUnknownAccess, kRead, kWrite };

typedef struct Frame {
  char module[256];
  uintptr_t offset;
} Frame;

typedef struct Record {
  volatile sig_atomic_t phase;
  volatile sig_atomic_t signal;
  int64_t buffer;
  int64_t offset;
  enum Access access;
  size_t frame_count;
  Frame frames[kMostFrames];
} Record;

static Record* record;
static void* call_site; /* where call_target() returns to */

#ifdef __GLIBC__
static int find_module(struct dl_phdr_info* module, size_t size, void* data) {
  Frame* frame = data;
  (void)size;
  for (size_t i = 0; i < module->dlpi_phnum; ++i) {
    const uintptr_t start = module->dlpi_addr + module->dlpi_phdr[i].p_vaddr;
    if (module->dlpi_phdr[i].p_type != PT_LOAD || frame->offset < start ||
        frame->offset - start >= module->dlpi_phdr[i].p_memsz) {
      continue;
    }
    frame->offset -= module->dlpi_addr + 1; /* a return address is one past its call */
    strncpy(frame->module, module->dlpi_name, sizeof frame->module - 1);
    return 1;
  }
  return 0;
}

/* Records the frames between the signal's own and those of the server. */
static void record_stack(const void* signal_frame) {
  void* stack[kMostFrames] = {NULL};
  const int depth = backtrace(stack, kMostFrames);
  int i = 0;
  while (i < depth && stack[i] != signal_frame) ++i;
  for (++i; i < depth && (i + 1 == depth || stack[i + 1] != call_site); ++i) {
    Frame* frame = &record->frames[record->frame_count];
    frame->offset = (uintptr_t)stack[i];
    if (dl_iterate_phdr(find_module, frame) != 0) ++record->frame_count;
  }
}
#else
static void record_stack(const void* signal_frame) { (void)signal_frame; }
#endif

static void on_fatal_signal(int number, siginfo_t* info, void* context) {
  /* Walking a smashed stack may fault in turn; the first signal is the one that counts. */
  if (record->signal != 0) _exit(1);
  record->signal = number;
  const bool has_address = (number == SIGSEGV || number == SIGBUS) && info->si_code > 0;
  for (size_t i = 0; has_address && i < buffer_count; ++i) {
    const uintptr_t address = (uintptr_t)info->si_addr;
    const uintptr_t start = (uintptr_t)buffers[i].pages - kGuardBytes;
    if (address < start || address - start >= buffers[i].page_bytes + 2 * (size_t)kGuardBytes) {
      continue;
    }
    record->buffer = (int64_t)i;
    record->offset = (intptr_t)(address - (uintptr_t)buffers[i].data);
  }
#ifdef REG_ERR
  record->access = (((ucontext_t*)context)->uc_mcontext.gregs[REG_ERR] & 2) != 0 ? kWrite : kRead;
#else
  (void)context;
#endif
  alarm(2); /* the walk takes locks that the target may hold */
  record_stack(__builtin_return_address(0));
  _exit(1);
}

static void catch_signals(void) {
  /* The handler needs a stack of its own when the target's has overflowed. */
  static unsigned char handler_stack[128 << 10];
  const int numbers[] = {SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
  const stack_t stack = {.ss_sp = handler_stack, .ss_size = sizeof handler_stack};
  struct sigaction action;
  memset(&action, 0, sizeof action);
  action.sa_sigaction = on_fatal_signal;
  action.sa_flags = SA_SIGINFO | SA_NODEFER | SA_ONSTACK;
  sigaltstack(&stack, NULL);
  record_stack(NULL); /* its first use loads a library */
  for (size_t i = 0; i < sizeof numbers / sizeof *numbers; ++i) {
    sigaction(numbers[i], &action, NULL);
  }
}

/* ---- The floating-point mode: rounding, flushing to zero, and traps. <fenv.h> would need libm. */

static uint64_t float_mode(void) {
#if defined(__x86_64__) || defined(__i386__)
  uint32_t sse = 0;
  uint16_t x87 = 0;
  __asm__ volatile("stmxcsr %0\n\tfnstcw %1" : "+m"(sse), "+m"(x87));
  return (uint64_t)x87 << 32 | sse >> 6; /* the low bits are the flags of past exceptions */
#elif defined(__aarch64__)
  uint64_t control = 0;
  __asm__ volatile("mrs %0, fpcr" : "=r"(control));
  return control;
#else
  /* Elsewhere it is told from arithmetic, which shows no traps. */
  static volatile float one = 1.0F;
  static volatile float step = 0x1.8p-24F;
  static volatile float smallest = 0x1p-126F;
  const volatile float up = one + step;
  const volatile float down = -one - step;
  const volatile float subnormal = smallest / (one + one);
  return (up > 1.0F ? 1U : 0U) | (down < -1.0F ? 2U : 0U) | (subnormal > 0.0F ? 4U : 0U);
#endif
}

static uint64_t mode_before_loading;

/* ---- The declaration. */

static void put_names(const char* const* names) {
  size_t count = 0;
  while (names != NULL && count < kMostDeclared && names[count] != NULL) ++count;
  put_word((int64_t)count);
  for (size_t i = 0; i < count; ++i) put_text(names[i]);
}

static void put_leniencies(const StridewiseLeniency* leniencies) {
  size_t count = 0;
  while (leniencies != NULL && count < kMostDeclared && leniencies[count].operators) ++count;
  if (count == 0) return;
  put("SW-LENI\n", kTagBytes);
  put_word((int64_t)count);
  for (size_t i = 0; i < count; ++i) {
    put_text(leniencies[i].operators);
    put_text(leniencies[i].allows);
    put_text(leniencies[i].reason);
  }
}

static void put_declaration(const StridewiseTarget* target) {
  size_t count = 0;
  put_leniencies(target->leniencies);
  put("SW-DECL\n", kTagBytes);
  put_word(kProtocolVersion);
  put_word(target->version);
  put_text(target->name);
  put_word(target->promises);
  put_word((int64_t)target->dtypes);
  put_word(target->dim_orders);
  put_word((int64_t)target->max_rank);
  put_word((int64_t)target->read_padding_bytes);
  put_word(kHasAsan + 2 * kHasUbsan + 4 * kHasMsan);

  const char* const* operators = target->operators;
  while (operators != NULL && count < kMostDeclared && operators[count] != NULL) ++count;
  put_word((int64_t)count);
  for (size_t i = 0; i < count; ++i) {
    put_text(operators[i]);
    put_text(stridewise_source_file == NULL ? NULL : stridewise_source_file(operators[i]));
  }

  const StridewiseRestriction* restrictions = target->restrictions;
  count = 0;
  while (restrictions != NULL && count < kMostDeclared && restrictions[count].operators) ++count;
  put_word((int64_t)count);
  for (size_t i = 0; i < count; ++i) {
    put_text(restrictions[i].operators);
    put_text(restrictions[i].when);
    put_text(restrictions[i].reason);
  }

  const StridewiseVariant* variants = target->variants;
  count = 0;
  while (variants != NULL && count < kMostDeclared && variants[count].name != NULL) ++count;
  put_word((int64_t)count);
  for (size_t i = 0; i < count; ++i) {
    put_text(variants[i].name);
    put_names(variants[i].paths);
  }

  const int64_t* sizes = target->sizes_of_interest;
  count = 0;
  while (sizes != NULL && count < kMostDeclared && sizes[count] > 0) ++count;
  put_words(sizes, count);
  flush();
}

/* ---- One call. */

static char* get_text(void) {
  const size_t length = get_count();
  char* text = allocate(length + 1, 1);
  get(text, length);
  return text;
}

/* A dim of -1, or sizes[0] at rank 0, must not find another plausible size. */
static int64_t* get_fenced_words(size_t* count) {
  enum { kFenceWords = 2, kFenceValue = 0x5a5a5a5 };
  *count = get_count();
  int64_t* words = (int64_t*)allocate(*count + kFenceWords * 2UL, sizeof *words) + kFenceWords;
  for (size_t i = 0; i < *count; ++i) words[i] = get_word();
  for (size_t i = 0; i < kFenceWords; ++i) {
    (words - kFenceWords)[i] = words[*count + i] = kFenceValue;
  }
  set_poison(words - kFenceWords, kFenceWords * sizeof *words, true);
  set_poison(words + *count, kFenceWords * sizeof *words, true);
  return words;
}

static const double* get_reals(size_t count) {
  double* reals = allocate(count, sizeof *reals);
  for (size_t i = 0; i < count; ++i) {
    const int64_t bits = get_word();
    memcpy(&reals[i], &bits, sizeof bits);
  }
  return reals;
}

/* Null for buffer -1, and for one that found no room. */
static void* get_address(void) {
  const int64_t buffer = get_word();
  const int64_t offset = get_word();
  if (buffer >= (int64_t)buffer_count) give_up("a request names a buffer that it does not hold");
  return buffer < 0 || buffers[buffer].data == NULL ? NULL : buffers[buffer].data + offset;
}

static void get_tensor(StridewiseTensor* tensor) {
  size_t stride_count = 0;
  tensor->data = get_address();
  tensor->dtype = (int32_t)get_word();
  tensor->element_bytes = get_count();
  tensor->capacity = get_word();
  tensor->dynamic = get_word() != 0;
  tensor->sizes = get_fenced_words(&tensor->rank);
  tensor->strides = get_fenced_words(&stride_count);
  tensor->dim_order = get_fenced_words(&tensor->dim_order_count);
  if (stride_count != tensor->rank) give_up("a request holds a tensor without its strides");
}

static void get_argument(StridewiseArgument* argument, const StridewiseTensor* tensors) {
  argument->name = get_text();
  argument->kind = (StridewiseArgumentKind)get_count();
  switch (argument->kind) {
    case STRIDEWISE_ARGUMENT_NONE:
      break;
    case STRIDEWISE_ARGUMENT_INT:
    case STRIDEWISE_ARGUMENT_BOOL:
      argument->integer = get_word();
      break;
    case STRIDEWISE_ARGUMENT_DOUBLE:
      argument->real = *get_reals(1);
      break;
    case STRIDEWISE_ARGUMENT_INTS:
      argument->ints = get_address();
      argument->count = get_count();
      break;
    case STRIDEWISE_ARGUMENT_DOUBLES:
      argument->count = get_count();
      argument->reals = get_reals(argument->count);
      break;
    case STRIDEWISE_ARGUMENT_TENSOR:
    case STRIDEWISE_ARGUMENT_TENSORS:
      argument->tensors = tensors + get_count();
      argument->count = get_count();
      break;
    case STRIDEWISE_ARGUMENT_STRING:
      argument->text = get_text();
      break;
    default:
      give_up("a request holds an argument of an unknown kind");
  }
}

/* A copy of what the target has handed to stridewise_return(). */
typedef struct Result {
  struct Result* next;
  int32_t dtype;
  size_t rank;
  int64_t* sizes;
  int64_t* strides;    /* null for row-major */
  unsigned char* data; /* in row-major order */
  size_t bytes;
} Result;

typedef struct Results {
  Result* first;
  Result** end;
  size_t count;
  int64_t room_bytes;
} Results;

static size_t element_bytes(int32_t dtype) {
  static const unsigned char kBytes[] = {1, 1, 2, 4, 8, 2, 4, 8, 4, 8, 16, 1, 0, 0, 0,
                                         2, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1,  1, 2, 4, 8};
  return dtype >= 0 && (size_t)dtype < sizeof kBytes ? kBytes[dtype] : 0;
}

static int64_t* copy_of(const int64_t* words, size_t count) {
  int64_t* copy = allocate(count, sizeof *copy);
  for (size_t i = 0; i < count; ++i) copy[i] = words[i];
  check_is_set(copy, count * sizeof *copy);
  return copy;
}

/* 0 for sizes that are negative or need more than the room, since the suite will not read those. */
static int64_t bytes_to_send(const Result* result, int64_t room_bytes) {
  int64_t bytes = (int64_t)element_bytes(result->dtype);
  for (size_t dim = 0; dim < result->rank; ++dim) {
    if (result->sizes[dim] <= 0 || bytes > room_bytes / result->sizes[dim]) return 0;
    bytes *= result->sizes[dim];
  }
  return bytes <= room_bytes && (uint64_t)bytes < SIZE_MAX / 2 ? bytes : 0;
}

static unsigned char* gather(const Result* result, size_t dim, const unsigned char* source,
                             unsigned char* next) {
  const size_t width = element_bytes(result->dtype);
  if (dim == result->rank) return (unsigned char*)memcpy(next, source, width) + width;
  for (int64_t i = 0; i < result->sizes[dim]; ++i) {
    next = gather(result, dim + 1, source + i * result->strides[dim] * (int64_t)width, next);
  }
  return next;
}

static void take_result(StridewiseCall* call, const StridewiseTensor* tensor) {
  Results* results = call->caller;
  Result* result = allocate(1, sizeof *result);
  *results->end = result;
  results->end = &result->next;
  ++results->count;
  result->dtype = tensor->dtype;
  result->rank = least(tensor->rank, STRIDEWISE_MAX_RANK * 4UL);
  result->sizes = copy_of(tensor->sizes, result->rank);
  if (tensor->strides != NULL) result->strides = copy_of(tensor->strides, result->rank);
  if (tensor->data == NULL) return;
  result->bytes = (size_t)bytes_to_send(result, results->room_bytes);
  if (result->bytes == 0) return;
  results->room_bytes -= (int64_t)result->bytes;
  result->data = allocate(result->bytes, 1);
  if (result->strides == NULL) memcpy(result->data, tensor->data, result->bytes);
  if (result->strides != NULL) gather(result, 0, tensor->data, result->data);
  check_is_set(result->data, result->bytes);
  const bool is_complex =
      result->dtype >= STRIDEWISE_COMPLEX32 && result->dtype <= STRIDEWISE_COMPLEX128;
  swap_if_big_endian(result->data, result->bytes,
                     element_bytes(result->dtype) / (is_complex ? 2 : 1));
}

static void put_results(const Results* results) {
  put_word((int64_t)results->count);
  for (const Result* result = results->first; result != NULL; result = result->next) {
    put_word(result->dtype);
    put_words(result->sizes, result->rank);
    put_words(result->strides, result->strides == NULL ? 0 : result->rank);
    put_bytes(result->data, result->bytes);
  }
}

/* All that can end the process for the target's fault happens in here, before a reply has begun. */
__attribute__((noinline)) static StridewiseAnswer call_target(const StridewiseTarget* target,
                                                              StridewiseCall* call, char* path) {
  call_site = __builtin_return_address(0);
  set_sealed(true);
  record->phase = kInCall;
  const StridewiseAnswer answer = target->call(call);
  set_sealed(false);
  if (call->path != NULL) strncpy(path, call->path, STRIDEWISE_MESSAGE_BYTES - 1);
  call->message[STRIDEWISE_MESSAGE_BYTES - 1] = '\0';
  check_is_set(call->message, strlen(call->message));
  for (size_t i = 0; i < buffer_count; ++i) {
    check_is_set(buffers[i].window, (size_t)(buffers[i].window_end - buffers[i].window));
  }
  record->phase = kBetweenCalls;
  return answer;
}

static void serve_call(const StridewiseTarget* target) {
  Results results = {.end = &results.first};
  StridewiseCall call = {.take_result = take_result, .caller = &results};
  call.op = get_text();
  call.variant = get_count();
  const bool at_start = get_word() != 0;
  results.room_bytes = get_word();
  const bool has_room = get_buffers(at_start);

  /* The target gets a copy, so that it cannot lead the reply astray by spoiling the structs. */
  const size_t tensor_count = get_count();
  StridewiseTensor* tensors = allocate(tensor_count + 1, sizeof *tensors);
  StridewiseTensor* given = allocate(tensor_count + 1, sizeof *tensors);
  for (size_t i = 0; i < tensor_count; ++i) get_tensor(&tensors[i]);
  memcpy(given, tensors, tensor_count * sizeof *tensors);
  call.out_count = least(get_count(), tensor_count);
  call.outs = given + tensor_count - call.out_count;
  call.out_is_list = get_word() != 0;
  call.argument_count = get_count();
  StridewiseArgument* arguments = allocate(call.argument_count, sizeof *arguments);
  for (size_t i = 0; i < call.argument_count; ++i) get_argument(&arguments[i], given);
  call.arguments = arguments;

  char path[STRIDEWISE_MESSAGE_BYTES] = "";
  const uint64_t mode = float_mode();
  if (!has_room) buffer_count = 0;
  const StridewiseAnswer answer =
      has_room ? call_target(target, &call, path) : STRIDEWISE_UNSUPPORTED;
  const int mode_change = float_mode() != mode ? 1 : mode != mode_before_loading ? 2 : 0;

  put("SW-DONE\n", kTagBytes);
  put_word(answer);
  put_text(has_room ? call.message : "the server has no room for the tensors");
  put_text(path);
  put_word(mode_change);
  put_stray_write();
  put_word((int64_t)tensor_count);
  for (size_t i = 0; i < tensor_count; ++i) {
    put_word((int64_t)i);
    put_words(tensors[i].sizes, tensors[i].rank);
    put_words(tensors[i].strides, tensors[i].rank);
    put_words(tensors[i].dim_order, tensors[i].dim_order_count);
  }
  put_word((int64_t)buffer_count);
  for (size_t i = 0; i < buffer_count; ++i) {
    swap_if_big_endian(buffers[i].data, buffers[i].bytes, buffers[i].unit);
    put_word((int64_t)i);
    put_bytes(buffers[i].data, buffers[i].bytes);
  }
  put_results(&results);
  flush();

  free_blocks();
  for (size_t i = 0; i < buffers_kept && (i < buffer_count || !has_room); ++i) {
    if (!has_room || buffers[i].page_bytes > kLargestKeptBytes) unmap(&buffers[i]);
  }
}

/* Returns true for a call, of which it reads only the tag, and false for a request to open. */
static bool get_request(void) {
  char tag[kTagBytes];
  get(tag, sizeof tag);
  if (memcmp(tag, "SW-CALL\n", kTagBytes) == 0) return true;
  if (memcmp(tag, "SW-OPEN\n", kTagBytes) != 0) give_up("its input is no request of the suite's");
  get_word(); /* the suite compares the versions */
  return false;
}

/* One session. */
int main(void) {
  const StridewiseTarget* target = stridewise_target();
  if (target == NULL) give_up("the target's stridewise_target() returned null");
  if (target->call == NULL) give_up("the target declares no 'call' function");
  catch_signals();
  put_declaration(target);
  while (get_request()) serve_call(target);
  record->phase = kAskedToOpen;
  _exit(0); /* the target's destructors are no part of any case */
}

/* ---- The supervisor. */

static void wake(int number) { (void)number; }

/* A session that hangs does not see the suite go, so this does. */
static int await_session(pid_t session) {
  int status = 0;
  while (waitpid(session, &status, WNOHANG) != session) {
    struct pollfd suite = {.fd = requests_fd, .events = POLLRDHUP};
    if (poll(&suite, 1, 20) <= 0) continue;
    kill(session, SIGKILL);
    waitpid(session, NULL, 0);
    _exit(0);
  }
  return status;
}

/* Only a death within a call can be a reply. After any other the streams are out of step. */
static void report_death(int status) {
  int number = record->signal;
  if (number == 0 && WIFSIGNALED(status)) number = WTERMSIG(status);
  if (record->phase != kInCall) {
    if (number != 0) signal(number, SIG_DFL), raise(number);
    _exit(WEXITSTATUS(status));
  }
  put("SW-DIED\n", kTagBytes);
  put_word(number);
  put_word(number == 0 ? WEXITSTATUS(status) : 0);
  put_word(record->buffer);
  put_word(record->offset);
  put_word(record->access);
  put_word((int64_t)record->frame_count);
  for (size_t i = 0; i < record->frame_count; ++i) {
    put_text(record->frames[i].module);
    put_word((int64_t)record->frames[i].offset);
  }
  flush();
}

/* It runs before the target's static constructors, and returns only in a session. So what they
 * print goes to standard error, and the threads that they start are not lost in the fork. */
__attribute__((constructor(101))) static void supervise(void) {
  if (isatty(STDIN_FILENO)) {
    give_up("give this program to stridewise as its --target, and not a terminal as its input");
  }
  requests_fd = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3);
  replies_fd = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3);
  const int nothing = open("/dev/null", O_RDONLY);
  if (requests_fd < 0 || replies_fd < 0 || nothing < 0) give_up("could not take over its streams");
  dup2(nothing, STDIN_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  setvbuf(stdout, NULL, _IOLBF, BUFSIZ); /* or an abort would lose its message */
  mode_before_loading = float_mode();
  record = mmap(NULL, sizeof *record, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (record == MAP_FAILED) give_up("out of memory");

  for (;;) {
    if (record->phase != kAskedToOpen && get_request()) give_up("a call came outside a session");
    memset(record, 0, sizeof *record);
    record->buffer = -1;
    signal(SIGCHLD, wake);
    const pid_t session = fork();
    if (session < 0) give_up("could not fork");
    if (session == 0) break;
    const int status = await_session(session);
    if (record->phase != kAskedToOpen) report_death(status);
  }
  signal(SIGCHLD, SIG_DFL);
#ifdef __linux__
  prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
}
