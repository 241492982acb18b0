#include "properties/law.h"

namespace stridewise::suite {
namespace {

// Entry i is values[dims[i]].
Ints picked(const Ints& values, const Ints& dims) {
  Ints result;
  for (const int64_t dim : dims) result.push_back(values[dim]);
  return result;
}

Value permuted(Lab& lab, const Value& x, const Ints& dims) {
  return lab.call("permute_copy", {{"self", x}, {"dims", dims}});
}

Value repeated(Lab& lab, const Value& x, const Ints& repeats) {
  return lab.call("repeat", {{"self", x}, {"repeats", repeats}});
}

void permute_and_back(Lab& lab) {
  const Value x = lab.value();
  const Ints dims = lab.draw().permutation(x.rank());
  Ints inverse(dims.size());
  for (int64_t i = 0; i < x.rank(); ++i) inverse[dims[i]] = i;
  lab.require(permuted(lab, permuted(lab, x, dims), inverse) == x);
}

void permutes_compose(Lab& lab) {
  const Value x = lab.value();
  const Ints first = lab.draw().permutation(x.rank());
  const Ints second = lab.draw().permutation(x.rank());
  const Value at_once = permuted(lab, x, picked(first, second));
  lab.require(permuted(lab, permuted(lab, x, first), second) == at_once);
}

void negative_dims_agree(Lab& lab) {
  const Value x = lab.value();
  Ints dims = lab.draw().permutation(x.rank());
  const Value positive = permuted(lab, x, dims);
  for (int64_t& dim : dims) dim -= x.rank();
  lab.require(permuted(lab, x, dims) == positive);
}

void repeat_multiplies_the_count(Lab& lab) {
  const Value x = lab.value();
  const Ints repeats = lab.draw().factors(x.rank() + lab.draw().extra_dims());
  lab.require(repeated(lab, x, repeats).numel() == x.numel() * product(repeats));
}

void repeat_by_ones(Lab& lab) {
  const Value x = lab.value();
  lab.require(repeated(lab, x, Ints(x.rank(), 1)) == x);
}

void repeats_multiply(Lab& lab) {
  const Value x = lab.value();
  const Ints first = lab.draw().factors(x.rank());
  const Ints second = lab.draw().factors(x.rank());
  Ints both = first;
  for (int64_t i = 0; i < x.rank(); ++i) both[i] *= second[i];
  const Value at_once = repeated(lab, x, both);
  lab.require(repeated(lab, repeated(lab, x, first), second) == at_once);
}

void repeat_commutes_with_permute(Lab& lab) {
  const Value x = lab.value();
  const Ints dims = lab.draw().permutation(x.rank());
  const Ints repeats = lab.draw().factors(x.rank());
  const Value repeated_first = permuted(lab, repeated(lab, x, repeats), dims);
  lab.require(repeated(lab, permuted(lab, x, dims), picked(repeats, dims)) == repeated_first);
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
