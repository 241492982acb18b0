#include "ci/command/model/folding.h"

#include "oracles/case/values.h"
#include "oracles/spec/evaluation.h"

namespace stridewise::suite {

Bytes folded(const Case& call, const Expectation& expectation, size_t out) {
  constexpr int64_t kMostFolded = 8192;
  const Result& result = expectation.results[out];
  const auto is_open = [](const Tensor& input) { return input.values.empty(); };
  if (!result.source || product(result.sizes) > kMostFolded ||
      std::ranges::any_of(call.inputs(), is_open))
    return {};

  const Tensor holder = holder_of(call, expectation, static_cast<int64_t>(out));
  const int64_t width = element_bytes(holder.dtype);
  Bytes storage(static_cast<size_t>(holder.capacity_bytes()));
  Index at(holder.rank());
  for (Wide left = holder.numel(); left > 0; --left, at.advance(holder.sizes)) {
    const Element from = result.source(at);
    Number number = expectation.fill;
    if (from.tensor != nullptr) {
      std::byte bytes[16];
      write_element(*from.tensor, from.at.position_in(from.tensor->sizes), bytes);
      number = decode(from.tensor->dtype, bytes);
    }
    encode(number, holder.dtype, &storage[holder.offset_of(at) * width]);
  }
  return storage;
}

}  // namespace stridewise::suite
