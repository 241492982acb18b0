// Takes one trait away from all the operands of a call together.
#include "oracles/case/values.h"
#include "oracles/shrink/dimensions.h"
#include "oracles/shrink/edits.h"
#include "oracles/shrink/storage.h"
#include "oracles/spec/facts.h"
#include "oracles/spec/inputs.h"
#include "oracles/spec/shared_rules.h"

namespace stridewise::suite {
namespace {

template <class Change>
Case with_tensors(Case call, Change change) {
  for (Tensor& tensor : call.tensors) change(tensor);
  return call;
}

template <class Change>
Case with_integers(Case call, Change change) {
  for_each_integer(call, change);
  return call;
}

template <class Change>
Case with_orders(Case call, Change change) {
  for (Tensor& tensor : call.tensors) {
    const Ints old = tensor.order;
    change(tensor.order);
    if (tensor.order != old && !tensor.strides.empty()) restride(tensor, 1);
  }
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    const Role role = call.schema->parameters[i].role;
    if (role == Role::Order) change(call.arguments[i].ints);
    if (role == Role::MemoryFormat) call.arguments[i] = Argument::none();
  }
  return call;
}

Case with_dtype(Case call, Dtype dtype, bool of_indices = false) {
  for (int64_t number = 0; number < std::ssize(call.tensors); ++number) {
    Tensor& tensor = call.tensors[number];
    if (of_indices ? call.is_index(number) : is_data(call, number)) {
      if (tensor.alias && number < call.input_count()) {
        int64_t& distance = tensor.alias->offset_bytes;
        distance = wrapped(Wide{distance} / element_bytes(tensor.dtype) * element_bytes(dtype));
      }
      tensor.dtype = fixed_dtype(call, number).value_or(dtype);
    }
    if (tensor.offset_bytes % element_bytes(tensor.dtype) != 0 && !is_misaligned(call)) {
      tensor.offset_bytes = element_bytes(tensor.dtype);
    }
  }
  return call;
}

bool offer_usual_dtype(const Case& call, const Offer& offer) {
  Case plain = with_dtype(call, usual_dtype(*call.spec));
  if (offer(plain)) return true;
  // The fault may depend on the number of bytes, and not on the dtype.
  const int64_t ratio = call.inputs().empty() ? 0 : element_bytes(dtype_of(call)) / 4;
  for (int64_t dim = 0; ratio > 1 && dim < call.tensors[0].rank(); ++dim) {
    const int64_t size = wrapped(Wide{call.tensors[0].sizes[dim]} * ratio);
    if (offer_resized(plain, 0, dim, size, offer)) return true;
  }
  return false;
}

// Small values, and those just past the ends of a range, that may keep a call as it was judged.
Ints modest_values(const Case& call) {
  const int64_t rank = leading_rank(call);
  Ints values{1, 2, 0, 3, rank, rank + 1};
  for (const Tensor& input : call.inputs()) {
    for (const int64_t size : input.sizes) {
      if (!is_huge(size) && !contains(values, size + 1))
        values.insert(values.end(), {size, size + 1});
    }
  }
  values.push_back(100);
  return values;
}

// Lowers the huge integers that `trait` is about, and failing that all of them.
bool offer_not_huge(const Case& call, Trait trait, const Offer& offer) {
  Ints values = modest_values(call);
  if (trait == Trait::Extreme) values.insert(values.end(), {kHuge, 2 * kHuge});
  for (const int64_t modest : values) {
    const auto tame = [=](int64_t value) {
      return !is_huge(value) ? value : value < 0 ? -modest - 1 : modest;
    };
    Case partly = trait == Trait::LargeSize ? with_all_sizes(call, tame) : call;
    for_each_integer(partly, [&](int64_t& value, const Parameter& parameter) {
      if (trait >= Trait::LargeArgument && &parameter == &parameter_of(*call.spec, trait))
        value = tame(value);
    });
    Case wholly = with_integers(with_all_sizes(call, tame),
                                [&](int64_t& value, const Parameter&) { value = tame(value); });
    if (offer(std::move(wholly)) || (partly != call && offer(std::move(partly)))) return true;
  }
  return false;
}

bool offer_not_empty(const Case& call, const Offer& offer) {
  for (const int64_t size : {1, 2, 3}) {
    Case filled = with_all_sizes(call, [=](int64_t each) { return each == 0 ? size : each; });
    for (Tensor& tensor : filled.tensors) tensor.null = false;
    if (offer(filled)) return true;
    // The result alone may be empty, through a count, a bound or a crop.
    int64_t slots = 0;
    for_each_integer(filled, [&](int64_t, const Parameter&) { ++slots; });
    for (int64_t slot = 0; slot < slots; ++slot) {
      for (const int64_t value : {size, int64_t{0}}) {
        int64_t seen = 0;
        const auto set = [&](int64_t& each, const Parameter&) {
          each = seen++ == slot ? value : each;
        };
        if (offer(with_integers(filled, set))) return true;
      }
    }
  }
  return false;
}

bool offer_not_negative(const Case& call, const Parameter& negative, const Offer& offer) {
  const auto changed = [&](auto change) {
    return offer(with_integers(call, [&](int64_t& value, const Parameter& parameter) {
      if (&parameter == &negative && value < 0) value = change(value);
    }));
  };
  const int64_t rank = leading_rank(call);
  Ints counts{std::max<int64_t>(rank, 1), rank + 1};
  if (negative.role != Role::Dim && negative.role != Role::Dims) {
    counts = call.inputs().empty() ? Ints{} : call.tensors[0].sizes;
  }
  for (const int64_t count : counts) {
    if (changed([=](int64_t value) { return wrapped(Wide{value} + count); })) return true;
  }
  for (const int64_t modest : modest_values(call)) {
    if (changed([=](int64_t) { return modest; })) return true;
  }
  // A crop may be there only to empty the result, which an empty input does as well.
  if (call.inputs().empty() || call.outs().empty() || call.outs()[0].numel() > 0) return false;
  const Case uncropped = with_integers(call, [&](int64_t& value, const Parameter& parameter) {
    if (&parameter == &negative) value = 0;
  });
  return call.tensors[0].rank() > 0 && offer_resized(uncropped, 0, 0, 0, offer);
}

bool offer_usual_argument(Case call, const Parameter& parameter, const Offer& offer) {
  if (is_int(parameter.role) || is_int_list(parameter.role) || parameter.holds_indices) {
    return offer_not_negative(call, parameter, offer);
  }
  if (is_tensor(parameter.role)) {
    const int64_t gone = call.tensors_before(call.position_of(parameter.name));
    for (Tensor& tensor : call.tensors) {
      if (tensor.alias && tensor.alias->tensor == gone) tensor.alias.reset();
      if (tensor.alias && tensor.alias->tensor > gone) --tensor.alias->tensor;
    }
    call.set_tensors(parameter.name, {});
  }
  if (parameter.role == Role::Bool && parameter.is_optional) {
    call.set(parameter.name, Argument::none());
    if (offer(call)) return true;
  }
  call.set(parameter.name, parameter.role == Role::Bool
                               ? Argument::of_bool(false)
                               : parameter.fallback.value_or(Argument::none()));
  return offer(std::move(call));
}

// Each input takes the sizes of the result, with the values that it stood for; or else one element.
bool offer_not_broadcast(const Case& call, const Offer& offer) {
  const Expectation expectation = expect_of_inputs(call);
  const auto with_sizes = [&](const Ints& sizes) {
    Case alike = call;
    for (int64_t number = 0; number < call.input_count(); ++number) {
      const Tensor& old = call.tensors[number];
      if (old.sizes == sizes) continue;
      Tensor& input = alike.tensors[number];
      input.sizes = sizes;
      input.order = order_at_rank(old.order, input.rank());
      if (old.values.empty() || old.rank() > input.rank() || input.numel() > kMostSpelledElements)
        continue;
      Bytes elements(static_cast<size_t>(input.numel() * element_bytes(old.dtype)));
      Index at(input.rank());
      for (size_t start = 0; start < elements.size();
           start += element_bytes(old.dtype), at.advance(sizes))
        write_element(old, at.folded_into(old.sizes).position_in(old.sizes), &elements[start]);
      set_values(input, elements);
    }
    return alike;
  };
  return (expectation.is_valid() && offer(with_sizes(expectation.results[0].narrow_sizes()))) ||
         offer(with_sizes({1}));
}

bool offer_not_expanded(const Case& call, const Offer& offer) {
  return std::ranges::any_of(Ints{0, 1}, [&](int64_t gap) {
    return offer(with_tensors(call, [=](Tensor& tensor) {
      if (!contains(tensor.strides, 0)) return;
      std::ranges::replace(tensor.strides, 0, 1);
      restride(tensor, gap);
    }));
  });
}

Case not_placed(Case call, bool of_inputs) {
  for (int64_t number = call.input_count(); of_inputs && call.spec->computes && number-- > 0;) {
    // It keeps the numbers that it shared.
    Tensor& input = call.tensors[number];
    if (input.alias && input.numel() <= kMostSpelledElements && metadata_fault(input).empty())
      set_values(input, elements_of(call, number));
  }
  for (Tensor& tensor : of_inputs ? call.inputs() : call.outs()) tensor.alias.reset();
  return call;
}

Case without_contents(Case call) {
  for (int64_t number = 0; number < call.input_count(); ++number) {
    if (call.is_index(number)) continue;
    call.tensors[number].values.clear();
    call.tensors[number].fill.reset();
  }
  return call;
}

Case not_resized(Case call) {
  for (Tensor& out : call.outs()) out.dynamic = false;
  return call;
}

}  // namespace

