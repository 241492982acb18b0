#include "ops/checks/refuse.h"

namespace stridewise::internal {

bool refuse(KernelRuntimeContext& ctx, std::initializer_list<Piece> message) {
  char text[KernelRuntimeContext::kMessageBytes];
  write_message(text, sizeof text, message);
  ctx.fail(Error::InvalidArgument, text);
  return false;
}

}  // namespace stridewise::internal
