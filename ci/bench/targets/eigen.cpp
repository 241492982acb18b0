// Eigen's tensor shuffle and broadcast, compiled for this CPU.
#include <string_view>
#include <unsupported/Eigen/CXX11/Tensor>

#include "ci/bench/targets/entry.h"

namespace stridewise::bench {
namespace {

using Run = std::function<void()>;
using List = std::vector<size_t>;

// Each rank is a template instantiation of its own. clang-tidy would walk Eigen's for many minutes,
// and one rank shows it all of this file.
#ifdef __clang_analyzer__
constexpr int kMostDims = 1;
#else
constexpr int kMostDims = 6;
#endif

// `from_sizes` and `how` have an entry for each dimension: which one it was, or how often to
// repeat.
template <typename T, int Rank>
Run bind(bool permutes, const void* from, void* to, const List& from_sizes, const List& how) {
  if constexpr (Rank > 1) {
    if (how.size() < Rank) return bind<T, Rank - 1>(permutes, from, to, from_sizes, how);
  }
  Eigen::array<Eigen::Index, Rank> sizes;
  Eigen::array<Eigen::Index, Rank> to_sizes;
  Eigen::array<Eigen::Index, Rank> argument;
  for (size_t dim = 0; dim < Rank; ++dim) {
    sizes[dim] = static_cast<Eigen::Index>(from_sizes[dim]);
    to_sizes[dim] =
        static_cast<Eigen::Index>(permutes ? from_sizes[how[dim]] : from_sizes[dim] * how[dim]);
    argument[dim] = static_cast<Eigen::Index>(how[dim]);
  }
  using Tensor = Eigen::Tensor<T, Rank, Eigen::RowMajor>;
  const Eigen::TensorMap<const Tensor> source(static_cast<const T*>(from), sizes);
  Eigen::TensorMap<Tensor> result(static_cast<T*>(to), to_sizes);
  if (permutes) return [=]() mutable { result = source.shuffle(argument); };
  return [=]() mutable { result = source.broadcast(argument); };
}

// Floats get the most of Eigen's vector code, and moving one does not change its bits.
Run bind_width(size_t element_bytes, const auto&... arguments) {
  switch (element_bytes) {
    case 1:
      return bind<uint8_t, kMostDims>(arguments...);
    case 2:
      return bind<uint16_t, kMostDims>(arguments...);
    case 4:
      return bind<float, kMostDims>(arguments...);
    case 8:
      return bind<double, kMostDims>(arguments...);
    default:
      return {};
  }
}

bool is_contiguous(const StridewiseTensor& tensor) {
  return std::is_sorted(tensor.dim_order, tensor.dim_order + tensor.rank);
}

}  // namespace

StridewiseTarget declare() {
  static const char* const kOperators[] = {"permute_copy", "repeat", nullptr};
  return {.name = "eigen", .operators = kOperators, .max_rank = kMostDims};
}

Run prepare(StridewiseCall& call) {
  const StridewiseTensor& self = *call.arguments[0].tensors;
  const StridewiseTensor& out = *call.outs;
  if (out.rank == 0 || out.rank > kMostDims) return {};
  if (std::string_view(call.op) == "permute_copy") {
    const Transposition job(call);
    return bind_width(job.element_bytes, true, job.from, job.to, job.sizes, job.dims);
  }
  if (!is_contiguous(self) || !is_contiguous(out)) return {};
  List sizes(out.rank - self.rank, 1);
  sizes.insert(sizes.end(), self.sizes, self.sizes + self.rank);
  const List repeats(call.arguments[1].ints, call.arguments[1].ints + out.rank);
  return bind_width(self.element_bytes, false, self.data, out.data, sizes, repeats);
}

}  // namespace stridewise::bench
