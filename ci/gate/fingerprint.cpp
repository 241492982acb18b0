#include "ci/gate/fingerprint.h"

#include <bit>

namespace stridewise::suite {

Fingerprint fingerprint_of(const Case& call, const ClassSet& classes, bool valid) {
  constexpr int64_t kSpan = 32;  // bits for each feature
  Fingerprint bits;
  for (size_t i = 0; i < classes.size(); ++i) bits[i] = classes[i];
  const auto mark = [&](int64_t feature, int64_t value) {
    bits.set(classes.size() + feature * kSpan + std::clamp<int64_t>(value, 0, kSpan - 1));
  };
  const auto mark_up_to = [&](int64_t feature, int64_t value) {
    for (int64_t step = 0; step <= std::min(value, kSpan); ++step) mark(feature, step);
  };

  mark(0, valid ? 1 : 0);
  for_each_integer(call, [&](int64_t value, const Parameter&) {
    mark(1, std::clamp<int64_t>(value, -8, kSpan) + 8);
  });
  if (call.tensors.empty()) return bits;
  const Tensor& first = call.tensors.front();
  mark(2, element_bytes(first.dtype));
  mark(3, first.rank());
  mark_up_to(4, first.rank());
  mark(5, wrapped(std::min<Wide>(first.numel(), kSpan)));
  mark_up_to(6, static_cast<int64_t>(std::bit_width(static_cast<uint64_t>(first.numel()))));
  for (const int64_t size : first.sizes) {
    mark(7, size);
    mark_up_to(8, size);
  }
  if (first.rank() > 0) {
    mark(9, first.sizes.front());
    mark(10, first.sizes.back());
  }
  return bits;
}

}  // namespace stridewise::suite
