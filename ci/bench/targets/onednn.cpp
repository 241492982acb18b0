// oneDNN's primitives, generated once for the shapes and run on one thread.
#include <cmath>
#include <map>
#include <oneapi/dnnl/dnnl.hpp>
#include <string_view>

#include "ci/bench/targets/entry.h"

// From the OpenMP runtime that oneDNN brings, whose header clang does not have.
extern "C" void omp_set_num_threads(int count);

namespace stridewise::bench {
namespace {

using dnnl::memory;
using Arguments = std::unordered_map<int, memory>;

const dnnl::engine& cpu() {
  static const dnnl::engine engine(dnnl::engine::kind::cpu, 0);
  return engine;
}

std::function<void()> runner(const dnnl::primitive& primitive, const Arguments& arguments) {
  return [=, stream = dnnl::stream(cpu())] { primitive.execute(stream, arguments); };
}

memory floats(const memory::dims& sizes, void* data) {
  memory::dims strides(sizes.size(), 1);
  for (size_t dim = sizes.size() - 1; dim > 0; --dim) strides[dim - 1] = strides[dim] * sizes[dim];
  return {{sizes, memory::data_type::f32, strides}, cpu(), data};
}

// With leading sizes of 1, up to `rank`.
memory floats(const StridewiseTensor& tensor, size_t rank) {
  memory::dims sizes(rank - tensor.rank, 1);
  sizes.insert(sizes.end(), tensor.sizes, tensor.sizes + tensor.rank);
  return floats(sizes, tensor.data);
}

std::function<void()> prepare_reorder(const StridewiseCall& call) {
  const Transposition job(call);
  const size_t rank = job.sizes.size();
  if (rank >= DNNL_MAX_NDIMS) return {};

  // It reorders bytes and 32-bit integers without converting them. An element of another width is
  // an innermost dimension of those.
  const size_t unit_bytes = job.element_bytes >= 4 ? 4 : 1;
  const auto type = unit_bytes == 4 ? memory::data_type::s32 : memory::data_type::u8;
  memory::dims sizes(job.sizes.begin(), job.sizes.end());
  sizes.push_back(static_cast<memory::dim>(job.element_bytes / unit_bytes));
  memory::dims from_strides(rank + 1, 1);
  memory::dims to_strides(rank + 1, 1);
  memory::dim from_stride = sizes.back();
  memory::dim to_stride = sizes.back();
  for (size_t place = rank; place > 0; --place) {
    from_strides[place - 1] = from_stride;
    to_strides[job.dims[place - 1]] = to_stride;
    from_stride *= sizes[place - 1];
    to_stride *= sizes[job.dims[place - 1]];
  }

  const memory from({sizes, type, from_strides}, cpu(), const_cast<void*>(job.from));
  const memory to({sizes, type, to_strides}, cpu(), job.to);
  return runner(dnnl::reorder(from, to), {{DNNL_ARG_FROM, from}, {DNNL_ARG_TO, to}});
}

std::function<void()> prepare_binary(const StridewiseCall& call) {
  using enum dnnl::algorithm;
  static const std::map<std::string_view, dnnl::algorithm> kKinds{
      {"add.Tensor", binary_add}, {"sub.Tensor", binary_sub}, {"mul.Tensor", binary_mul},
      {"div.Tensor", binary_div}, {"maximum", binary_max},    {"minimum", binary_min}};
  if (!is_unscaled(call)) return {};
  const memory a = floats(*call.arguments[0].tensors, call.outs->rank);
  const memory b = floats(*call.arguments[1].tensors, call.outs->rank);
  const memory out = floats(*call.outs, call.outs->rank);
  return runner(
      dnnl::binary({{kKinds.at(call.op), a.get_desc(), b.get_desc(), out.get_desc()}, cpu()}),
      {{DNNL_ARG_SRC_0, a}, {DNNL_ARG_SRC_1, b}, {DNNL_ARG_DST, out}});
}

// Only with keepdim, which gives the out the input's rank.
std::function<void()> prepare_reduction(const StridewiseCall& call) {
  using enum dnnl::algorithm;
  const std::string_view name = call.op;
  const auto kind = name == "amax"       ? reduction_max
                    : name == "mean.dim" ? reduction_mean
                                         : reduction_sum;
  if (call.outs->rank != call.arguments[0].tensors->rank) return {};
  const memory self = floats(*call.arguments[0].tensors, call.outs->rank);
  const memory out = floats(*call.outs, call.outs->rank);
  return runner(dnnl::reduction({{kind, self.get_desc(), out.get_desc(), 0, 0}, cpu()}),
                {{DNNL_ARG_SRC, self}, {DNNL_ARG_DST, out}});
}

std::function<void()> prepare_softmax(const StridewiseCall& call) {
  const size_t rank = call.outs->rank;
  const memory self = floats(*call.arguments[0].tensors, rank);
  const auto axis = static_cast<int>(
      static_cast<size_t>(call.arguments[1].integer + static_cast<int64_t>(rank)) % rank);
  return runner(
      dnnl::softmax_forward({{dnnl::prop_kind::forward_inference, self.get_desc(), axis}, cpu()}),
      {{DNNL_ARG_SRC, self}, {DNNL_ARG_DST, floats(*call.outs, rank)}});
}

// It gives the variance. That is turned into rstd once, and it is not charged for it.
std::function<void()> prepare_layer_norm(const StridewiseCall& call) {
  const StridewiseArgument* const arguments = call.arguments;
  if (arguments[2].kind == STRIDEWISE_ARGUMENT_NONE ||
      arguments[3].kind == STRIDEWISE_ARGUMENT_NONE)
    return {};
  const int64_t rows = stridewise_numel(&call.outs[1]);
  const int64_t length = stridewise_numel(arguments[2].tensors);
  const auto eps = static_cast<float>(arguments[4].real);
  const memory input = floats({rows, length}, arguments[0].tensors->data);
  const memory variances = floats({rows}, DNNL_MEMORY_ALLOCATE);
  const auto flags = dnnl::normalization_flags::use_scale | dnnl::normalization_flags::use_shift;
  auto run = runner(dnnl::layer_normalization_forward(
                        {{dnnl::prop_kind::forward_training, input.get_desc(), eps, flags}, cpu()}),
                    {{DNNL_ARG_SRC, input},
                     {DNNL_ARG_SCALE, floats({length}, arguments[2].tensors->data)},
                     {DNNL_ARG_SHIFT, floats({length}, arguments[3].tensors->data)},
                     {DNNL_ARG_DST, floats({rows, length}, call.outs[0].data)},
                     {DNNL_ARG_MEAN, floats({rows}, call.outs[1].data)},
                     {DNNL_ARG_VARIANCE, variances}});
  run();
  for (int64_t row = 0; row < rows; ++row)
    static_cast<float*>(call.outs[2].data)[row] =
        1 / std::sqrt(static_cast<const float*>(variances.get_data_handle())[row] + eps);
  return run;
}

}  // namespace

StridewiseTarget declare() {
  static const char* const kOperators[] = {"permute_copy", "add.Tensor",      "sub.Tensor",
                                           "mul.Tensor",   "div.Tensor",      "maximum",
                                           "minimum",      "sum.dim_IntList", "mean.dim",
                                           "amax",         "_softmax",        "native_layer_norm",
                                           nullptr};
  omp_set_num_threads(1);
  return {.name = "onednn", .operators = kOperators};
}

std::function<void()> prepare(StridewiseCall& call) {
  const std::string_view name = call.op;
  if (name == "permute_copy") return prepare_reorder(call);
  if (!is_plain(call, STRIDEWISE_FLOAT32) || call.outs->rank == 0) return {};
  try {
    if (name == "_softmax") return prepare_softmax(call);
    if (name == "native_layer_norm") return prepare_layer_norm(call);
    return call.arguments[1].kind == STRIDEWISE_ARGUMENT_TENSOR ? prepare_binary(call)
                                                                : prepare_reduction(call);
  } catch (const dnnl::error&) {
    return {};  // It has no primitive for these sizes.
  }
}

}  // namespace stridewise::bench
