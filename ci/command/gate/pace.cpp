#include "ci/command/gate/pace.h"

#include <bit>
#include <cmath>

namespace stridewise::suite {
namespace {

// The first calls may have been slow only because the kernel was compiled.
constexpr Pace::Size kAlwaysAllowed{.rows = 4, .elements = 7};

// Of the pipes and of Python, which a larger call does not multiply.
constexpr float kOverheadSeconds = 0.0003F;

// The time of a small call says little of one that is many times larger.
constexpr int kNearDoublings = 8;

int bits_of(Wide count) {
  return static_cast<int>(std::bit_width(static_cast<uint32_t>(std::min<Wide>(count, INT32_MAX))));
}

}  // namespace

Pace::Size Pace::Size::of(const Case& call) {
  Size size;
  for (const Tensor& tensor : call.tensors) {
    if (tensor.numel() == 0) continue;
    size.elements = std::max(size.elements, bits_of(tensor.numel()));
    if (tensor.rank() > 0 && (call.inputs().empty() || &tensor < call.outs().data()))
      size.rows = std::max(size.rows, bits_of(tensor.numel() / tensor.sizes.back()));
  }
  return size;
}

bool Pace::allows(Size size) const {
  if (size.rows <= kAlwaysAllowed.rows && size.elements <= kAlwaysAllowed.elements) return true;
  bool knows_any = false;
  for (int rows = 0; rows < kBits; ++rows) {
    for (int elements = 0; elements < kBits; ++elements) {
      const float seconds = seconds_[rows][elements].load(std::memory_order_relaxed);
      if (seconds == 0) continue;
      const int doublings = std::max({size.rows - rows, size.elements - elements, 0});
      const float work =
          doublings > kNearDoublings ? seconds : std::max(seconds - kOverheadSeconds, seconds / 16);
      if (std::ldexp(work, doublings) <= kLongest.count()) return true;
      knows_any = true;
    }
  }
  return !knows_any;
}

void Pace::record(Size size, Seconds time) {
  std::atomic<float>& known = seconds_[size.rows][size.elements];
  const auto seconds = static_cast<float>(time.count());
  if (size.elements > 0 && (known == 0 || seconds < known)) known = seconds;
}

}  // namespace stridewise::suite
