// Makes a call smaller or plainer, one step at a time.
#include <bit>

#include "oracles/shrink/dimensions.h"
#include "oracles/shrink/edits.h"
#include "oracles/shrink/numbers.h"
#include "oracles/shrink/storage.h"
#include "oracles/spec/facts.h"

namespace stridewise::suite {
namespace {

// Values nearer to zero, the boldest first.
Ints nearer_zero(int64_t value) {
  const int64_t sign = value < 0 ? -1 : 1;
  // Most limits are powers of two.
  const int64_t power = value > 4096 && value < kExtreme
                            ? static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(value)))
                            : 0;
  Ints values;
  for (const int64_t candidate :
       {int64_t{0}, sign, 2 * sign, 3 * sign, 4 * sign, value / 65536, value / 16, value / 2, power,
        power > 0 ? power + 1 : 0, value - value / 4, value - sign}) {
    if (magnitude(candidate) < magnitude(value) && !contains(values, candidate)) {
      values.push_back(candidate);
    }
  }
  // Stepping down from 2^32 + 5 would never end, and would not make the case plainer.
  if (magnitude(value) > 4096) std::erase(values, value - sign);
  if (magnitude(value) > 65536) std::erase(values, value - value / 4);
  return values;
}

bool offer_all_small(const Case& call, const Offer& offer) {
  return std::ranges::any_of(Ints{1, 2, 3}, [&](int64_t most) {
    return offer(with_all_sizes(call, [=](int64_t size) { return std::min(size, most); }));
  });
}

bool offer_zero_indices(const Case& call, const Offer& offer) {
  Case zeroed = call;
  for (int64_t number = 0; number < call.input_count(); ++number) {
    if (!call.is_index(number)) continue;
    zeroed.tensors[number].values.clear();
    zeroed.tensors[number].fill.reset();
  }
  return offer(std::move(zeroed));
}

bool offer_fewer_dims(const Case& call, const Offer& offer) {
  for (int64_t dim = 0; dim < leading_rank(call); ++dim) {
    if (offer_without_dim(call, dim, offer)) return true;
  }
  return false;
}

// A fault that needs so many elements rarely cares how they are split into dimensions.
bool offer_merged_dims(const Case& call, const Offer& offer) {
  if (call.inputs().empty()) return false;
  const Ints& sizes = call.tensors[0].sizes;
  for (int64_t dim = 0; dim + 1 < std::ssize(sizes); ++dim) {
    if (sizes[dim] < 2) continue;
    const int64_t merged = wrapped(Wide{sizes[dim]} * sizes[dim + 1]);
    const auto offer_merged = [&](const Case& fewer) {
      return dim < fewer.tensors[0].rank() && offer_resized(fewer, 0, dim, merged, offer);
    };
    if (offer_without_dim(call, dim, offer_merged)) return true;
  }
  return false;
}

bool offer_shorter_lists(const Case& call, const Offer& offer) {
  for (size_t position = 0; position < call.arguments.size(); ++position) {
    const Parameter& parameter = call.schema->parameters[position];
    const Ints& list = call.arguments[position].ints;
    if (parameter.role == Role::TensorList) {
      const auto tensors = call.tensor_list(parameter.name);
      for (int64_t place = 0; place < std::ssize(tensors); ++place) {
        Case shorter = call;
        for (Tensor& out : shorter.outs()) out.alias.reset();
        shorter.set_tensors(parameter.name,
                            without(Pooled<Tensor>(tensors.begin(), tensors.end()), place));
        if (offer(std::move(shorter))) return true;
      }
    }
    for (int64_t place = 0; place < std::ssize(list); ++place) {
      // One entry, the same entry of every list as long, or a pair such as a pad's.
      Case one = call;
      one.arguments[position].ints = without(list, place);
      Case parallel = call;
      for (Argument& other : parallel.arguments) {
        if (other.ints.size() == list.size()) other.ints = without(other.ints, place);
      }
      Case pair = one;
      if (place + 1 < std::ssize(list)) {
        pair.arguments[position].ints = without(without(list, place), place);
      }
      if (offer(one) || offer(parallel) || offer(pair)) return true;
    }
  }
  return false;
}

bool offer_smaller_sizes(const Case& call, const Offer& offer) {
  for (int64_t input = 0; input < call.input_count(); ++input) {
    for (int64_t dim = 0; dim < call.tensors[input].rank(); ++dim) {
      for (const int64_t size : nearer_zero(call.tensors[input].sizes[dim])) {
        if (size != 0 && offer_resized(call, input, dim, size, offer)) return true;
      }
    }
  }
  return false;
}

// A smaller input loses the last of a list of outs. If the fault needs those, the first must go.
bool offer_last_outs(const Case& call, const Offer& offer) {
  const int64_t first = call.input_count();
  const int64_t dropped = std::ssize(call.outs()) - 2;
  if (dropped <= 0 || !call.schema->out_is_list) return false;
  Case last = call;
  last.tensors.erase(last.tensors.begin() + first, last.tensors.begin() + first + dropped);
  for (Tensor& out : last.outs()) {
    if (!out.alias || out.alias->tensor < first) continue;
    out.alias->tensor -= dropped;
    if (out.alias->tensor < first) out.alias.reset();
  }
  return offer_smaller_sizes(last, offer);
}

