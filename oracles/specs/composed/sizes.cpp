#include "oracles/specs/composed/sizes.h"

namespace stridewise::suite::specs::composed {
namespace {

// The one size in a sum that is not known yet, if it stands there once.
std::optional<size_t> only_unknown(const Size& size, const std::vector<bool>& is_known) {
  std::vector<size_t> unknown;
  for (const Size::Term& term : size.terms) {
    std::ranges::copy_if(term.slots, std::back_inserter(unknown),
                         [&](size_t slot) { return !is_known[slot]; });
  }
  return unknown.size() == 1 ? std::optional(unknown.front()) : std::nullopt;
}

// Calls `settle(slot, parameter, place)` for each size as soon as one place of a shape tells it.
// That returns whether it did. Gives what is known in the end.
template <class Settle>
std::vector<bool> settle_in_turn(const Definition& definition, Settle settle) {
  std::vector<bool> is_known(definition.slots.size());
  std::fill_n(is_known.begin(), definition.parameters().size(), true);
  for (bool has_learnt = true; std::exchange(has_learnt, false);) {
    for (size_t parameter = 0; parameter < definition.parameters().size(); ++parameter) {
      const std::optional<TensorForm>& form = definition.slots[parameter].form;
      for (size_t place = 0; form && place < form->sizes.size(); ++place) {
        const std::optional<size_t> slot = only_unknown(form->sizes[place], is_known);
        if (slot && settle(*slot, parameter, place)) has_learnt = is_known[*slot] = true;
      }
    }
  }
  return is_known;
}

}  // namespace

Wide NamedSizes::of(const Size& size) const {
  Wide sum = 0;
  for (const Size::Term& term : size.terms) {
    Wide value = term.factor;
    for (const size_t slot : term.slots) value = times(value, values[slot]);
    sum += value;
  }
  return sum;
}

Ints NamedSizes::of(const TensorForm& form) const {
  Ints sizes = form.has_leading ? leading : Ints();
  for (const Size& size : form.sizes)
    sizes.push_back(wrapped(std::min(of(size), Wide{INT32_MAX} + 1)));
  return sizes;
}

std::optional<NamedSizes> sizes_in(const Definition& definition, const Case& call) {
  NamedSizes named{.values = Ints(definition.slots.size(), 1)};
  const auto sizes_of = [&](size_t parameter) -> const Ints& {
    return call.tensors[call.tensors_before(parameter)].sizes;
  };
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    const std::optional<TensorForm>& form = definition.slots[i].form;
    if (!form) named.values[i] = call.arguments[i].integer;
    if (!form) continue;
    if (call.arguments[i].integer != 1 || sizes_of(i).size() < form->sizes.size())
      return std::nullopt;
    if (form->has_leading)
      named.leading.assign(sizes_of(i).begin(), sizes_of(i).end() - std::ssize(form->sizes));
  }
  settle_in_turn(definition, [&](size_t slot, size_t parameter, size_t place) {
    const std::vector<Size>& sizes = definition.slots[parameter].form->sizes;
    const int64_t given = sizes_of(parameter)[sizes_of(parameter).size() - sizes.size() + place];
    const Wide at_one = named.of(sizes[place]);
    named.values[slot] = 0;
    const Wide at_zero = named.of(sizes[place]);
    const Wide step = at_one - at_zero;
    named.values[slot] = step == 0 ? 1 : wrapped(std::max<Wide>((given - at_zero) / step, -1));
    return step != 0;
  });
  for (size_t i = 0; i < definition.slots.size(); ++i) {
    const Slot& slot = definition.slots[i];
    if ((slot.is_size && named.values[i] < 0) || (slot.form && named.of(*slot.form) != sizes_of(i)))
      return std::nullopt;
  }
  return named;
}

const Slot* first_unsettled_size(const Definition& definition) {
  const std::vector<bool> is_known = settle_in_turn(definition, [](auto...) { return true; });
  for (size_t i = 0; i < is_known.size(); ++i) {
    if (definition.slots[i].is_size && !is_known[i]) return &definition.slots[i];
  }
  return nullptr;
}

}  // namespace stridewise::suite::specs::composed
