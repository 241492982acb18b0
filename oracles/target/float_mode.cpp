#include "oracles/target/float_mode.h"

#include <algorithm>
#include <cstring>
#include <span>

namespace stridewise::suite {

FloatMode FloatMode::current() {
  FloatMode now;
  std::memset(&now.mode_, 0, sizeof now.mode_);
  fegetmode(&now.mode_);
  return now;
}

bool FloatMode::has_bits_of(const FloatMode& other) const {
  return std::ranges::equal(std::as_bytes(std::span(&mode_, 1)),
                            std::as_bytes(std::span(&other.mode_, 1)));
}

// On x86 a mode's bits include the flags of past exceptions, which any kernel may raise. Applying a
// mode leaves those alone, so what differs before and after it is control state only.
bool FloatMode::restore() const {
  const FloatMode left = current();
  if (left.has_bits_of(*this)) return false;
  apply();
  return !left.has_bits_of(current());
}

}  // namespace stridewise::suite
