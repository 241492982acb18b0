// The transpose of the XNNPACK in ExecuTorch's wheel, set up once and run on one thread.
#include <bit>
#include <memory>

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

}  // namespace

StridewiseTarget declare() {
  static const char* const kOperators[] = {"permute_copy", nullptr};
  return {.name = "xnnpack", .operators = kOperators, .max_rank = 6, .read_padding_bytes = 64};
}

std::function<void()> prepare(StridewiseCall& call) {
  const Transposition job(call);
  if (job.element_bytes > 8 || xnn_initialize(nullptr) != 0) return {};
  const auto& api = kByLogWidth[std::countr_zero(job.element_bytes)];
  void* created = nullptr;
  if (api.create(0, &created) != 0) return {};
  const std::shared_ptr<void> op(created, xnn_delete_operator);
  if (api.reshape(created, job.sizes.size(), job.sizes.data(), job.dims.data(), nullptr) != 0)
    return {};
  if (api.setup(created, job.from, job.to) != 0) return {};
  return [op] { xnn_run_operator(op.get(), nullptr); };
}

}  // namespace stridewise::bench
