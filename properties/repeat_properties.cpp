// Properties of repeat.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "properties/generators/cases.h"
#include "properties/generators/library_tensors.h"

namespace stridewise::suite {
namespace {

RC_GTEST_PROP(Repeat, MultipliesTheElementCount, ()) {
  const Case call = *valid_calls("repeat");
  const Ints& repeats = call.ints("repeats");
  OwnedTensor self(call.tensor("self"), 1);
  OwnedTensor out(call.outs()[0], 2);
  KernelRuntimeContext ctx;
  repeat_out(ctx, self, repeats, out);

  RC_ASSERT(ctx.failure_state() == Error::Ok);
  RC_ASSERT(out->numel() == wrapped(times(self->numel(), product(repeats))));
}

RC_GTEST_PROP(Repeat, WithoutAContextIsTheSameButResizesNothing, ()) {
  const Case call = *valid_calls("repeat");
  Ints repeats = call.ints("repeats");
  if (*rc::gen::weightedElement<bool>({{4, false}, {1, true}})) repeats.push_back(-1);
  const Tensor& given = call.outs()[0];
  OwnedTensor self(call.tensor("self"), 1);
  OwnedTensor out(given, 2);
  OwnedTensor plain_out(given, 2);
  KernelRuntimeContext ctx;
  repeat_out(ctx, self, repeats, out);
  const Error error = repeat_tensor(self, repeats, plain_out);

  const bool resized = ints_of(out->sizes()) != given.sizes;
  RC_ASSERT(error == (resized ? Error::InvalidArgument : ctx.failure_state()));
  RC_ASSERT(ints_of(plain_out->sizes()) == given.sizes);
  RC_ASSERT(plain_out.bytes() == (resized ? OwnedTensor(given, 2).bytes() : out.bytes()));
}

}  // namespace
}  // namespace stridewise::suite
