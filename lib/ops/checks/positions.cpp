#include "ops/checks/positions.h"

#include <algorithm>

#include "convert/element.h"
#include "copy/probe.h"
#include "ops/checks/arguments.h"

namespace stridewise::internal {
namespace {

int64_t clamp_bound(int64_t bound, int64_t size) {
  return std::clamp<int64_t>(bound < 0 ? bound + size : bound, 0, size);
}

template <typename Entry>
bool check_entries(KernelRuntimeContext& ctx, const Name& name, const Tensor& index, Bound bound) {
  const auto* bytes = index.const_data_ptr<std::byte>();
  const size_t count = index.nbytes() / sizeof(Entry);
  const auto entry_at = [bytes](size_t i) {
    return read_element<Entry>(bytes + i * sizeof(Entry));
  };
  // Negative if the entry is out of range. A loop with no branch and no comparison vectorises.
  const auto flaw = [bound](int64_t entry) {
    return plus(entry, -bound.least) | plus(bound.most, negated(entry));
  };
  int64_t flaws = 0;
  size_t checked = 0;
#if STRIDEWISE_SIMD
  const auto count_within = backend_of(settings_of(ctx)).count_within;
  if (sizeof(Entry) == sizeof(int64_t) && count_within != nullptr)
    checked = count_within(bytes, count, bound.least, bound.most);
#endif
  for (size_t i = checked; i < count; ++i) flaws |= flaw(entry_at(i));
  if (flaws >= 0) return true;

  size_t place = 0;
  while (flaw(entry_at(place)) >= 0) ++place;
  return refuse(ctx, {name, Rule::Index, entry_at(place), bound},
                {" holds ", entry_at(place), " at place ", place,
                 " of its memory, but its entries must be at least ", bound.least, " and below ",
                 bound.most + 1});
}

}  // namespace

std::optional<size_t> check_input_and_dim(KernelRuntimeContext& ctx, const Tensor& self,
                                          int64_t dim) {
  if (!check_input(ctx, "self", self)) return std::nullopt;
  if (self.rank() > 0) return wrap_dim(ctx, "dim", dim, self.rank());
  refuse(ctx, {"self", Rule::Rank, 0, at_least(1)},
         {" has rank 0, but must have a dimension for dim = ", dim});
  return std::nullopt;
}

bool check_positive(KernelRuntimeContext& ctx, const char* name, int64_t value) {
  return check_value(ctx, name, value, at_least(1));
}

std::optional<int64_t> wrap_index(KernelRuntimeContext& ctx, int64_t index, int64_t size) {
  if (index >= -size && index < size) return index < 0 ? index + size : index;
  refuse_position(ctx, "index", index, size);
  return std::nullopt;
}

std::optional<Slice> resolve_slice(KernelRuntimeContext& ctx, std::optional<int64_t> start,
                                   std::optional<int64_t> end, int64_t step, int64_t size) {
  if (!check_positive(ctx, "step", step)) return std::nullopt;
  const int64_t first = clamp_bound(start.value_or(0), size);
  const int64_t span = clamp_bound(end.value_or(size), size) - first;
  return Slice{first, span > 0 ? (span - 1) / step + 1 : 0, step};
}

bool check_indices(KernelRuntimeContext& ctx, const Name& name, const Tensor& index, int64_t size,
                   Negatives negatives) {
  const Bound bound{negatives == Negatives::Wrap ? -size : 0, size - 1};
  if (index.scalar_type() == ScalarType::Long)
    return check_entries<int64_t>(ctx, name, index, bound);
  if (index.scalar_type() == ScalarType::Int)
    return check_entries<int32_t>(ctx, name, index, bound);
  return refuse_dtype(ctx, name, index, "Long or Int");
}

}  // namespace stridewise::internal
