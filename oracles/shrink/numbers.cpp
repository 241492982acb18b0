#include "oracles/shrink/numbers.h"

#include <cmath>
#include <cstdio>

#include "oracles/case/values.h"
#include "oracles/shrink/dimensions.h"
#include "oracles/spec/inputs.h"
#include "oracles/spec/shared_rules.h"

namespace stridewise::suite {
namespace {

constexpr int64_t kMostStretches = 512;

// Up to so many, elements are taken away and made plainer one at a time.
constexpr int64_t kFewElements = 24;

// The elements of each input; none for one that cannot be given values.
Contents elements_of_inputs(const Case& call) {
  Contents all(call.input_count());
  const bool is_well_formed = std::ranges::all_of(call.inputs(), [](const Tensor& input) {
    return metadata_fault(input).empty() && input.numel() <= kDefaultMaxCaseBytes / 16;
  });
  for (int64_t number = 0; is_well_formed && number < call.input_count(); ++number) {
    const Tensor& input = call.tensors[number];
    if (!input.alias && !input.null) all[number] = elements_of(call, number);
  }
  return all;
}

// One value stands for all that are alike.
void give_values(Tensor& tensor, std::span<const std::byte> elements) {
  const auto width = static_cast<size_t>(element_bytes(tensor.dtype));
  const bool are_alike =
      std::ranges::equal(elements.subspan(width), elements.first(elements.size() - width));
  set_values(tensor, are_alike ? elements.first(width) : elements);
}

// `size` elements of a dimension: those before `gap_at`, and the rest from `start` further on.
struct Stretch {
  int64_t start;
  int64_t size;
  int64_t gap_at = 0;
};

Case with_stretch(Case edited, const Case& before, const Contents& elements, Stretch stretch) {
  for (int64_t number = 0; number < before.input_count(); ++number) {
    Tensor& input = edited.tensors[number];
    const Ints& old_sizes = before.tensors[number].sizes;
    if (input.sizes == old_sizes || elements[number].empty() ||
        input.numel() > kMostSpelledElements)
      continue;
    const int64_t width = element_bytes(input.dtype);
    Bytes kept;
    Index at(input.rank());
    for (Wide left = input.numel(); left > 0; --left, at.advance(input.sizes)) {
      Index from = at;
      for (int64_t dim = 0; dim < at.rank(); ++dim) {
        if (input.sizes[dim] != old_sizes[dim] && at[dim] >= stretch.gap_at)
          from[dim] += stretch.start;
      }
      const auto first = elements[number].begin() + from.position_in(old_sizes) * width;
      kept.insert(kept.end(), first, first + width);
    }
    give_values(input, kept);
  }
  return edited;
}

// The shortest come first.
std::vector<Stretch> stretches_of(int64_t size, Wide numel) {
  std::vector<Stretch> stretches;
  const auto longest = wrapped(std::min<Wide>(kMostSpelledElements / (numel / size), size - 1));
  int64_t last = 0;
  // A fault of whole vectors goes away in a stretch that ends in a part of one.
  const int64_t half = std::min(longest, (size + 1) / 2);
  const auto blocks = static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(longest)));
  for (const int64_t length : {int64_t{size <= kFewElements ? 1 : 0}, half, blocks}) {
    if (length == 0 || std::exchange(last, length) == length) continue;
    for (int64_t start = 0; start < size && start / length < kMostStretches; start += length)
      stretches.push_back({std::min(start, size - length), length});
  }
  for (int64_t place = size; size > 2 && size <= kFewElements && place-- > 0;)
    stretches.push_back({1, size - 1, place});
  return stretches;
}

double with_digits(double value, int digits) {
  char text[40] = {};
  std::snprintf(text, sizeof text, "%.*g", digits, value);
  return std::strtod(text, nullptr);
}

// The ways to make a number plainer, the boldest first.
constexpr int kWays = 12;
double plainer(double value, int way) {
  switch (way) {
    case 0:
      return 1;
    case 1:
    case 2:
    case 3:
      return std::copysign(way == 3 ? 0 : way, way == 3 ? 1 : value);
    case 4:
      return std::fabs(value);
    case 5:
      return with_digits(
          std::copysign(std::isfinite(value) ? std::sqrt(std::fabs(value)) : 1e3, value), 1);
    case 6:
      return with_digits(std::isfinite(value) ? value * (std::fabs(value) > 1 ? 0.25 : 4)
                                              : std::copysign(3e38, value),
                         1);
    case 7:
      return std::trunc(value);
    case 8:
      return std::fabs(value) + 1;
    default:
      return with_digits(value, 1 << (way - 9));
  }
}

void make_plainer(Dtype dtype, std::span<std::byte> elements, int way) {
  const Dtype part = part_dtype(dtype);
  for (size_t at = 0; at < elements.size(); at += element_bytes(part)) {
    const Number old = decode(part, &elements[at]);
    const double value = plainer(old.is_integer ? static_cast<double>(old.integer) : old.real, way);
    if (old.is_integer) {
      encode(Number::from_real(value), part, &elements[at]);
    } else {
      store_bits(nearest_bits(value, part), part, &elements[at]);
    }
  }
}

