// How far a bug reaches: the dtypes, ranks and variants in which it fails.
#pragma once

#include <string>
#include <vector>

#include "oracles/case/case.h"

namespace stridewise::suite {

// All unknown dtype codes count as one.
class DtypeSet {
 public:
  static constexpr std::string_view kUnknown = "unknown";

  // Every dtype that has a name.
  static DtypeSet all();

  void add(Dtype dtype);

  // Takes what names() gives, and what dtype_named() does. False if there is no such dtype.
  bool add(std::string_view name);

  bool includes(DtypeSet other) const { return (other.bits_ & ~bits_) == 0; }
  bool meets(DtypeSet other) const { return (other.bits_ & bits_) != 0; }
  bool empty() const { return bits_ == 0; }
  uint32_t bits() const { return bits_; }

  // The plainest comes first, and the unknown ones are left out.
  std::vector<Dtype> list() const;
  std::vector<std::string> names() const;

  DtypeSet operator|(DtypeSet other) const { return other.bits_ |= bits_, other; }
  DtypeSet operator&(DtypeSet other) const { return other.bits_ &= bits_, other; }
  bool operator==(const DtypeSet&) const = default;

 private:
  uint32_t bits_ = 0;
};

struct Extent {
  DtypeSet dtypes;                    // of a call's first tensor
  DtypeSet mixed_with;                // of its other data tensors, if the bug needs mixed dtypes
  std::vector<std::string> variants;  // empty if the target has none
  int64_t max_rank = kMaxRank;

  bool has_variant(std::string_view name) const {
    return variants.empty() || contains(variants, name);
  }
  bool includes(const Extent& other) const;
  bool operator==(const Extent&) const = default;
};

}  // namespace stridewise::suite
