/* A clone of contiguous tensors, for the tests that build a server. FAULT plants a fault in it. */
#include <fenv.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <stridewise/target.h>
#include <string.h>
#include <unistd.h>

static bool planted(const char* fault) {
  const char* name = getenv("FAULT");
  return name != NULL && strcmp(name, fault) == 0;
}

static int to_pool[2];
static int from_pool[2];

static void* run_pool(void* nothing) {
  char byte = 0;
  while (read(to_pool[0], &byte, 1) == 1 && write(from_pool[1], &byte, 1) == 1) {
  }
  return nothing;
}

/* As libraries do, it prints and starts a thread as it is loaded. */
__attribute__((constructor)) static void load(void) {
  pthread_t pool;
  puts("welcome to the kernels");
  if (pipe(to_pool) != 0 || pipe(from_pool) != 0) abort();
  pthread_create(&pool, NULL, run_pool, NULL);
  if (planted("slow_start")) sleep(1);
  if (planted("rounding_on_load")) fesetround(FE_UPWARD);
}

static void copy(char* to, const char* from, size_t bytes) {
  char* volatile scratch = malloc(8);
  for (size_t i = 0; i < bytes; ++i) to[i] = from[i];
  if (planted("read_past_end")) to[0] = (char)(to[0] + from[bytes] - from[bytes + 1]);
  if (planted("heap_overflow")) scratch[8] = 0;
  if (planted("unset")) memcpy(to, scratch, 1);
  if (planted("rounding")) fesetround(FE_UPWARD);
  free(scratch);
}

/* Hands back every second element of a longer array. */
static void return_clone(StridewiseCall* call, const StridewiseTensor* self) {
  const size_t width = self->element_bytes;
  const size_t count = (size_t)stridewise_numel(self);
  int64_t strides[STRIDEWISE_MAX_RANK];
  StridewiseTensor result = *self;
  char* spread = calloc(2 * count + 1, width);
  for (size_t i = 0; i < count; ++i) {
    copy(spread + 2 * i * width, (const char*)self->data + i * width, width);
  }
  for (size_t dim = 0; dim < self->rank; ++dim) strides[dim] = 2 * self->strides[dim];
  result.data = spread + (planted("returns_late") ? width : 0);
  result.strides = strides;
  stridewise_return(call, &result);
  free(spread);
}

static bool returns_results(void) { return planted("returns") || planted("returns_late"); }

static StridewiseAnswer run(StridewiseCall* call) {
  const StridewiseTensor* self = call->arguments[0].tensors;
  const size_t bytes = (size_t)stridewise_numel(self) * self->element_bytes;
  char byte = 0;
  if (write(to_pool[1], &byte, 1) != 1 || read(from_pool[0], &byte, 1) != 1) abort();
  if (returns_results()) {
    return_clone(call, self);
  } else {
    stridewise_resize(call->outs, self->sizes, self->rank);
    if (bytes > 0) copy(call->outs->data, self->data, bytes);
    if (planted("past_four") && stridewise_numel(self) > 4) ((char*)call->outs->data)[0] ^= 1;
  }
  return STRIDEWISE_ACCEPTED;
}

const StridewiseTarget* stridewise_target(void) {
  static const char* const kOperators[] = {"aten::clone", NULL};
  static StridewiseTarget target = {.version = STRIDEWISE_TARGET_VERSION,
                                    .name = "served",
                                    .operators = kOperators,
                                    .call = run,
                                    .promises = STRIDEWISE_VALID_CALLS_ONLY,
                                    .dim_orders = STRIDEWISE_CONTIGUOUS_ONLY};
  if (returns_results()) target.promises |= STRIDEWISE_RETURNS_RESULTS;
  return &target;
}
