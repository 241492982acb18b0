#include "oracles/draw/perturb.h"

#include <cmath>

namespace stridewise::suite {
namespace {

int64_t some_rank(const Case& call) {
  if (!call.inputs().empty()) return call.inputs().front().rank();
  return std::ssize(call.arguments.front().ints);
}

int64_t some_size(Draw& draw, const Case& call) {
  if (call.inputs().empty()) return 2;
  const Ints& sizes = call.inputs()[draw.between(0, call.input_count() - 1)].sizes;
  return sizes.empty() ? 1 : draw.one_of(sizes);
}

// A value at or just past an end of the range -bound .. bound.
int64_t near_bound(Draw& draw, int64_t bound) {
  const int64_t step = draw.one_of({0, 1, 0, -1});
  return wrapped(draw.maybe() ? -Wide{bound} - 1 - step : Wide{bound} + step);
}

// A value that narrowing, or a sum or product in 32 or 64 bits, turns into a harmless one.
int64_t extreme(Draw& draw, int64_t value, int64_t size) {
  switch (draw.weighted({5, 3, 2, 2})) {
    case 0: {
      const Wide power = Wide{1} << draw.one_of({32, 32, 16, 8, 30, 31, 61, 62, 63});
      return wrapped(draw.maybe(4) ? value - power : value + power);
    }
    case 1:
      return draw.one_of({INT64_MAX, INT64_MIN, INT64_MIN + 1, INT32_MAX, INT32_MIN, 65536});
    case 2:
      return INT64_MAX - draw.between(0, std::clamp<int64_t>(size, 1, 8));
    default:
      return wrapped((Wide{1} << draw.one_of({32, 64})) / std::max<int64_t>(size, 1) + 1);
  }
}

int64_t edge_value(Draw& draw, const Case& call, Role role, int64_t value) {
  const bool names_a_dim = role == Role::Dim || role == Role::Dims || role == Role::Order;
  switch (draw.weighted({3, 3, 5, 5})) {
    case 0:
      return draw.one_of({0, -1, 1, -2, wrapped(-Wide{value})});
    case 1:
      return wrapped(Wide{value} + draw.one_of({1, -1}));
    case 2:
      return near_bound(draw, names_a_dim ? some_rank(call) : some_size(draw, call));
    default:
      return extreme(draw, value, some_size(draw, call));
  }
}

void perturb_length(Draw& draw, Role role, Ints& list) {
  const int64_t length = std::ssize(list);
  const bool names_dims = role == Role::Dims || role == Role::Order;
  switch (draw.weighted({length > 0 ? 4U : 0U, 4, 1, 2})) {
    case 0:
      list.erase(list.begin() + draw.position(0, length - 1));
      break;
    case 1: {
      const int64_t entry = names_dims ? draw.one_of({length, 0, -1}) : draw.between(0, 2);
      list.insert(list.begin() + draw.position(0, length), entry);
      break;
    }
    case 2:
      list.clear();
      break;
    default:
      for (int64_t i = length, wanted = draw.between(kMaxRank - 1, kMaxRank + 2); i < wanted; ++i) {
        list.insert(names_dims ? list.end() : list.begin(), names_dims ? i : 1);
      }
  }
}

// Edits two entries so that a check of their sum or their product would not notice.
void perturb_pair(Draw& draw, const Case& call, Ints& list) {
  const Ints places = draw.permutation(std::ssize(list));
  int64_t& first = list[places[0]];
  int64_t& second = list[places[1]];
  switch (draw.weighted({4, 3, 2, list.size() >= 3 ? 1U : 0U, 2, 3, 2, 2})) {
    case 0:
      first = draw.maybe(3) ? wrapped(Wide{second} - some_rank(call)) : second;
      break;
    case 1: {
      const int64_t shift = draw.maybe(4) ? extreme(draw, 0, 2) : draw.between(1, 3);
      first = wrapped(Wide{first} + shift);
      second = wrapped(Wide{second} - shift);
      break;
    }
    case 2:
      first = wrapped(-Wide{first});
      second = wrapped(-Wide{second});
      break;
    case 3:  // the same sum modulo 2^64, with no entry negative
      list[places[2]] = wrapped(Wide{list[places[2]]} + first + second + 2);
      first = second = INT64_MAX;
      break;
    case 4:  // a sum that passes the end of int64, and is the same in its low 32 bits
      first = INT64_MIN + static_cast<uint32_t>(first);
      second = wrapped(second - (Wide{1} << 33));
      break;
    case 5: {  // the same sum, and both within whatever range they were in
      const auto [least, most] = std::ranges::minmax_element(list);
      if (*least == *most) break;
      ++*least;
      --*most;
      break;
    }
    case 6:  // no elements, and yet a long loop
      first = 0;
      second = draw.one_of({(1 << 30) + 1, INT32_MAX});
      break;
    default:  // a product that wraps to 0, maybe beside a size that is to be found by dividing by
              // it
      first = second = draw.one_of({65536, int64_t{1} << 32, 65536, int64_t{1} << 32, -1});
      if (list.size() >= 3 && draw.maybe()) list[places[2]] = -1;
      if (list.size() >= 4 && draw.maybe()) list[places[2]] = list[places[3]] = first;
  }
}

void perturb_list(Draw& draw, const Case& call, Role role, Ints& list) {
  const size_t edit = draw.weighted({list.empty() ? 0U : 5U, 3, list.size() < 2 ? 0U : 3U});
  if (edit == 1) return perturb_length(draw, role, list);
  if (edit == 2) return perturb_pair(draw, call, list);
  int64_t& entry = list[draw.position(0, std::ssize(list) - 1)];
  entry = edge_value(draw, call, role, entry);
}

void perturb_reals(Draw& draw, Argument& argument) {
  constexpr std::array kEdges{0.0, -1.0, 1.0, 1e-3, 0x1p32, 1e300, HUGE_VAL, double{NAN}};
  Pooled<double>& list = argument.reals;
  argument.kind = Argument::Kind::Reals;
  switch (draw.weighted({list.empty() ? 0U : 6U, list.empty() ? 0U : 1U, 2})) {
    case 0: {
      double& entry = list[draw.position(0, std::ssize(list) - 1)];
      entry = draw.maybe(4) ? std::nextafter(entry, 0.0) : draw.one_of(kEdges);
      break;
    }
    case 1:
      list.resize(draw.between(0, std::ssize(list) - 1));
      break;
    default:
      list.resize(list.size() + draw.between(1, 2), 1);
  }
}

void perturb_tensor(Draw& draw, const Case& call, Tensor& tensor, bool is_index) {
  const uint32_t has_dims = tensor.rank() > 0 ? 1 : 0;
  const int64_t dim = draw.dim(tensor.rank());
  switch (draw.weighted(
      {5 * has_dims, 2 * has_dims, 2, 3, 3, is_index && !tensor.values.empty() ? 16U : 0U})) {
    case 0: {
      const Wide size = tensor.sizes[dim];
      tensor.sizes[dim] =
          draw.one_of({wrapped(size + 1), wrapped(std::max<Wide>(size - 1, 0)), 0, 1});
      break;
    }
    case 1:
      tensor.sizes = without(tensor.sizes, dim);
      break;
    case 2:
      if (tensor.rank() < kMaxRank) {
        tensor.sizes = with_inserted(tensor.sizes, dim, draw.between(1, 2));
      }
      break;
    case 3:
      tensor.sizes = draw.maybe(3) ? Ints{0} : Ints{};
      break;
    case 4:
      tensor.dtype = draw.other_dtype();
      break;
    default: {
      int64_t& value = tensor.values[draw.position(0, std::ssize(tensor.values) - 1)];
      value = edge_value(draw, call, Role::Int, value);
    }
  }
  tensor.order = order_at_rank(tensor.order, tensor.rank());
  if (tensor.numel() > 0) tensor.null = false;
  tensor.offset_bytes -= tensor.offset_bytes % element_bytes(tensor.dtype);
}

void perturb_tensors(Draw& draw, Case& call, const Parameter& parameter) {
  const auto old = call.tensor_list(parameter.name);
  Pooled<Tensor> list(old.begin(), old.end());
  const int64_t place = draw.position(0, std::ssize(list) - 1);
  if (list.empty()) {
    list.push_back(Tensor::of(draw.dtype(), {1}));
  } else if (parameter.role != Role::TensorList || !draw.maybe(4)) {
    perturb_tensor(draw, call, list[place], parameter.holds_indices);
  } else if (draw.maybe()) {
    list.clear();
  } else {
    list.resize(draw.between(kMaxRank - 1, kMaxRank + 1), Tensor(list[place]));
  }
  call.set_tensors(parameter.name, std::move(list));
}

// Adds leading dimensions to every list that has an entry for each, so that they still agree.
bool lengthen_past_rank_limit(Draw& draw, Case& call) {
  const auto& parameters = call.schema->parameters;
  if (std::ranges::count(parameters, Role::Sizes, &Parameter::role) == 0) return false;
  const int64_t rank = kMaxRank + draw.one_of({1, 1, 2});
  for (size_t i = 0; i < parameters.size(); ++i) {
    Ints& list = call.arguments[i].ints;
    if (parameters[i].role == Role::Sizes) list = with_leading_ones(list, rank);
    if (parameters[i].role != Role::Order || call.arguments[i].kind == Argument::Kind::None)
      continue;
    while (std::ssize(list) < rank) list = order_with(list, 0);
  }
  return true;
}

}  // namespace

void perturb(Draw& draw, Case& call, std::string_view rule) {
  if (rule == kResultRankLimit && lengthen_past_rank_limit(draw, call)) return;

  if (call.spec->computes && rule.ends_with(".dtype") && draw.maybe()) {
    // The dtypes that a target favours are those that break no rule.
    Tensor& input = call.tensors[draw.between(0, call.input_count() - 1)];
    input.dtype = draw.one_of(kDtypes).dtype;
    input.offset_bytes = 0;
    return mend_attributes(call);
  }

  // A tensor or a flag is picked less often than the arguments that most rules are about.
  const auto& parameters = call.schema->parameters;
  size_t position = draw.between(0, std::ssize(parameters) - 1);
  if (parameters[position].role == Role::Tensor || parameters[position].role == Role::Bool) {
    position = draw.between(0, std::ssize(parameters) - 1);
  }
  const auto named =
      rule == kResultSizeLimit
          ? std::ranges::find(parameters, Role::Sizes, &Parameter::role)
          : std::ranges::find(parameters, rule.substr(0, rule.find('.')), &Parameter::name);
  if (named != parameters.end() && !draw.maybe(4)) position = named - parameters.begin();
  const Parameter& parameter = parameters[position];
  Argument& argument = call.arguments[position];

  if (rule == kResultSizeLimit && !argument.ints.empty() && draw.maybe()) {
    // Narrowed to 32 bits, this is the valid call that it was.
    int64_t& entry = argument.ints[draw.dim(std::ssize(argument.ints))];
    entry = wrapped(Wide{entry} + (Wide{1} << 32));
  } else if (is_tensor(parameter.role)) {
    perturb_tensors(draw, call, parameter);
  } else if (is_int(parameter.role)) {
    argument = Argument::of_int(edge_value(draw, call, parameter.role, argument.integer));
  } else if (is_int_list(parameter.role)) {
    Ints list = argument.kind == Argument::Kind::None ? ascending(some_rank(call)) : argument.ints;
    perturb_list(draw, call, parameter.role, list);
    argument = Argument::of_ints(std::move(list));
  } else if (parameter.role == Role::Reals) {
    perturb_reals(draw, argument);
  } else if (parameter.role == Role::Bool) {
    argument = Argument::of_bool(argument.integer == 0);
  } else if (parameter.role == Role::Scalar) {
    argument = draw.scalar();
  } else if (parameter.role == Role::Dtype) {
    argument = Argument::of_int(static_cast<int64_t>(draw.other_dtype()));
  } else if (parameter.role == Role::String) {
    argument = Argument::of_text(draw.one_of(std::array{"", "Floor", "tan", "truncate"}));
  } else if (parameter.role == Role::MemoryFormat) {
    argument = Argument::of_int(draw.between(0, std::ssize(kMemoryFormatNames) - 1));
  }
  mend_attributes(call);
}

}  // namespace stridewise::suite
