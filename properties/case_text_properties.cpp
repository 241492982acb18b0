// Properties of the text in which cases are printed and stored.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "oracles/case/print.h"
#include "oracles/tests/built_in.h"
#include "properties/generators/cases.h"

namespace stridewise::suite {
namespace {

RC_GTEST_PROP(CaseText, PrintingThenParsingGivesTheCaseBack, ()) {
  const Case call = *rc::gen::mapcat(rc::gen::elementOf(library_contract().specs()),
                                     [](const Spec* spec) { return any_calls(spec->schema.name); });
  RC_ASSERT(parse_case(to_text(call)) == call);
}

}  // namespace
}  // namespace stridewise::suite
