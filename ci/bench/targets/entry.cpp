#include "ci/bench/targets/entry.h"

#include <algorithm>

namespace stridewise::bench {
namespace {

std::function<void()> prepared;

StridewiseAnswer call_once(StridewiseCall* call) {
  prepared = prepare(*call);
  if (!prepared) return STRIDEWISE_UNSUPPORTED;
  prepared();
  return STRIDEWISE_ACCEPTED;
}

}  // namespace

bool is_plain(const StridewiseCall& call, int32_t dtype) {
  const auto suits = [=](const StridewiseTensor& tensor) {
    return tensor.dtype == dtype &&
           std::is_sorted(tensor.dim_order, tensor.dim_order + tensor.rank);
  };
  return std::all_of(call.outs, call.outs + call.out_count, suits) &&
         std::all_of(call.arguments, call.arguments + call.argument_count, [&](const auto& each) {
           return each.kind != STRIDEWISE_ARGUMENT_TENSOR || suits(*each.tensors);
         });
}

bool is_unscaled(const StridewiseCall& call) {
  return call.argument_count < 3 ||
         (call.arguments[2].kind == STRIDEWISE_ARGUMENT_INT && call.arguments[2].integer == 1);
}

Transposition::Transposition(const StridewiseCall& call)
    : from(call.arguments[0].tensors->data),
      to(call.outs->data),
      element_bytes(call.outs->element_bytes) {
  const StridewiseTensor& self = *call.arguments[0].tensors;
  const int64_t* const order_end = self.dim_order + self.rank;
  for (size_t place = 0; place < self.rank; ++place) {
    sizes.push_back(static_cast<size_t>(self.sizes[self.dim_order[place]]));
    const int64_t dim = call.arguments[1].ints[call.outs->dim_order[place]];
    const int64_t wrapped = dim < 0 ? dim + static_cast<int64_t>(self.rank) : dim;
    dims.push_back(
        static_cast<size_t>(std::find(self.dim_order, order_end, wrapped) - self.dim_order));
  }
}

}  // namespace stridewise::bench

const StridewiseTarget* stridewise_target() {
  static StridewiseTarget target = stridewise::bench::declare();
  target.version = STRIDEWISE_TARGET_VERSION;
  target.call = stridewise::bench::call_once;
  return &target;
}

/// Repeats the latest accepted call, whose tensors must still be there.
extern "C" __attribute__((visibility("default"))) void stridewise_call_again() {
  stridewise::bench::prepared();
}
