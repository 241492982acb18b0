#include "properties/laws/law.h"

namespace stridewise::suite {
namespace {

// Entry i is values[dims[i]].
Ints picked(const Ints& values, const Ints& dims) {
  Ints result;
  for (const int64_t dim : dims) result.push_back(values[dim]);
  return result;
}

Value permuted(Trial& trial, const Value& x, const Ints& dims) {
  return trial.call("permute_copy", {{"self", x}, {"dims", dims}});
}

Value repeated(Trial& trial, const Value& x, const Ints& repeats) {
  return trial.call("repeat", {{"self", x}, {"repeats", repeats}});
}

void permute_and_back(Trial& trial) {
  const Value x = trial.value();
  const Ints dims = trial.draw().permutation(x.rank());
  Ints inverse(dims.size());
  for (int64_t i = 0; i < x.rank(); ++i) inverse[dims[i]] = i;
  trial.require(permuted(trial, permuted(trial, x, dims), inverse) == x);
}

void permutes_compose(Trial& trial) {
  const Value x = trial.value();
  const Ints first = trial.draw().permutation(x.rank());
  const Ints second = trial.draw().permutation(x.rank());
  const Value at_once = permuted(trial, x, picked(first, second));
  trial.require(permuted(trial, permuted(trial, x, first), second) == at_once);
}

void negative_dims_agree(Trial& trial) {
  const Value x = trial.value();
  Ints dims = trial.draw().permutation(x.rank());
  const Value positive = permuted(trial, x, dims);
  for (int64_t& dim : dims) dim -= x.rank();
  trial.require(permuted(trial, x, dims) == positive);
}

void repeat_multiplies_the_count(Trial& trial) {
  const Value x = trial.value();
  const Ints repeats = trial.draw().factors(x.rank() + trial.draw().extra_dims());
  trial.require(repeated(trial, x, repeats).numel() == x.numel() * product(repeats));
}

void repeat_by_ones(Trial& trial) {
  const Value x = trial.value();
  trial.require(repeated(trial, x, Ints(x.rank(), 1)) == x);
}

void repeats_multiply(Trial& trial) {
  const Value x = trial.value();
  const Ints first = trial.draw().factors(x.rank());
  const Ints second = trial.draw().factors(x.rank());
  Ints both = first;
  for (int64_t i = 0; i < x.rank(); ++i) both[i] *= second[i];
  const Value at_once = repeated(trial, x, both);
  trial.require(repeated(trial, repeated(trial, x, first), second) == at_once);
}

void repeat_commutes_with_permute(Trial& trial) {
  const Value x = trial.value();
  const Ints dims = trial.draw().permutation(x.rank());
  const Ints repeats = trial.draw().factors(x.rank());
  const Value repeated_first = permuted(trial, repeated(trial, x, repeats), dims);
  trial.require(repeated(trial, permuted(trial, x, dims), picked(repeats, dims)) == repeated_first);
}

}  // namespace

std::vector<Law> permute_and_repeat_laws() {
  return {
      {"permute then its inverse is the identity", {"permute_copy"}, permute_and_back},
      {"two permutes are their composition", {"permute_copy"}, permutes_compose},
      {"negative and positive dims agree", {"permute_copy"}, negative_dims_agree},
      {"repeat multiplies the element count", {"repeat"}, repeat_multiplies_the_count},
      {"repeat by ones is the identity", {"repeat"}, repeat_by_ones},
      {"repeat twice is repeat by the product", {"repeat"}, repeats_multiply},
      {"repeat commutes with permute", {"repeat", "permute_copy"}, repeat_commutes_with_permute},
  };
}

}  // namespace stridewise::suite
