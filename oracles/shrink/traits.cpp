#include "oracles/shrink/traits.h"

#include "oracles/case/text.h"
#include "oracles/spec/facts.h"

namespace stridewise::suite {
namespace {

// These are part of the ids of findings.
constexpr std::string_view kPhrases[] = {
    "",  // it shows in how the large ones are worded
    "a size",
    "an out is adjacent to another tensor",
    "data is off its usual alignment",
    "an out is resized",
    "dtypes are mixed",
    "the dtype is not float32",
    "the index is not int64",
    "a tensor is not contiguous",
    "a tensor is channels-last",
    "data is null",
    "a tensor is empty",
    "a rank or a list is at the limit",
    "a tensor has rank 0",
};

// A trait that another implies goes without saying.
constexpr std::pair<Trait, Trait> kImplies[] = {{Trait::MixedDtypes, Trait::OtherDtype},
                                                {Trait::ChannelsLast, Trait::Reordered},
                                                {Trait::Null, Trait::Empty}};

std::string phrase_about(const Parameter& parameter, Trait trait) {
  if (trait >= Trait::LargeArgument) return std::string(parameter.name);
  if (parameter.role == Role::MemoryFormat) return concat(parameter.name, " is given");
  return concat(parameter.name, parameter.role == Role::Bool ? " is true" : " is negative");
}

bool is_resized(const Case& call, const Expectation& expectation) {
  const auto outs = call.outs();
  for (size_t i = 0; i < outs.size(); ++i) {
    if (!outs[i].dynamic) continue;
    if (!expectation.is_valid() || outs[i].spare > 0 ||
        !std::ranges::equal(outs[i].sizes, expectation.results[i].sizes)) {
      return true;
    }
  }
  return false;
}

}  // namespace

Traits Traits::of(const Case& call, const Expectation& expectation) {
  const auto any_result = [&](auto predicate) {
    return std::ranges::any_of(expectation.results, predicate, &Result::sizes);
  };
  const auto is_long = [](const auto& list) { return std::ssize(list) >= kMaxRank - 1; };
  Traits traits;
  traits.set(Trait::LargeSize, std::ranges::any_of(call.inputs(), has_huge_size));
  traits.set(Trait::Adjacent, has_alias(call));
  traits.set(Trait::Resized, is_resized(call, expectation));
  traits.set(Trait::MixedDtypes, has_mixed_dtypes(call));
  traits.set(Trait::Empty, any_result([](const Shape& sizes) { return contains(sizes, 0); }));
  traits.set(Trait::RankLimit, std::ranges::any_of(call.arguments, is_long, &Argument::ints));
  for (int64_t number = 0; number < std::ssize(call.tensors); ++number) {
    const Tensor& tensor = call.tensors[number];
    const bool is_index = call.is_index(number);
    traits.set(Trait::Offset, tensor.offset_bytes != 0);
    traits.set(Trait::OtherDtype, !is_index && tensor.dtype != Dtype::Float32);
    traits.set(Trait::OtherIndexDtype, is_index && tensor.dtype != Dtype::Int64);
    traits.set(Trait::Reordered, !is_contiguous(tensor.order));
    traits.set(Trait::ChannelsLast, is_channels_last(tensor.order));
    traits.set(Trait::Null, tensor.null);
    traits.set(Trait::Empty, number < call.input_count() && contains(tensor.sizes, 0));
    traits.set(Trait::RankLimit, is_long(tensor.sizes));
    traits.set(Trait::RankZero, tensor.rank() == 0);
  }
  const auto trait_of = [&](const Parameter& parameter, Trait first = Trait::Argument) {
    const auto position = &parameter - call.spec->parameters.data();
    return static_cast<Trait>(static_cast<int>(first) + position);
  };
  for_each_integer(call, [&](int64_t value, const Parameter& parameter) {
    traits.set(trait_of(parameter), value < 0);
    traits.set(trait_of(parameter, Trait::LargeArgument), is_huge(value));
    traits.set(Trait::Extreme, magnitude(value) >= kExtreme);
  });
  traits.set(Trait::Extreme, !traits.large().none() && volume_of(call, expectation) >= kExtreme);
  for (size_t position = 0; position < call.arguments.size(); ++position) {
    const Argument& argument = call.arguments[position];
    const Parameter& parameter = call.spec->parameters[position];
    if (argument.kind == Argument::Kind::None) continue;
    traits.set(trait_of(parameter), parameter.role == Role::MemoryFormat ||
                                        (parameter.role == Role::Bool && argument.integer != 0));
  }
  return traits;
}

std::vector<Trait> Traits::list() const {
  std::vector<Trait> result;
  for (int bit = 0; bit < 64; ++bit) {
    if (has(static_cast<Trait>(bit))) result.push_back(static_cast<Trait>(bit));
  }
  return result;
}

std::string Traits::describe(const Spec& spec) const {
  std::string text;
  for (const Trait trait : list()) {
    const auto implies_it = [&](const auto& pair) {
      return pair.second == trait && has(pair.first);
    };
    if (trait == Trait::Extreme || std::ranges::any_of(kImplies, implies_it)) continue;
    if (!text.empty()) text += " and ";
    text += trait < Trait::Argument ? std::string(kPhrases[static_cast<size_t>(trait)])
                                    : phrase_about(parameter_of(spec, trait), trait);
    if (large().has(trait)) text += has(Trait::Extreme) ? " is extreme" : " is large";
  }
  return text;
}

}  // namespace stridewise::suite
