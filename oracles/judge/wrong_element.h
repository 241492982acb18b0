// Says what is wrong with one element of a result.
#pragma once

#include "oracles/spec/expectation.h"
#include "oracles/target/executor.h"

namespace stridewise::suite {

// `storage` holds that result.
Failure wrong_element(const Case& call, const Expectation& expectation, const Contents& inputs,
                      std::span<const std::byte> storage, int64_t result, const Index& at);

}  // namespace stridewise::suite
