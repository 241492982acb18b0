// The library's dim-order functions, on any sizes and orders, against the oracle's strides.
#include "bindings/suite/audit/audit.h"
#include "fuzz/harnesses/bytes_to_metadata.h"
#include "fuzz/harnesses/harness.h"
#include "oracles/case/tensor.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace stridewise::suite;
  FuzzedDataProvider bytes(data, size);
  const auto rank = bytes.ConsumeIntegralInRange<size_t>(0, 18);
  stridewise::adapter::Description given{.sizes = take_sizes(bytes, rank),
                                         .dim_order = take_order(bytes, rank)};
  const Ints order = widened(given.dim_order);
  const Ints strides = is_permutation(order, std::ssize(order))
                           ? strides_of(widened(given.sizes), order)
                           : Ints(rank);
  given.strides = strides;
  try {
    stridewise::adapter::audit_dim_order(given);
  } catch (const std::logic_error& broken) {
    report_and_abort(broken.what());
  }
  return 0;
}
