// oneDNN's reorder, generated once for the shapes and run on one thread.
#include <oneapi/dnnl/dnnl.hpp>

#include "ci/bench/targets/entry.h"

// From the OpenMP runtime that oneDNN brings, whose header clang does not have.
extern "C" void omp_set_num_threads(int count);

namespace stridewise::bench {

StridewiseTarget declare() {
  static const char* const kOperators[] = {"permute_copy", nullptr};
  omp_set_num_threads(1);
  return {.name = "onednn", .operators = kOperators};
}

std::function<void()> prepare(StridewiseCall& call) {
  using dnnl::memory;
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

  static const dnnl::engine engine(dnnl::engine::kind::cpu, 0);
  const dnnl::stream stream(engine);
  const memory from({sizes, type, from_strides}, engine, const_cast<void*>(job.from));
  const memory to({sizes, type, to_strides}, engine, job.to);
  const dnnl::primitive reorder = dnnl::reorder(from, to);
  const std::unordered_map<int, memory> arguments{{DNNL_ARG_FROM, from}, {DNNL_ARG_TO, to}};
  return [=] { reorder.execute(stream, arguments); };
}

}  // namespace stridewise::bench
