// The laws of every operator that computes. Two right results need not be equal, so a law holds
// where both calls were judged right, and against the same bound.
#include "oracles/case/row_fill.h"
#include "oracles/case/text.h"
#include "oracles/case/values.h"
#include "oracles/draw/generate.h"
#include "oracles/spec/evaluation.h"
#include "oracles/spec/facts.h"
#include "oracles/spec/registry.h"
#include "oracles/spec/shared_rules.h"
#include "properties/laws/law.h"

namespace stridewise::suite {
namespace {

// Each input has a dense storage of its own.
Case dense_call(Trial& trial) {
  Case call = draw_valid(trial.spec(), trial.choices(), trial.options());
  if (has_view(call) || has_alias(call) || !expect(call).is_valid()) throw LawDoesNotApply{};
  return call;
}

// Judges a call, and gives the bounds of its first result in the formula's order.
std::vector<std::array<uint64_t, 3>> judged_bounds(Trial& trial, const Case& call) {
  const Expectation expectation = expect(call);
  if (!expectation.is_valid() || !trial.judge(call)) throw LawDoesNotApply{};
  Contents inputs;
  fill_inputs(call, 0, inputs);
  std::vector<std::array<uint64_t, 3>> bounds;
  Evaluation::run(call, expectation, inputs, kUsualManner, [&](const Bound& bound) {
    const Interval& it = bound.values;
    if (bound.result == 0)
      bounds.push_back(
          {static_cast<uint64_t>(it.whole), std::bit_cast<uint64_t>(it.high), it.may_be_nan});
    return true;
  });
  if (bounds.empty()) throw LawDoesNotApply{};
  return bounds;
}

void computes_in_any_layout(Trial& trial) {
  const Case call = dense_call(trial);
  Case other = call;
  for (Tensor& tensor : other.tensors) tensor.order = trial.draw().order(tensor.rank());
  const auto bounds = judged_bounds(trial, call);
  trial.require(judged_bounds(trial, other) == bounds);
}

// All rows but the first get infinities, NaN and other extremes.
void spoil_other_rows(Trial& trial, Case& call, int64_t number) {
  Tensor& input = call.tensors[number];
  if (call.is_index(number)) return;  // extremes would make the call invalid
  if (input.numel() > kMostSpelledElements / 2 || input.numel() == 0) return;
  const Ints dims = row_dims_of(call, number);
  Bytes elements = elements_of(call, number);
  RowFill extremes({Fill::Edges, trial.draw().between(0, kMostDrawnSeed)}, input.dtype, 1);
  extremes.start_row(0);
  Index at(input.rank());
  for (int64_t position = 0; position < input.numel(); ++position, at.advance(input.sizes)) {
    const auto leaves_row = [&](int64_t dim) { return at[dim] > 0 && !contains(dims, dim); };
    if (std::ranges::any_of(ascending(input.rank()), leaves_row))
      extremes.write(position, &elements[position * element_bytes(input.dtype)]);
  }
  set_values(input, elements);
}

void ignores_other_rows(Trial& trial) {
  const Case call = dense_call(trial);
  Case other = call;
  for (int64_t number = 0; number < call.input_count(); ++number)
    spoil_other_rows(trial, other, number);
  const auto first = judged_bounds(trial, call).front();
  trial.require(judged_bounds(trial, other).front() == first);
}

void repeats_itself(Trial& trial) {
  if (!trial.subject().judge_twice(draw_valid(trial.spec(), trial.choices(), trial.options())))
    throw LawDoesNotApply{};
}

}  // namespace

std::vector<Law> arithmetic_laws(const Registry& registry) {
  std::vector<Law> laws;
  for (const Spec& spec : registry.specs()) {
    if (!spec.computes) continue;
    const std::string& name = spec.schema.name;
    laws.push_back({concat(name, " gives the same result in every layout, within the bound"),
                    {name},
                    computes_in_any_layout});
    // The steps of a composed operator may mix any of its elements.
    if (!spec.is_composed()) {
      laws.push_back(
          {concat(name, " gives a row the same result whatever the others hold, within the bound"),
           {name},
           ignores_other_rows});
    }
    if (spec.varies) continue;
    laws.push_back(
        {concat(name, " gives the same bits for the same call"), {name}, repeats_itself});
  }
  return laws;
}

}  // namespace stridewise::suite
