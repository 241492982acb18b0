// The rules and result ranks that operators with a dim or a size argument have in common.
#pragma once

#include "oracles/spec/spec.h"

namespace stridewise::suite::specs {

inline constexpr Rule kSelfHasDims{"self.rank", "self has at least one dimension"};
inline constexpr Rule kDimInRange{"dim.range", "dim is in [-rank, rank)"};

// Values for Spec::out_rank.
inline int64_t one_dim_more(const Case& call) {
  return call.inputs().empty() ? 1 : call.inputs().front().rank() + 1;
}
inline int64_t one_dim_fewer(const Case& call) { return call.tensor("self").rank() - 1; }
inline int64_t length_of_size(const Case& call) { return std::ssize(call.ints("size")); }

}  // namespace stridewise::suite::specs
