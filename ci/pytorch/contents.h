// The bytes that a compared call's inputs hold, and those that its spec then gives the results.
#pragma once

#include <string>
#include <vector>

#include "oracles/spec/expectation.h"

namespace stridewise::suite {

using Bytes = std::vector<std::byte>;

// The data of a call whose inputs are well-formed. It follows from the case alone, so any process
// can make it again.
class Contents {
 public:
  explicit Contents(const Case& call);

  // In storage order.
  const Bytes& input(int64_t number) const { return inputs_[number]; }

  // In row-major order, and in the out's dtype.
  Bytes result(const Expectation& expectation, size_t place) const;

  // Describes the first element of `actual` that the judge would not accept, or gives "". Only a
  // conversion can be right in more than one way.
  std::string first_wrong(const Expectation& expectation, size_t place, const Bytes& actual) const;

 private:
  const std::byte* bytes_of(const Element& from) const;
  Number number_of(const Expectation& expectation, const Element& from) const;

  const Case& call_;
  std::vector<Bytes> inputs_;
};

}  // namespace stridewise::suite