bool offer_plainer_values(const Case& call, int64_t number, const Bytes& elements,
                          const Offer& offer) {
  const Tensor& input = call.tensors[number];
  const int64_t width = element_bytes(input.dtype);
  const int64_t count = std::ssize(elements) / width;
  Case edited = call;
  for (int64_t length = count;; length = (length + 1) / 2) {
    for (int64_t first = 0; first < count; first += length) {
      for (int way = 0; way < kWays; ++way) {
        Bytes changed = elements;
        make_plainer(
            input.dtype,
            std::span(changed).subspan(first * width, std::min(length, count - first) * width),
            way);
        if (changed == elements) continue;
        give_values(edited.tensors[number], changed);
        if (offer(edited)) return true;
      }
    }
    if (length == 1 || count / length >= kFewElements) return false;
  }
}

// For a tensor that is too long to be spelled out.
bool offer_plainer_fill(const Case& call, int64_t number, const Bytes& elements,
                        const Offer& offer) {
  Case edited = call;
  Tensor& input = edited.tensors[number];
  for (const int way : {0, 9, kWays}) {
    Bytes first(elements.begin(), elements.begin() + element_bytes(input.dtype));
    if (way < kWays) make_plainer(input.dtype, first, way);
    set_values(input, first);
    if (offer(edited)) return true;
  }
  const std::optional<Fill> fill = call.tensors[number].fill;
  input.values.clear();
  for (int64_t seed = 0; fill && seed < 10; ++seed) {
    input.fill = {fill->family, seed * (seed < 2 ? 1 : 11)};
    if (offer(edited)) return true;
  }
  return false;
}

// Of floats: without an entry, or with a plainer one.
bool offer_plainer_lists(const Case& call, const Offer& offer) {
  for (size_t position = 0; position < call.arguments.size(); ++position) {
    const Pooled<double>& list = call.arguments[position].reals;
    const auto offer_list = [&](Pooled<double> changed) {
      Case edited = call;
      edited.arguments[position].reals = std::move(changed);
      return offer(std::move(edited));
    };
    for (int64_t place = 0; place < std::ssize(list); ++place) {
      if (offer_list(without(list, place))) return true;
      for (int way = 0; way < kWays; ++way) {
        if (offer_list(with_replaced(list, place, plainer(list[place], way)))) return true;
      }
    }
  }
  return false;
}

}  // namespace

int64_t sum_of_exponents(const Case& call) {
  int64_t sum = 0;
  const auto add = [&](double value) {
    sum += value == 0 ? 1 : std::abs(exponent_of(value)) / 2 + (value > 0 ? 0 : 1);
  };
  for (const Tensor& input : call.inputs()) {
    const Dtype part = part_dtype(input.values_dtype);
    for (const int64_t entry : input.values) {
      add(is_integer(part) ? static_cast<double>(entry)
                           : load_float(part, std::as_bytes(std::span(&entry, 1)).data()));
    }
  }
  for (const Argument& argument : call.arguments) {
    add(argument.kind == Argument::Kind::Real ? argument.real : 1);
    std::ranges::for_each(argument.reals, add);
  }
  return sum;
}

bool offer_without_contents(const Case& call, const Offer& offer) {
  return call.spec->computes && offer_without_trait(call, Trait::Contents, offer);
}

bool offer_spelled_out(const Case& call, const Offer& offer) {
  if (!call.spec->computes) return false;
  Case spelled = call;
  const Contents elements = elements_of_inputs(call);
  for (int64_t number = 0; number < call.input_count(); ++number) {
    Tensor& input = spelled.tensors[number];
    if (!elements[number].empty() && input.numel() <= kMostSpelledElements)
      give_values(input, elements[number]);
  }
  return spelled != call && offer(std::move(spelled));
}

bool offer_stretches(const Case& call, const Offer& offer) {
  if (!call.spec->computes) return false;
  const Contents elements = elements_of_inputs(call);
  for (int64_t number = 0; number < call.input_count(); ++number) {
    const Tensor& input = call.tensors[number];
    for (int64_t dim = 0; dim < input.rank() && !elements[number].empty(); ++dim) {
      for (const Stretch stretch : stretches_of(input.sizes[dim], input.numel())) {
        const auto offer_kept = [&](Case edited) {
          return offer(with_stretch(std::move(edited), call, elements, stretch));
        };
        if (offer_resized(call, number, dim, stretch.size, offer_kept)) return true;
      }
    }
  }
  return false;
}

bool offer_plainer_numbers(const Case& call, const Offer& offer) {
  if (offer_plainer_lists(call, offer)) return true;
  if (!call.spec->computes) return false;
  const Contents elements = elements_of_inputs(call);
  for (int64_t number = 0; number < call.input_count(); ++number) {
    if (elements[number].empty()) continue;
    const bool is_spelled = call.tensors[number].numel() <= kMostSpelledElements;
    if ((is_spelled ? offer_plainer_values : offer_plainer_fill)(call, number, elements[number],
                                                                 offer))
      return true;
  }
  for (size_t position = 0; position < call.arguments.size(); ++position) {
    const Role role = call.schema->parameters[position].role;
    const Argument& argument = call.arguments[position];
    if ((role != Role::Scalar && role != Role::Real) || argument.kind == Argument::Kind::None)
      continue;
    const bool is_real = argument.kind == Argument::Kind::Real;
    for (int way = 0; way < kWays; ++way) {
      const double value =
          plainer(is_real ? argument.real : static_cast<double>(argument.integer), way);
      const bool is_whole =
          role == Role::Scalar && value == std::trunc(value) && std::fabs(value) < 1e15;
      Case edited = call;
      edited.arguments[position] =
          is_whole ? Argument::of_int(static_cast<int64_t>(value)) : Argument::of_real(value);
      if (offer(std::move(edited))) return true;
    }
  }
  return false;
}

}  // namespace stridewise::suite
