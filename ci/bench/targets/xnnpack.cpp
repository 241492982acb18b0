// The operators of the XNNPACK in ExecuTorch's wheel, set up once and run on one thread.
#include <algorithm>
#include <bit>
#include <memory>
#include <string_view>

#include "ci/bench/targets/entry.h"

// The wheel exports these and ships no header for them. A status of 0 is success.
extern "C" {
using Create = int(uint32_t flags, void** op);
using Reshape = int(void* op, size_t rank, const size_t* sizes, const size_t* dims, void* pool);
using Setup = int(void* op, const void* from, void* to);
Create xnn_create_transpose_nd_x8, xnn_create_transpose_nd_x16, xnn_create_transpose_nd_x32,
    xnn_create_transpose_nd_x64;
Reshape xnn_reshape_transpose_nd_x8, xnn_reshape_transpose_nd_x16, xnn_reshape_transpose_nd_x32,
    xnn_reshape_transpose_nd_x64;
Setup xnn_setup_transpose_nd_x8, xnn_setup_transpose_nd_x16, xnn_setup_transpose_nd_x32,
    xnn_setup_transpose_nd_x64;
int xnn_create_binary_elementwise_nd(int kind, int datatype, const void* a_scales,
                                     const void* b_scales, const void* out_scales, uint32_t flags,
                                     void** op);
int xnn_reshape_binary_elementwise_nd(void* op, size_t a_rank, const size_t* a_sizes, size_t b_rank,
                                      const size_t* b_sizes, void* pool);
int xnn_setup_binary_elementwise_nd(void* op, const void* a, const void* b, void* out);
Create xnn_create_softmax_nc_f32;
int xnn_reshape_softmax_nc_f32(void* op, size_t length, size_t from_stride, size_t to_stride,
                               size_t rows, void* pool);
Setup xnn_setup_softmax_nc_f32;
int xnn_initialize(const void* allocator);
int xnn_run_operator(void* op, void* pool);
int xnn_delete_operator(void* op);
}

namespace stridewise::bench {
namespace {

constexpr struct {
  Create* create;
  Reshape* reshape;
  Setup* setup;
} kByLogWidth[] = {
    {xnn_create_transpose_nd_x8, xnn_reshape_transpose_nd_x8, xnn_setup_transpose_nd_x8},
    {xnn_create_transpose_nd_x16, xnn_reshape_transpose_nd_x16, xnn_setup_transpose_nd_x16},
    {xnn_create_transpose_nd_x32, xnn_reshape_transpose_nd_x32, xnn_setup_transpose_nd_x32},
    {xnn_create_transpose_nd_x64, xnn_reshape_transpose_nd_x64, xnn_setup_transpose_nd_x64},
};

// The first six are in the order of XNNPACK's codes for them.
constexpr const char* kOperators[] = {"add.Tensor", "sub.Tensor",   "mul.Tensor",
                                      "div.Tensor", "maximum",      "minimum",
                                      "_softmax",   "permute_copy", nullptr};

// Each of these returns whether it has made `op` ready to run.

bool set_up_transpose(const StridewiseCall& call, void*& op) {
  const Transposition job(call);
  if (job.element_bytes > 8) return false;
  const auto& api = kByLogWidth[std::countr_zero(job.element_bytes)];
  return api.create(0, &op) == 0 &&
         api.reshape(op, job.sizes.size(), job.sizes.data(), job.dims.data(), nullptr) == 0 &&
         api.setup(op, job.from, job.to) == 0;
}

bool set_up_binary(const StridewiseCall& call, void*& op) {
  const bool is_half = is_plain(call, STRIDEWISE_FLOAT16);
  if (!is_unscaled(call) || !(is_half || is_plain(call, STRIDEWISE_FLOAT32))) return false;
  const auto kind = std::find(kOperators, kOperators + 6, std::string_view(call.op)) - kOperators;
  const StridewiseTensor& a = *call.arguments[0].tensors;
  const StridewiseTensor& b = *call.arguments[1].tensors;
  const std::vector<size_t> a_sizes(a.sizes, a.sizes + a.rank);
  const std::vector<size_t> b_sizes(b.sizes, b.sizes + b.rank);
  return xnn_create_binary_elementwise_nd(static_cast<int>(kind), is_half ? 2 : 1, nullptr, nullptr,
                                          nullptr, 0, &op) == 0 &&
         xnn_reshape_binary_elementwise_nd(op, a.rank, a_sizes.data(), b.rank, b_sizes.data(),
                                           nullptr) == 0 &&
         xnn_setup_binary_elementwise_nd(op, a.data, b.data, call.outs->data) == 0;
}

bool set_up_softmax(const StridewiseCall& call, void*& op) {
  const StridewiseTensor& self = *call.arguments[0].tensors;
  const int64_t dim = call.arguments[1].integer;
  if (!is_plain(call, STRIDEWISE_FLOAT32) || self.rank == 0 ||
      (dim != -1 && dim + 1 != static_cast<int64_t>(self.rank)))
    return false;
  const auto length = static_cast<size_t>(self.sizes[self.rank - 1]);
  const size_t rows = static_cast<size_t>(stridewise_numel(&self)) / length;
  return xnn_create_softmax_nc_f32(0, &op) == 0 &&
         xnn_reshape_softmax_nc_f32(op, length, length, length, rows, nullptr) == 0 &&
         xnn_setup_softmax_nc_f32(op, self.data, call.outs->data) == 0;
}

}  // namespace

StridewiseTarget declare() {
  return {.name = "xnnpack", .operators = kOperators, .max_rank = 6, .read_padding_bytes = 64};
}

std::function<void()> prepare(StridewiseCall& call) {
  if (xnn_initialize(nullptr) != 0) return {};
  const std::string_view name = call.op;
  const auto set_up = name == "permute_copy" ? set_up_transpose
                      : name == "_softmax"   ? set_up_softmax
                                             : set_up_binary;
  void* created = nullptr;
  const bool is_ready = set_up(call, created);
  if (created == nullptr) return {};
  const std::shared_ptr<void> op(created, xnn_delete_operator);
  if (!is_ready) return {};
  return [op] { xnn_run_operator(op.get(), nullptr); };
}

}  // namespace stridewise::bench
