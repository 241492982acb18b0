// Brings tiles of any dtype and layout into a dense buffer of the working dtype, and back.
#pragma once

#include <stridewise/context.h>

#include "copy/thresholds.h"
#include "copy/view.h"

namespace stridewise::internal {

/// The dtypes that an element passes through. PyTorch converts operands to a common dtype, which
/// may round or wrap them; the loops may then work in a wider one.
struct Route {
  ScalarType own;
  ScalarType common;
  ScalarType working;

  bool is_direct() const { return own == working && common == working; }
  /// The bytes of the widest of the three.
  Index widest() const;
};

struct alignas(64) Buffer {
  std::byte bytes[kBufferBytes];
};

/// The buffer of one operand. A tile must fit it in each dtype of the route.
class Stage {
 public:
  std::byte* data() { return buffer_.bytes; }

  /// Fills the buffer from `tile`, in row-major order, unless it has just done so.
  const std::byte* gather(const KernelRuntimeContext& ctx, const View& tile, Route route);

  /// Empties the buffer into `tile`, and leaves it with other contents.
  void scatter(const KernelRuntimeContext& ctx, const View& tile, Route route);

 private:
  const std::byte* held_ = nullptr;
  Index held_count_ = 0;
  Buffer buffer_;
};

}  // namespace stridewise::internal