bool offer_without_trait(const Case& call, Trait trait, const Offer& offer) {
  switch (trait) {
    case Trait::Extreme:
    case Trait::LargeSize:
      return offer_not_huge(call, trait, offer);
    case Trait::Adjacent:
    case Trait::Shared:
      return offer(not_placed(call, trait == Trait::Shared));
    case Trait::Contents:
      return offer(without_contents(call));
    case Trait::Start:
      return offer(with_tensors(call, [](Tensor& tensor) { tensor.start = 0; }));
    case Trait::Expanded:
      return offer_not_expanded(call, offer);
    case Trait::Strided:
      return offer(with_tensors(call, [](Tensor& tensor) { tensor.strides.clear(); }));
    case Trait::Offset:
      return offer(with_tensors(call, [](Tensor& tensor) { tensor.offset_bytes = 0; }));
    case Trait::Resized:
      return offer(not_resized(call));
    case Trait::MixedDtypes:
      return offer(with_dtype(call, usual_dtype(*call.spec))) ||
             any_data_tensor(call,
                             [&](const Tensor& t) { return offer(with_dtype(call, t.dtype)); });
    case Trait::OtherDtype:
      return offer_usual_dtype(call, offer);
    case Trait::OtherIndexDtype:
      return offer(with_dtype(call, Dtype::Int64, true));
    case Trait::Reordered:
      return offer(with_orders(call, [](Ints& order) { order = ascending(std::ssize(order)); }));
    case Trait::ChannelsLast:
      return std::ranges::any_of(std::array{0, 1}, [&](int place) {
        return offer(with_orders(call, [=](Ints& order) {
          if (is_channels_last(order)) std::swap(order[place], order[place + 1]);
        }));
      });
    case Trait::Null:
      return offer(with_tensors(call, [](Tensor& tensor) { tensor.null = false; }));
    case Trait::Empty:
      return offer_not_empty(call, offer);
    case Trait::RankLimit:
      return false;  // it goes a dimension at a time, among the simplifiers
    case Trait::Broadcast:
      return offer_not_broadcast(call, offer);
    case Trait::RankZero:
      return offer_with_extra_dim(call, offer);
    default:
      if (trait >= Trait::LargeArgument) return offer_not_huge(call, trait, offer);
      return offer_usual_argument(call, parameter_of(*call.spec, trait), offer);
  }
}

}  // namespace stridewise::suite
