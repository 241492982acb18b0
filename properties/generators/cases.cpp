#include "properties/generators/cases.h"

#include "oracles/case/print.h"
#include "oracles/draw/generate.h"
#include "oracles/shrink/shrink.h"
#include "oracles/spec/shared_rules.h"
#include "oracles/tests/built_in.h"

namespace stridewise::suite {
namespace {

// Told that every call passes, the shrinker tries each of its next steps once, the largest first.
rc::Seq<Case> simpler_calls(const Case& call) {
  std::vector<Case> simpler;
  shrink({.call = call}, [&](const Case& tried) {
    simpler.push_back(tried);
    return std::nullopt;
  });
  return rc::seq::fromContainer(std::move(simpler));
}

using DrawCall = Case (*)(const Spec&, Choices&, const DrawOptions&);

rc::Gen<Case> drawn_calls(std::string_view op, DrawCall draw) {
  const rc::Gen<Case> calls = [&spec = built_in().named(op), draw](const rc::Random& random, int) {
    SeededChoices choices(rc::Random(random).next());
    return rc::shrinkable::shrinkRecur(draw(spec, choices, library_contract().draw_options()),
                                       &simpler_calls);
  };
  return rc::gen::suchThat(
      calls, [](const Case& call) { return !library_contract().objection(call, expect(call)); });
}

}  // namespace

const Contract& library_contract() {
  static const Contract contract(read_declaration(stridewise_target()), built_in());
  return contract;
}

rc::Gen<Case> valid_calls(std::string_view op) {
  return rc::gen::suchThat(drawn_calls(op, draw_valid), [](const Case& call) {
    return expect(call).verdict == Verdict::Accept;
  });
}

rc::Gen<Case> any_calls(std::string_view op) { return drawn_calls(op, draw_case); }

void showValue(const Case& call, std::ostream& stream) { stream << to_text(call); }

}  // namespace stridewise::suite
