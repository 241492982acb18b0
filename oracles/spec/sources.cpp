#include "oracles/spec/sources.h"

namespace stridewise::suite {

Ints numbered_sources(const Case& call, const Result& result) {
  Ints first_number{0};
  for (int64_t input = 0; input < call.input_count(); ++input) {
    const Wide count = call.is_index(input) ? 0 : call.tensors[input].numel();
    first_number.push_back(wrapped(first_number.back() + count));
  }
  const Ints sizes = result.narrow_sizes();
  Ints numbers(static_cast<size_t>(product(sizes)));
  Index at(std::ssize(sizes));
  for (int64_t& number : numbers) {
    const Element from = result.source(at);
    number = from.tensor == nullptr ? -1
                                    : first_number[from.tensor - call.tensors.data()] +
                                          from.at.position_in(from.tensor->sizes);
    at.advance(sizes);
  }
  return numbers;
}

}  // namespace stridewise::suite
