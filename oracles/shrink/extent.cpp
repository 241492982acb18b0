#include "oracles/shrink/extent.h"

namespace stridewise::suite {
namespace {

constexpr uint32_t kUnknownBit = 1U << 31;

uint32_t bit_of(Dtype dtype) {
  return category(dtype) == Category::Unknown ? kUnknownBit : 1U << static_cast<int>(dtype);
}

}  // namespace

DtypeSet DtypeSet::all() {
  DtypeSet set;
  for (const DtypeFacts& each : kDtypes) set.add(each.dtype);
  return set;
}

void DtypeSet::add(Dtype dtype) { bits_ |= bit_of(dtype); }

bool DtypeSet::add(std::string_view name) {
  const std::optional<Dtype> dtype = dtype_named(name);
  if (dtype) add(*dtype);
  if (name == kUnknown) bits_ |= kUnknownBit;
  return dtype || name == kUnknown;
}

std::vector<Dtype> DtypeSet::list() const {
  std::vector<Dtype> dtypes;
  for (const DtypeFacts& each : kDtypes) {
    if ((bits_ & bit_of(each.dtype)) != 0) dtypes.push_back(each.dtype);
  }
  return dtypes;
}

std::vector<std::string> DtypeSet::names() const {
  std::vector<std::string> result;
  for (const Dtype dtype : list()) result.push_back(dtype_name(dtype));
  if ((bits_ & kUnknownBit) != 0) result.emplace_back(kUnknown);
  return result;
}

bool Extent::includes(const Extent& other) const {
  return dtypes.includes(other.dtypes) && mixed_with.includes(other.mixed_with) &&
         max_rank >= other.max_rank &&
         std::ranges::all_of(other.variants,
                             [&](const std::string& name) { return has_variant(name); });
}

}  // namespace stridewise::suite
