#include "ci/command/model/contents.h"

#include "oracles/draw/draw_inputs.h"

namespace stridewise::suite {

Case with_ordinary_contents(Case call, uint64_t seed) {
  for (int64_t number = 0; number < call.input_count(); ++number) {
    Tensor& input = call.tensors[number];
    if (input.has_contents() || input.numel() == 0) continue;
    const auto own_seed = static_cast<int64_t>(mix(seed, number) % kMostDrawnSeed);
    if (call.is_index(number)) {
      input.fill = {Fill::Random, own_seed};
    } else if (call.spec->computes || call.is_mask(number)) {
      input.fill = {is_integer(input.dtype) ? Fill::Plain : Fill::Normal, own_seed};
    }
  }
  return call;
}

Case with_unusual_contents(const Case& call, uint64_t seed, const DrawOptions& options) {
  SeededChoices choices(seed);
  Draw draw(*call.spec, choices, options);
  Case drawn = with_ordinary_contents(call, seed);
  draw_contents(draw, drawn);
  for (int64_t number = 0; number < call.input_count(); ++number) {
    if (call.tensors[number].has_contents()) drawn.tensors[number] = call.tensors[number];
  }
  return drawn;
}

}  // namespace stridewise::suite
