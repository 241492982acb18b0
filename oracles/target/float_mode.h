// The floating-point control state of a thread: rounding, flushing to zero, and traps.
#pragma once

#include <cfenv>

namespace stridewise::suite {

class FloatMode {
 public:
  // That of the calling thread.
  static FloatMode current();

  void apply() const { fesetmode(&mode_); }

  // Puts this mode back, and returns whether the thread had another.
  bool restore() const;

 private:
  bool has_bits_of(const FloatMode& other) const;

  femode_t mode_;
};

}  // namespace stridewise::suite
