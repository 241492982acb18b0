/* The C interface through which the suite calls anybody's kernels. It is valid C99 and C++20.
 *
 * A target defines stridewise_target(). It is a shared library, or is linked with the server or
 * into a fuzzer. Zero is the default for every field of the declaration. New fields take the place
 * of `reserved` ones, so a target that has been built stays usable. */
#ifndef STRIDEWISE_TARGET_H
#define STRIDEWISE_TARGET_H

/* NOLINTBEGIN(modernize-*,performance-enum-size): this header is C. */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define STRIDEWISE_TARGET_VERSION 2
#define STRIDEWISE_MAX_RANK 16
#define STRIDEWISE_MESSAGE_BYTES 256

/* Marks a field that a C++ initialiser may leave out without a warning. */
#if defined(__cplusplus) && __cplusplus >= 201402L
#define STRIDEWISE_OR_ZERO = {}
#else
#define STRIDEWISE_OR_ZERO
#endif

/* PyTorch's dtype codes. */
enum {
  STRIDEWISE_UINT8 = 0,
  STRIDEWISE_INT8 = 1,
  STRIDEWISE_INT16 = 2,
  STRIDEWISE_INT32 = 3,
  STRIDEWISE_INT64 = 4,
  STRIDEWISE_FLOAT16 = 5,
  STRIDEWISE_FLOAT32 = 6,
  STRIDEWISE_FLOAT64 = 7,
  STRIDEWISE_COMPLEX32 = 8,
  STRIDEWISE_COMPLEX64 = 9,
  STRIDEWISE_COMPLEX128 = 10,
  STRIDEWISE_BOOL = 11,
  STRIDEWISE_BFLOAT16 = 15,
  STRIDEWISE_FLOAT8_E5M2 = 23,
  STRIDEWISE_FLOAT8_E4M3FN = 24,
  STRIDEWISE_FLOAT8_E5M2FNUZ = 25,
  STRIDEWISE_FLOAT8_E4M3FNUZ = 26,
  STRIDEWISE_UINT16 = 27,
  STRIDEWISE_UINT32 = 28,
  STRIDEWISE_UINT64 = 29,
  STRIDEWISE_NO_TENSOR = -1 /* the dtype of a `none` in a list of tensors */
};

/* A tensor. Without STRIDEWISE_CHECKS_MALFORMED its rank is at most 16, its sizes and strides are
 * 0 or more and fit int32, dim_order is a permutation, the dtype is one of the above, and data is
 * null only if the capacity is 0. Without STRIDEWISE_TAKES_STRIDES it is dense. Two inputs may
 * share their data.
 *
 * A target that resizes an out writes its new `sizes` and `strides`: see stridewise_resize(). */
typedef struct StridewiseTensor {
  void* data;
  int32_t dtype;
  size_t element_bytes;
  size_t rank;
  int64_t* sizes;           /* `rank` entries */
  int64_t* strides;         /* `rank` entries, in elements; a size of 0 counts as 1 */
  const int64_t* dim_order; /* outermost dimension first */
  size_t dim_order_count;   /* equals `rank` unless the tensor is malformed */
  int64_t capacity;         /* elements that `data` has room for */
  bool dynamic;             /* may take other sizes of the same rank within its capacity */
  void* reserved[4] STRIDEWISE_OR_ZERO;
} StridewiseTensor;

typedef enum StridewiseArgumentKind {
  STRIDEWISE_ARGUMENT_NONE,    /* an absent optional */
  STRIDEWISE_ARGUMENT_INT,     /* `integer`; a memory format or a dtype is its PyTorch code */
  STRIDEWISE_ARGUMENT_BOOL,    /* `integer`, 0 or 1 */
  STRIDEWISE_ARGUMENT_DOUBLE,  /* `real` */
  STRIDEWISE_ARGUMENT_INTS,    /* `count` of `ints`; flags are 0 or 1 */
  STRIDEWISE_ARGUMENT_TENSOR,  /* `tensors[0]` */
  STRIDEWISE_ARGUMENT_TENSORS, /* `count` of `tensors` */
  STRIDEWISE_ARGUMENT_DOUBLES, /* `count` of `reals` */
  STRIDEWISE_ARGUMENT_STRING,  /* `text` */
} StridewiseArgumentKind;

