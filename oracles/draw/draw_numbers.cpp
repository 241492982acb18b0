#include "oracles/draw/draw_numbers.h"

#include <cstring>

#include "oracles/case/row_fill.h"
#include "oracles/case/values.h"
#include "oracles/spec/inputs.h"
#include "oracles/spec/shared_rules.h"

namespace stridewise::suite {
namespace {

constexpr int kFillsTried = 4;

// Longer lists of values cost more to print and read than to judge.
constexpr int64_t kMostPerturbed = 32;

// How often each is drawn for an operator on single elements, and for one on rows.
struct Favour {
  Fill::Family family;
  uint32_t on_elements;
  uint32_t on_rows;
};

constexpr Favour kFavours[] = {
    {Fill::Plain, 1, 1},    {Fill::Normal, 4, 6},     {Fill::Integers, 4, 6}, {Fill::Uniform, 6, 2},
    {Fill::Scaled, 3, 4},   {Fill::Wide, 7, 2},       {Fill::Offset, 1, 5},   {Fill::Ties, 1, 4},
    {Fill::Sparse, 0, 6},   {Fill::Masked, 0, 2},     {Fill::Special, 1, 4},  {Fill::Logits, 0, 4},
    {Fill::Factors, 1, 2},  {Fill::Cancelling, 0, 1}, {Fill::Edges, 7, 1},    {Fill::Near, 5, 0},
    {Fill::Rounding, 2, 0}, {Fill::Random, 2, 0}};

Fill draw_fill(Draw& draw, const Spec& spec) {
  const auto weight = spec.row_dims != nullptr ? &Favour::on_rows : &Favour::on_elements;
  int64_t total = 0;
  for (const Favour& each : kFavours) total += each.*weight;
  const Favour* chosen = kFavours;
  for (int64_t point = draw.between(0, total - 1); point >= chosen->*weight; ++chosen)
    point -= chosen->*weight;
  return {chosen->family, draw.between(0, kMostDrawnSeed)};
}

// Operands are often alike. Beside unusual rows, tame weights keep the result worth comparing.
Fill draw_fill_beside(Draw& draw, const Spec& spec, Fill first) {
  const bool has_rows = spec.row_dims != nullptr;
  switch (draw.weighted({has_rows ? 6U : 2U, 3, 3})) {
    case 0:
      return {draw.one_of(std::array{Fill::Normal, Fill::Integers, Fill::Factors}),
              draw.between(0, kMostDrawnSeed)};
    case 1:
      return {first.family, first.seed ^ draw.between(0, 15)};
    default:
      return draw_fill(draw, spec);
  }
}

bool takes_contents(const Tensor& input) {
  return !input.alias && !input.null && input.numel() > 0;
}

// The spec has drawn those of an index or a side input, and may have spelled out those of data.
bool keeps_its_contents(const Case& call, int64_t number) {
  if (!call.tensors[number].values.empty()) return true;
  return call.steers(number) && (!call.is_mask(number) || call.tensors[number].has_contents());
}

void draw_fills(Draw& draw, Case& call) {
  const Fill first = draw_fill(draw, *call.spec);
  const int64_t unusual = draw.maybe(4) ? draw.between(0, call.input_count() - 1) : 0;
  for (int64_t number = 0; number < call.input_count(); ++number) {
    Tensor& input = call.tensors[number];
    if (!takes_contents(input) || keeps_its_contents(call, number)) continue;
    input.values.clear();
    input.fill = number == unusual ? first : draw_fill_beside(draw, *call.spec, first);
    if (input.dtype == Dtype::Bool && draw.options().has(STRIDEWISE_TAKES_ANY_BOOL) && draw.maybe())
      input.fill->family = Fill::Bytes;
  }
}

void perturb_element(Draw& draw, Dtype dtype, std::span<std::byte> elements, int64_t place) {
  const int64_t width = element_bytes(dtype);
  std::byte* element = &elements[place * width];
  const Dtype part = part_dtype(dtype);
  switch (dtype == Dtype::Bool ? 0 : draw.weighted({4, 2, 2, 1})) {
    case 0: {
      RowFill fill({draw.one_of(std::array{Fill::Edges, Fill::Near, Fill::Wide}),
                    draw.between(0, kMostDrawnSeed)},
                   dtype, 1);
      fill.start_row(0);
      return fill.write(0, element);
    }
    case 1:
      return store_bits(load_bits(part, element) + draw.one_of({1, -1}), part, element);
    case 2: {
      const int64_t bit = draw.between(0, 8 * element_bytes(part) - 1);
      return store_bits(load_bits(part, element) ^ uint64_t{1} << bit, part, element);
    }
    default:
      std::memmove(element, &elements[draw.between(0, std::ssize(elements) / width - 1) * width],
                   width);
  }
}

}  // namespace

void draw_numbers(Draw& draw, Case& call) {
  if (call.inputs().empty()) return;
  // Only a divisor of integers has a rule about its values.
  const bool may_break = std::ranges::count(call.spec->rules, kNoZeroDivisor.name, &Rule::name) > 0;
  for (int attempt = 0; attempt < kFillsTried; ++attempt) {
    draw_fills(draw, call);
    if (!may_break ||
        (expect_of_inputs(call).rule == kNoZeroDivisor) == draw.breaking(kNoZeroDivisor)) {
      return;
    }
  }
  call.inputs().back().fill.reset();
}

void perturb_numbers(Draw& draw, Case& call) {
  if (call.inputs().empty()) return;
  const int64_t number = draw.between(0, call.input_count() - 1);
  if (!takes_contents(call.tensors[number]) || call.is_index(number)) return;
  Tensor& input = call.tensors[number];
  if (input.numel() > kMostPerturbed || !metadata_fault(input).empty() || draw.maybe(3)) {
    input.values.clear();
    input.fill = draw_fill(draw, *call.spec);
    return;
  }
  Bytes elements = elements_of(call, number);
  for (int64_t left = draw.between(1, 3); left > 0; --left)
    perturb_element(draw, input.dtype, elements, draw.position(0, wrapped(input.numel()) - 1));
  set_values(input, elements);
}

}  // namespace stridewise::suite
