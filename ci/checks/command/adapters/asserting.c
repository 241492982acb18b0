/* A t_copy of one float that checks by abort(). FAULT picks a mistake. */
#include <stdlib.h>
#include <stridewise/target.h>

#ifndef FAULT
#define FAULT 0
#endif

enum { kNone, kSmashesStack, kKeepsState };

static StridewiseAnswer call(StridewiseCall* made) {
  static int calls_in_a_row; /* of the second variant */
  const StridewiseTensor* self = made->arguments[0].tensors;
  char ranks[2];
  if (FAULT == kSmashesStack && self->rank > 2) {
    volatile char* volatile start = ranks;
    for (size_t i = 0; i < 12; ++i) start[i] = (char)self->rank;
    return STRIDEWISE_REFUSED;
  }
  if (self->rank > 2) abort();
  calls_in_a_row = made->variant == 1 ? calls_in_a_row + 1 : 0;
  if (FAULT != kKeepsState || calls_in_a_row < 4) {
    *(float*)made->outs[0].data = *(const float*)self->data;
  }
  return STRIDEWISE_ACCEPTED;
}

const StridewiseTarget* stridewise_target(void) {
  static const char* const operators[] = {"t_copy", NULL};
  static const StridewiseVariant variants[] = {{"a", NULL}, {"b", NULL}, {NULL, NULL}};
  static const StridewiseTarget target = {.version = STRIDEWISE_TARGET_VERSION,
                                          .operators = operators,
                                          .call = call,
                                          .promises = STRIDEWISE_ABORT_IS_REFUSAL,
                                          .variants = variants};
  return &target;
}
