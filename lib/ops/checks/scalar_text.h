// Writes a Scalar for a message, without printf.
#pragma once

#include <stridewise/scalar.h>

namespace stridewise::internal {

/// A signed integer in full, and any other number to seven digits: "300", "-1.5e39", "nan".
/// It is for numbers that some dtype cannot hold, so a real one is not 0.
class ScalarText {
 public:
  explicit ScalarText(const Scalar& value);

  const char* text() const { return text_; }

 private:
  char text_[sizeof "-9223372036854775808"];
};

}  // namespace stridewise::internal