/* One argument. A Scalar comes as an INT, a BOOL or a DOUBLE. Empty lists are not null. */
typedef struct StridewiseArgument {
  StridewiseArgumentKind kind;
  const char* name;
  int64_t integer;
  double real;
  size_t count;
  const int64_t* ints;
  const StridewiseTensor* tensors;
  const double* reals STRIDEWISE_OR_ZERO;
  const char* text STRIDEWISE_OR_ZERO;
  void* reserved[4] STRIDEWISE_OR_ZERO;
} StridewiseArgument;

/* One call. It and all that it points to live until the target returns. */
typedef struct StridewiseCall {
  const char* op;                      /* as the target's declaration spells it */
  const StridewiseArgument* arguments; /* all of the schema's, in its order, defaults filled in */
  size_t argument_count;
  StridewiseTensor* outs; /* none if the operator works in place, on its first argument */
  size_t out_count;
  bool out_is_list; /* the schema's out is a Tensor[] */
  size_t variant;   /* index into the declared variants, or 0 */

  /* Optional answers. */
  const char* path;                       /* which of the variant's paths the call took */
  char message[STRIDEWISE_MESSAGE_BYTES]; /* why the call was refused */

  /* For stridewise_return(). */
  void (*take_result)(struct StridewiseCall* call,
                      const StridewiseTensor* result) STRIDEWISE_OR_ZERO;
  void* caller STRIDEWISE_OR_ZERO;
  void* reserved[8] STRIDEWISE_OR_ZERO;
} StridewiseCall;

typedef enum StridewiseAnswer {
  STRIDEWISE_ACCEPTED,
  STRIDEWISE_REFUSED,
  STRIDEWISE_UNSUPPORTED /* the kernel was not asked: the call is counted, and not judged */
} StridewiseAnswer;

typedef enum StridewiseDimOrders {
  STRIDEWISE_ANY_DIM_ORDER,
  STRIDEWISE_CONTIGUOUS_ONLY,
  STRIDEWISE_CONTIGUOUS_OR_CHANNELS_LAST
} StridewiseDimOrders;

/* What a target promises. A case that needs a promise which was not made is not sent. */
enum {
  /* Refuses malformed tensors: see StridewiseTensor. */
  STRIDEWISE_CHECKS_MALFORMED = 1,
  /* Refuses an out that overlaps an input or another out. */
  STRIDEWISE_CHECKS_OVERLAP = 2,
  /* Works on data at any address, not only at multiples of the element size. */
  STRIDEWISE_TAKES_MISALIGNED = 4,
  /* A refused call leaves the bytes and sizes of every out as they were. */
  STRIDEWISE_REFUSAL_KEEPS_OUTS = 8,
  /* Holds sizes and strides in 64 bits, so need not refuse a result that passes int32. */
  STRIDEWISE_WIDE_SIZES = 16,
  /* Inputs may be views with any strides of 0 or more. `data` is the first element, `capacity`
   * counts from it to the end of the storage, and `dim_order` sorts the strides that are used. */
  STRIDEWISE_TAKES_STRIDES = 32,
  /* A true may be any nonzero byte. It converts to 1, and a copy may keep it or make it 1. */
  STRIDEWISE_TAKES_ANY_BOOL = 64,
  /* The kernels check nothing. No invalid call is sent, nor one outside the declared limits. */
  STRIDEWISE_VALID_CALLS_ONLY = 128,
  /* The kernels check by assertion, so abort() is how they refuse a call. */
  STRIDEWISE_ABORT_IS_REFUSAL = 256,
  /* The target owns its results, and hands each to stridewise_return(). The outs have no data, and
   * say only which dtype is wanted. No rule about outs applies. */
  STRIDEWISE_RETURNS_RESULTS = 512
};

/* Valid calls that the target may refuse. What it accepts must still be right. */
typedef struct StridewiseRestriction {
  const char* operators; /* names separated by spaces, or "*" */
  const char* when;      /* a predicate on the case, such as "pad < 0" */
  const char* reason;
} StridewiseRestriction;

/* A liberty in the arithmetic of some operators. It widens their bounds, and reports show it. */
typedef struct StridewiseLeniency {
  const char* operators; /* names separated by spaces */
  /* "own-dtype", "float32", "float16" or "bfloat16" for the type of the intermediates; "tf32";
   * "cancellation", as in a one-pass variance; or "varying", for other bits from call to call. */
  const char* allows;
  const char* reason;
} StridewiseLeniency;

