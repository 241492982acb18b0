// Declares the operator and dtypes of the one kernel that STRIDEWISE_NUMERIC names.
#include <stdexcept>
#include <string>

#include "operators.h"

namespace numeric {
namespace {

constexpr uint64_t bit_of(int32_t dtype) { return uint64_t{1} << dtype; }

constexpr uint64_t kFloats = bit_of(STRIDEWISE_FLOAT16) | bit_of(STRIDEWISE_BFLOAT16) |
                             bit_of(STRIDEWISE_FLOAT32) | bit_of(STRIDEWISE_FLOAT64);
constexpr uint64_t kFloatsAndBool = kFloats | bit_of(STRIDEWISE_BOOL);
constexpr uint64_t kFloatsAndIndex = kFloats | bit_of(STRIDEWISE_INT64);
constexpr uint64_t kReals = kFloatsAndBool | bit_of(STRIDEWISE_UINT8) | bit_of(STRIDEWISE_INT8) |
                            bit_of(STRIDEWISE_INT16) | bit_of(STRIDEWISE_INT32) |
                            bit_of(STRIDEWISE_INT64);
constexpr uint64_t kFourierTypes = bit_of(STRIDEWISE_FLOAT32) | bit_of(STRIDEWISE_FLOAT64) |
                                   bit_of(STRIDEWISE_COMPLEX64) | bit_of(STRIDEWISE_COMPLEX128);

struct Family {
  std::string_view operators;  // separated by spaces
  void (*run)(const StridewiseCall& call);
  uint64_t dtypes = kFloats;
  const char* left_out = "mixed_dtypes";
  const char* reason = "The kernel takes tensors of one dtype.";
  StridewiseDimOrders dim_orders = STRIDEWISE_CONTIGUOUS_ONLY;
};

// A family that takes every valid call in its dtypes, in any dim order.
constexpr Family unrestricted(std::string_view operators, void (*run)(const StridewiseCall&),
                              uint64_t dtypes) {
  return {operators, run, dtypes, nullptr, nullptr, STRIDEWISE_ANY_DIM_ORDER};
}

constexpr const char* kOnlyFloats = "The kernel takes floating-point data.";

constexpr Family kFamilies[] = {
    {"exp expm1 log log1p log2 log10 sqrt rsqrt reciprocal sin cos tan tanh sinh cosh asin acos "
     "atan asinh acosh atanh erf round floor ceil trunc sign abs neg",
     unary},
    {"sigmoid logit gelu elu leaky_relu relu hardtanh clamp", activation},
    {"glu", glu},
    {"add.Tensor add.Scalar sub.Tensor mul.Tensor mul.Scalar div.Tensor div.Scalar div.Tensor_mode "
     "floor_divide fmod.Tensor remainder.Tensor pow.Tensor_Scalar pow.Tensor_Tensor atan2 maximum "
     "minimum",
     binary},
    {"eq.Tensor lt.Tensor", comparison, kFloatsAndBool, "self.dtype == bool or other.dtype == bool",
     kOnlyFloats},
    {"le.Scalar", comparison, kFloatsAndBool, "self.dtype == bool", kOnlyFloats},
    {"where.self", where, kFloatsAndBool, "self.dtype == bool or other.dtype == bool", kOnlyFloats},
    {"sum.dim_IntList mean.dim prod.dim_int", reduction},
    {"cumsum", cumsum},
    {"amax amin", extreme},
    {"argmax argmin max.dim", extreme, kFloatsAndIndex, "self.dtype == int64", kOnlyFloats},
    {"var.correction var_mean.correction", variance},
    {"native_layer_norm native_group_norm _native_batch_norm_legit_no_training", norm},
    {"_softmax _log_softmax", softmax},
    {"mm bmm addmm linear", matmul},
    unrestricted("convolution", convolution, kFloats),
    unrestricted("avg_pool2d", avg_pool, kFloats),
    unrestricted("max_pool2d_with_indices", max_pool, kFloatsAndIndex),
    unrestricted("index.Tensor", index_tensor, kReals),
    unrestricted("embedding", embedding, kReals),
    unrestricted("index_put", index_put, kReals),
    unrestricted("scatter.src scatter_add", scatter, kReals),
    unrestricted("topk", topk, kReals),
    unrestricted("nonzero", nonzero, kReals),
    unrestricted("masked_select", masked_select, kReals),
    unrestricted("tril", tril, kReals),
    unrestricted("arange.start_step", arange, kReals),
    unrestricted("full", full, kReals),
    unrestricted("rand randn", random_fill, kFloats),
    unrestricted("native_dropout", dropout, kFloatsAndBool),
    unrestricted("upsample_bilinear2d.vec", upsample_bilinear, kFloats),
    unrestricted("upsample_nearest2d.vec", upsample_nearest, kFloats | bit_of(STRIDEWISE_UINT8)),
    unrestricted("grid_sampler_2d", grid_sampler, kFloats),
    unrestricted("_cdist_forward", cdist, kFloats),
    unrestricted("_fft_r2c", fft_r2c, kFourierTypes),
    unrestricted("quantized_decomposed::quantize_per_tensor", quantize, kReals),
    unrestricted("quantized_decomposed::dequantize_per_channel", dequantize, kReals),
    unrestricted("quantized_decomposed::choose_qparams.Tensor", choose_qparams, kReals),
    unrestricted("quantized_decomposed::embedding_4bit", embedding_4bit, kReals),
};

Family chosen_family() {
  if (kChosen.name.starts_with("int_")) {
    // A sum of int32 is int64, which would mix dtypes.
    const uint64_t int32 = operator_is("sum.dim_IntList") ? 0 : bit_of(STRIDEWISE_INT32);
    return {kChosen.op, integer_arithmetic, int32 | bit_of(STRIDEWISE_INT64)};
  }
  const auto spaced = [](std::string_view words) { return ' ' + std::string(words) + ' '; };
  for (const Family& family : kFamilies) {
    if (spaced(family.operators).find(spaced(kChosen.op)) != std::string::npos) return family;
  }
  throw std::logic_error("the kernel's operator is in no family");
}

StridewiseAnswer answer(StridewiseCall* call) {
  static const Family kFamily = chosen_family();
  try {
    kFamily.run(*call);
    return STRIDEWISE_ACCEPTED;
  } catch (const std::invalid_argument& why) {
    return stridewise_refuse(call, why.what());
  }
}

// It gives no sizes of interest, variants or paths: the suite must find each fault unaided.
StridewiseTarget declare() {
  const Family family = chosen_family();
  static const char* const kNames[] = {kChosen.op, nullptr};
  static const StridewiseRestriction kRestrictions[] = {{"*", family.left_out, family.reason}, {}};
  return {.version = STRIDEWISE_TARGET_VERSION,
          .name = "numeric",
          .operators = kNames,
          .call = answer,
          .promises = STRIDEWISE_VALID_CALLS_ONLY,
          .dtypes = family.dtypes,
          .dim_orders = family.dim_orders,
          .restrictions = family.left_out == nullptr ? nullptr : kRestrictions};
}

}  // namespace
}  // namespace numeric

const StridewiseTarget* stridewise_target() {
  if (numeric::on(numeric::Kernel::none)) return nullptr;
  static const StridewiseTarget kTarget = numeric::declare();
  return &kTarget;
}
