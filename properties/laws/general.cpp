#include "oracles/case/text.h"
#include "oracles/case/values.h"
#include "oracles/draw/generate.h"
#include "oracles/spec/facts.h"
#include "oracles/spec/registry.h"
#include "oracles/spec/shared_rules.h"
#include "properties/laws/law.h"

namespace stridewise::suite {
namespace {

void matches_its_spec(Trial& trial) {
  trial.subject().judge(draw_case(trial.spec(), trial.choices(), trial.options()));
}

// That a refusal changes nothing is part of the judgement of every refused call.
void refuses_a_broken_rule(Trial& trial) {
  const std::string_view rule = trial.draw().one_of(trial.spec().all_rules).name;
  if (!trial.subject().contract().is_held_to(trial.spec(), rule)) throw LawDoesNotApply{};
  const Case call = draw_breaking(trial.spec(), rule, trial.choices(), trial.options());
  const Expectation expectation = expect(call);
  if (expectation.is_valid() || trial.subject().contract().may_accept(expectation)) {
    throw LawDoesNotApply{};
  }
  trial.require(!trial.subject().judge(call));
}

// Whether several elements compete for some place of the result.
bool has_choices(const Expectation& expectation) {
  if (!expectation.other_sources || !expectation.has_elements()) return false;
  const Ints sizes = expectation.results.front().narrow_sizes();
  Index at(std::ssize(sizes));
  for (Wide left = product(sizes); left > 0; --left, at.advance(sizes)) {
    if (expectation.other_sources(at).size() > 1) return true;
  }
  return false;
}

void ignores_layout(Trial& trial) {
  const Case call = draw_valid(trial.spec(), trial.choices(), trial.options());
  // A conversion may be undefined, and then need not come out the same way twice.
  if (!expect(call).is_valid() || has_mixed_dtypes(call)) throw LawDoesNotApply{};
  if (has_choices(expect(call))) throw LawDoesNotApply{};
  // Each input gets a dense storage of its own, and a true may stay as it is or become 1.
  if (has_view(call) || has_shared_inputs(call) || any_tensor(call, has_other_trues))
    throw LawDoesNotApply{};
  const Values inputs = Trial::inputs_of(call);
  const Values first = trial.call_like(call, inputs);
  trial.require(trial.call_like(call, inputs) == first);
}

}  // namespace

std::vector<Law> general_laws(const Registry& registry) {
  std::vector<Law> laws;
  for (const Spec& spec : registry.specs()) {
    laws.push_back(
        {concat(spec.schema.name, " matches its spec"), {spec.schema.name}, matches_its_spec});
    laws.push_back(
        {concat(spec.schema.name, " refuses a call with one rule broken and changes nothing"),
         {spec.schema.name},
         refuses_a_broken_rule});
    if (is_tensor(spec.schema.parameters.front().role) && !spec.input_layout_matters &&
        !spec.schema.is_in_place && !spec.computes) {
      laws.push_back({concat(spec.schema.name, " gives the same result in every layout"),
                      {spec.schema.name},
                      ignores_layout});
    }
  }
  return laws;
}

}  // namespace stridewise::suite