/* One way to run the same kernels, such as an instruction set. */
typedef struct StridewiseVariant {
  const char* name;
  const char* const* paths; /* labels that a full gate should see; ends with NULL; may be NULL */
} StridewiseVariant;

typedef struct StridewiseTarget {
  uint32_t version; /* STRIDEWISE_TARGET_VERSION */
  const char* name;
  const char* const* operators; /* as "slice_copy" or "aten::slice_copy.Tensor"; ends with NULL */
  StridewiseAnswer (*call)(StridewiseCall* call);
  uint32_t promises;

  /* A valid call outside these four may be refused. */
  uint64_t dtypes; /* bit `code` for each dtype; 0 for all */
  StridewiseDimOrders dim_orders;
  size_t max_rank;                           /* 0 for 16 */
  const StridewiseRestriction* restrictions; /* ends with an entry of NULLs; may be NULL */

  size_t read_padding_bytes;            /* how far past the end of an input it may read */
  const StridewiseVariant* variants;    /* ends with an entry of NULLs; may be NULL */
  const int64_t* sizes_of_interest;     /* tile widths and thresholds; ends with 0; may be NULL */
  const StridewiseLeniency* leniencies; /* ends with an entry of NULLs; may be NULL */
  void* reserved[15];
} StridewiseTarget;

/* The one symbol that a target must define. The result must stay valid while it is loaded. */
__attribute__((visibility("default"))) const StridewiseTarget* stridewise_target(void);

/* Optional: the file that holds an operator's kernel, from the root of its repository, as "PATH" or
 * "PATH:LINE"; or NULL. Reports put the operator's findings there. The text is copied at once. */
__attribute__((visibility("default"))) const char* stridewise_source_file(const char* op);

/* With STRIDEWISE_RETURNS_RESULTS, gives the call's next result. Only its data, dtype, rank, sizes
 * and strides are read, and they are copied at once. Null strides mean row-major. */
static inline void stridewise_return(StridewiseCall* call, const StridewiseTensor* result) {
  call->take_result(call, result);
}

/* Conveniences for adapters. The suite does not use them to judge. */

/* Records why the call is refused, and returns STRIDEWISE_REFUSED. */
static inline StridewiseAnswer stridewise_refuse(StridewiseCall* call, const char* why) {
  size_t length = 0;
  for (; why[length] != '\0' && length + 1 < STRIDEWISE_MESSAGE_BYTES; ++length) {
    call->message[length] = why[length];
  }
  call->message[length] = '\0';
  return STRIDEWISE_REFUSED;
}

/* The element count of a well-formed tensor. */
static inline int64_t stridewise_numel(const StridewiseTensor* tensor) {
  int64_t count = 1;
  for (size_t dim = 0; dim < tensor->rank; ++dim) count *= tensor->sizes[dim];
  return count;
}

/* Gives a well-formed out new sizes and the strides that follow. Returns false, having changed
 * nothing, if the out cannot take them or they do not fit int32. */
static inline bool stridewise_resize(StridewiseTensor* out, const int64_t* sizes, size_t rank) {
  int64_t strides[STRIDEWISE_MAX_RANK];
  int64_t stride = 1;
  bool empty = false;
  if (rank != out->rank || rank > STRIDEWISE_MAX_RANK) return false;
  for (size_t place = rank; place > 0; --place) {
    const int64_t dim = out->dim_order[place - 1];
    if (sizes[dim] < 0 || sizes[dim] > INT32_MAX || stride > INT32_MAX) return false;
    if (!out->dynamic && sizes[dim] != out->sizes[dim]) return false;
    strides[dim] = stride;
    stride *= sizes[dim] == 0 ? 1 : sizes[dim];
    empty = empty || sizes[dim] == 0;
  }
  if (!empty && stride > out->capacity) return false;
  for (size_t place = 0; place < rank; ++place) {
    const int64_t dim = out->dim_order[place];
    out->sizes[dim] = sizes[dim];
    out->strides[dim] = strides[dim];
  }
  return true;
}

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*,performance-enum-size) */

#endif /* STRIDEWISE_TARGET_H */