// A product that wraps stops doing so if either factor alone is lowered, so both change together:
// the sizes to at most 8, and each huge integer to the least that wraps when multiplied by that.
bool offer_smaller_overflow(const Case& call, const Offer& offer) {
  if (!has_huge_argument(call)) return false;
  for (const int64_t most : {3, 4, 5, 6, 7, 8}) {
    for (const Wide modulus : {Wide{1} << 32, Wide{1} << 64}) {
      for (const int64_t beyond : {0, 1}) {
        Case edited = with_all_sizes(
            call, [=](int64_t size) { return is_huge(size) ? size : std::min(size, most); });
        for (Tensor& input : edited.inputs()) {
          // A huge size is kept only beside a 0, where it costs no elements.
          if (input.numel() > 0) std::ranges::replace_if(input.sizes, is_huge, most);
        }
        for_each_integer(edited, [=](int64_t& value, const Parameter&) {
          if (is_huge(value)) value = wrapped((modulus + most - 1) / most + beyond);
        });
        if (offer(std::move(edited))) return true;
      }
    }
  }
  return false;
}

bool offer_smaller_integers(const Case& call, const Offer& offer) {
  Case edited = call;
  bool taken = false;
  for_each_integer(edited, [&](int64_t& slot, const Parameter&) {
    const int64_t original = slot;
    for (const int64_t value : nearer_zero(original)) {
      slot = value;
      taken = taken || offer(edited);
    }
    slot = original;
  });
  return taken;
}

// Calls `offer_list` with `list` after each swap that brings it nearer to sorted.
template <class OfferList>
bool offer_more_sorted(const Ints& list, OfferList offer_list) {
  for (size_t place = 1; place < list.size(); ++place) {
    Ints swapped = list;
    std::swap(swapped[place - 1], swapped[place]);
    if (swapped < list && offer_list(swapped)) return true;
  }
  return false;
}

bool offer_plainer_arguments(const Case& call, const Offer& offer) {
  for (size_t position = 0; position < call.arguments.size(); ++position) {
    const Parameter& parameter = call.schema->parameters[position];
    const auto offer_value = [&](Argument value) {
      Case plainer = call;
      plainer.arguments[position] = std::move(value);
      return offer(std::move(plainer));
    };
    const auto offer_list = [&](Ints list) {
      return offer_value(Argument::of_ints(std::move(list)));
    };
    if (parameter.fallback && offer_value(*parameter.fallback)) return true;
    if (parameter.role == Role::Scalar && offer_value(Argument::of_int(1))) return true;
    if (offer_more_sorted(call.arguments[position].ints, offer_list)) return true;
  }
  return false;
}

bool offer_plainer_tensor(const Case& call, int64_t number, const Offer& offer) {
  const Tensor& tensor = call.tensors[number];
  const auto offer_changed = [&](auto change) {
    Case plainer = call;
    change(plainer.tensors[number]);
    return plainer.tensors[number] != tensor && offer(std::move(plainer));
  };
  const auto offer_order = [&](const Ints& order) {
    return offer_changed([&](Tensor& t) { t.order = order; });
  };
  if ((tensor.strides.empty() &&
       (offer_order(ascending(tensor.rank())) || offer_more_sorted(tensor.order, offer_order))) ||
      offer_changed([](Tensor& t) { t.dynamic = false; }) ||
      offer_changed([](Tensor& t) { t.spare = 0; }) ||
      offer_changed([](Tensor& t) { t.offset_bytes = 0; }) ||
      offer_changed([](Tensor& t) { t.offset_bytes = std::min<int64_t>(t.offset_bytes, 1); }) ||
      offer_changed([](Tensor& t) { t.null = false; })) {
    return true;
  }
  const std::optional<Dtype> fixed = fixed_dtype(call, number);
  if (fixed && offer_changed([&](Tensor& t) { t.dtype = *fixed; })) return true;
  for (size_t i = 0; i < kDtypes.size() && kDtypes[i].dtype != tensor.dtype; ++i) {
    Case plainer = call;
    for (int64_t other = 0; other < std::ssize(call.tensors); ++other) {
      if (call.tensors[other].dtype == tensor.dtype &&
          is_data(call, other) == is_data(call, number))
        plainer.tensors[other].dtype = kDtypes[i].dtype;
    }
    if (offer(plainer) || offer_changed([&](Tensor& t) { t.dtype = kDtypes[i].dtype; }))
      return true;
  }
  // The outs of an invalid call follow no result, so they shrink by themselves.
  for (int64_t dim = 0; number >= call.input_count() && dim < tensor.rank(); ++dim) {
    const auto drop = [&](Tensor& t) {
      t.sizes = without(t.sizes, dim);
      t.order = order_without(t.order, dim);
    };
    if (offer_changed(drop)) return true;
    for (const int64_t size : nearer_zero(tensor.sizes[dim])) {
      if (size != 0 && offer_changed([&](Tensor& t) { t.sizes[dim] = size; })) return true;
    }
  }
  return false;
}

bool offer_plainer_tensors(const Case& call, const Offer& offer) {
  for (int64_t number = 0; number < std::ssize(call.tensors); ++number) {
    if (offer_plainer_tensor(call, number, offer)) return true;
  }
  return false;
}

}  // namespace

std::span<const Simplifier> simplifiers() {
  static constexpr Simplifier kAll[] = {
      offer_all_small,        offer_stretches,         offer_zero_indices,
      offer_fewer_dims,       offer_shorter_lists,     offer_smaller_sizes,
      offer_later_contents,   offer_plainer_contents,  offer_tighter_views,
      offer_last_outs,        offer_smaller_overflow,  offer_merged_dims,
      offer_smaller_integers, offer_plainer_arguments, offer_plainer_tensors,
      offer_plainer_numbers};
  return kAll;
}

}  // namespace stridewise::suite
