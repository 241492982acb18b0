#include "oracles/shrink/dimensions.h"

namespace stridewise::suite {
namespace {

template <class Visit>
void for_each_argument(Case& call, Visit visit) {
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    if (call.arguments[i].kind != Argument::Kind::None) {
      visit(call.arguments[i], call.schema->parameters[i].role);
    }
  }
}

// What names the same dimension once `dim` is gone. A value out of range stays so.
int64_t renumbered(int64_t value, int64_t dim, int64_t rank) {
  if (value >= 0) return value > dim ? value - 1 : value;
  return value < dim - rank ? value + 1 : value;
}

// Removes the entries of a list of dims that name `dim`, and those beside them in parallel lists.
void drop_from_dims(Case& call, Ints& dims, int64_t dim, int64_t rank) {
  for (int64_t place = std::ssize(dims); place-- > 0;) {
    if (dims[place] != dim && dims[place] != dim - rank) continue;
    for_each_argument(call, [&](Argument& other, Role role) {
      if (role == Role::Ints && other.ints.size() == dims.size()) {
        other.ints = without(other.ints, place);
      }
    });
    dims = without(dims, place);
  }
  for (int64_t& entry : dims) entry = renumbered(entry, dim, rank);
}

struct Reading {
  bool align_at_end;     // where a shorter input's dimensions stand
  bool drop_from_sizes;  // whether lists of sizes follow the inputs' dimensions
};

Case without_dim(Case call, int64_t dim, Reading reading) {
  const int64_t rank = leading_rank(call);
  for (Tensor& input : call.inputs()) {
    const int64_t own = reading.align_at_end ? dim - rank + input.rank() : dim;
    if (own < 0 || own >= input.rank()) continue;
    input.sizes = without(input.sizes, own);
    if (own < std::ssize(input.strides)) input.strides = without(input.strides, own);
    input.order = is_channels_last(input.order) && input.rank() == 4
                      ? channels_last_order(4)
                      : order_without(input.order, own);
  }
  for_each_argument(call, [&](Argument& argument, Role role) {
    const int64_t own = dim - rank + std::ssize(argument.ints);
    if (role == Role::Dim) argument.integer = renumbered(argument.integer, dim, rank);
    if (role == Role::Dims) drop_from_dims(call, argument.ints, dim, rank);
    if (role == Role::Order) {
      argument.ints = is_channels_last(argument.ints) && rank == 5
                          ? channels_last_order(4)
                          : order_without(argument.ints, dim);
    }
    if (role == Role::Sizes && reading.drop_from_sizes && own >= 0) {
      argument.ints = without(argument.ints, own);
    }
  });
  return call;
}

}  // namespace

int64_t leading_rank(const Case& call) {
  int64_t rank = call.inputs().empty() ? std::ssize(call.arguments.front().ints) : 0;
  for (const Tensor& input : call.inputs()) rank = std::max(rank, input.rank());
  return rank;
}

bool offer_without_dim(const Case& call, int64_t dim, const Offer& offer) {
  return offer(without_dim(call, dim, {true, true})) ||
         offer(without_dim(call, dim, {false, true})) ||
         offer(without_dim(call, dim, {true, false}));
}

bool offer_with_extra_dim(const Case& call, const Offer& offer) {
  const int64_t rank = leading_rank(call);
  const auto grow = [](Tensor& tensor) {
    tensor.order = order_with(tensor.order, tensor.rank());
    tensor.sizes.push_back(1);
    if (!tensor.strides.empty()) tensor.strides.push_back(1);
  };
  // First the inputs of rank 0 alone, then every input, then the lists with them, then only the
  // lists.
  Case grown = call;
  for (Tensor& input : grown.inputs()) {
    if (input.rank() == 0) grow(input);
  }
  if (offer(grown)) return true;
  for (const bool grow_inputs : {true, false}) {
    grown = call;
    if (grow_inputs) {
      for (Tensor& input : grown.inputs()) grow(input);
      for_each_argument(grown, [&](Argument& argument, Role role) {
        if (role == Role::Dim && argument.integer < 0 && rank > 0) {
          argument.integer = wrapped(Wide{argument.integer} - 1);
        }
      });
      if (offer(grown)) return true;
    }
    for_each_argument(grown, [&](Argument& argument, Role role) {
      if (role == Role::Sizes) argument.ints.push_back(1);
      if (role == Role::Order || role == Role::Dims) {
        argument.ints.push_back(std::ssize(argument.ints));
      }
    });
    if (offer(grown)) return true;
  }
  return false;
}

bool offer_with_leading_dim(const Case& call, const Offer& offer) {
  const auto lead = [](Ints& dims, bool is_whole) {
    for (int64_t& dim : dims) dim = dim < 0 ? dim : wrapped(Wide{dim} + 1);
    if (is_whole) dims.insert(dims.begin(), 0);
  };
  // A list of dims may have to name them all, as a permutation does.
  return std::ranges::any_of(std::array{false, true}, [&](bool names_all) {
    Case grown = call;
    for (Tensor& input : grown.inputs()) {
      input.sizes.insert(input.sizes.begin(), 1);
      if (!input.strides.empty())
        input.strides.insert(input.strides.begin(), input.strides.front());
      lead(input.order, true);
    }
    for_each_argument(grown, [&](Argument& argument, Role role) {
      if (role == Role::Dim && argument.integer >= 0)
        argument.integer = wrapped(Wide{argument.integer} + 1);
      if (role == Role::Dims || role == Role::Order)
        lead(argument.ints, names_all || role == Role::Order);
      if (role == Role::Sizes) argument.ints.insert(argument.ints.begin(), 1);
    });
    return offer(std::move(grown));
  });
}

bool offer_resized(const Case& call, int64_t input, int64_t dim, int64_t size, const Offer& offer) {
  const int64_t old_size = call.tensors[input].sizes[dim];
  const int64_t from_end = call.tensors[input].rank() - dim;
  Case together = call;
  for (Tensor& other : together.inputs()) {
    for (const int64_t own : {other.rank() - from_end, dim}) {
      if (own < 0 || own >= other.rank() || other.sizes[own] != old_size) continue;
      other.sizes[own] = size;
      break;
    }
  }
  Case alone = call;
  alone.tensors[input].sizes[dim] = size;
  return offer(together) || offer(alone) ||
         offer(with_all_sizes(call, [=](int64_t each) { return each == old_size ? size : each; }));
}

Case with_all_sizes(Case call, const std::function<int64_t(int64_t)>& change) {
  for (Tensor& input : call.inputs()) {
    for (int64_t& size : input.sizes) size = change(size);
  }
  for_each_integer(call, [&](int64_t& value, const Parameter& parameter) {
    if (parameter.role == Role::Sizes) value = change(value);
  });
  return call;
}

}  // namespace stridewise::suite
