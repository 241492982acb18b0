#include "restrictions.h"

#include <initializer_list>

namespace stridewise::executorch_target {
namespace {

constexpr const char* kWideParameters =
    "scales are float64, zero points int64, and the floats not bfloat16";

// A restriction is here only if a check or a document of ExecuTorch's says so in as many words. A
// refusal that is a side effect of some other check is a finding.
constexpr StridewiseRestriction kRestrictions[] = {
    // Only an operator that is given a dim order converts between the two.
    {"*", "mixed_orders and not dim_order.length >= 0",
     "operands are all contiguous or all channels-last"},
    {"_empty_dim_order _to_dim_order_copy _clone_dim_order",
     "dim_order.layout == other"
     " or dim_order.layout == contiguous and out.layout != contiguous"
     " or dim_order.layout == channels_last and out.layout != channels_last",
     "dim_order is contiguous or channels-last, and is the out's entry for entry"},
    {"as_strided_copy diagonal_copy expand_copy pixel_shuffle reflection_pad2d reflection_pad3d "
     "repeat select_scatter squeeze_copy.dim squeeze_copy.dims stack unbind_copy unfold_copy "
     "view_copy max.dim min.dim mean mean.dim sum.dim_IntList var.dim",
     "layout != contiguous", "these kernels expect the default dim order"},
    {"clone", "memory_format != contiguous_format", "the only memory format is the contiguous one"},
    {"copy copy_ _to_dim_order_copy _clone_dim_order", "non_blocking == true", "every copy blocks"},
    {"expand_copy", "implicit == true", "ExecuTorch takes only implicit=false"},
    {"constant_pad_nd", "pad < 0", "padding is not negative"},
    {"roll", "dims.length == 0", "shifts and dims have one length"},
    {"gather scatter.src scatter.value scatter_add", "index.dtype != int64", "indices are int64"},
    {"scatter_add", "layout != contiguous", "this kernel expects the default dim order"},
    {"index_put_", "accumulate == true or indices.rank != 1 or indices.dtype in [bool, uint8]",
     "in place, it only overwrites through a vector of integers"},
    {"quantized_decomposed::mixed_mm quantized_decomposed::mixed_linear",
     "weight_zero_points.rank >= 0 or input.dtype == bfloat16 or out.dtype == bfloat16",
     "there are no zero points, and the floats are float32 or float16"},
    {"pixel_shuffle", "upscale_factor >= 32768", "the factor is less than 32768"},
    {"_native_batch_norm_legit", "training == true", "the kernels are for inference"},
    {"avg_pool2d _adaptive_avg_pool2d", "layout != contiguous",
     "these poolings expect the default dim order"},
    {"_adaptive_avg_pool2d", "self.size[-3] == 0 or output_size == 0",
     "only the batch may be empty"},
    {"convolution", "input.rank == 5", "a convolution has one axis or two"},
    {"convolution_backward", "transposed == true or weight.rank != 4",
     "there are gradients only of a plain convolution over two axes"},
    {"_to_copy full_like tril", "layout != contiguous",
     "these kernels expect the default dim order"},
    {"_to_copy", "memory_format != contiguous_format",
     "the only memory format is the contiguous one"},
    {"_to_copy", "non_blocking == true", "every copy blocks"},
    {"full_like", "memory_format in [channels_last, channels_last_3d]",
     "the memory format is the contiguous one, or is preserved"},
    {"linear", "input.rank == 1", "input has two dimensions or more"},
    {"_cdist_forward _pdist_forward grid_sampler_2d", "layout != contiguous",
     "these kernels expect the default dim order"},
    {"_fft_r2c", "onesided == false", "only one side of a spectrum is supported"},
    {"quantized_decomposed::quantize_per_tensor", "input.dtype == bfloat16",
     "input is not bfloat16"},
    {"quantized_decomposed::quantize_per_tensor.Tensor",
     "input.dtype == bfloat16 or scale.dtype == float32 or zero_point.dtype == int32",
     kWideParameters},
    {"quantized_decomposed::quantize_per_channel quantized_decomposed::quantize_per_token",
     "input.dtype == bfloat16 or scales.dtype == float32 or zero_points.dtype == int32",
     kWideParameters},
    {"quantized_decomposed::dequantize_per_tensor.Tensor",
     "out.dtype == bfloat16 or scale.dtype == float32 or zero_point.dtype == int32",
     kWideParameters},
    {"quantized_decomposed::dequantize_per_tensor quantized_decomposed::dequantize_per_channel "
     "quantized_decomposed::dequantize_per_token",
     "out.dtype == bfloat16", "the out is not bfloat16"},
    {"quantized_decomposed::choose_qparams.Tensor", "input.dtype in [float16, bfloat16]",
     "input is not of 16 bits"},
    {"quantized_decomposed::choose_qparams_per_token_asymmetric", "input.dtype != float32",
     "input is float32"},
    {"quantized_decomposed::embedding_byte quantized_decomposed::embedding_byte.dtype",
     "indices.dtype == int32", "indices are int64"},
    {},
};

constexpr uint64_t dtype_bits(std::initializer_list<int> codes) {
  uint64_t bits = 0;
  for (const int code : codes) bits |= uint64_t{1} << code;
  return bits;
}

}  // namespace

void declare_restrictions(StridewiseTarget& target) {
  // Its kernels dispatch on "real, half, bool and bfloat16", and only some on more.
  target.dtypes = dtype_bits({STRIDEWISE_UINT8, STRIDEWISE_INT8, STRIDEWISE_INT16, STRIDEWISE_INT32,
                              STRIDEWISE_INT64, STRIDEWISE_FLOAT16, STRIDEWISE_FLOAT32,
                              STRIDEWISE_FLOAT64, STRIDEWISE_BOOL, STRIDEWISE_BFLOAT16});
  target.dim_orders = STRIDEWISE_CONTIGUOUS_OR_CHANNELS_LAST;
  target.restrictions = kRestrictions;
}

}  // namespace stridewise::executorch_target
