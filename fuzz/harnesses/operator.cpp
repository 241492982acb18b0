// The harness of one operator or family, on the target that it is linked with. Its input is case
// text.
#include "fuzz/engine.h"
#include "fuzz/harnesses/harness.h"
#include "oracles/case/print.h"
#include "oracles/case/text.h"
#include "oracles/judge/checker.h"
#include "oracles/spec/shared_rules.h"
#include "oracles/specs/table.h"
#include "oracles/target/library_executor.h"

// The stem of the file of its specs. It is all that differs between the operators' harnesses.
extern "C" const char stridewise_fuzzed_spec[];

namespace stridewise::suite {
namespace {

class OperatorHarness {
 public:
  OperatorHarness() {
    std::vector<const Spec*> specs = contract_.specs();
    std::erase_if(specs,
                  [](const Spec* spec) { return spec->file_stem != stridewise_fuzzed_spec; });
    require(!specs.empty(), "the target has the operator");
    use_mutator({registry_, specs, contract_.draw_options()});
  }

  // Returns whether the input held any case to judge.
  bool judge(std::span<const uint8_t> input) {
    bool judged = false;
    for (const Case& call : cases_in(input, registry_, current_mutator().specs())) {
      const Expectation expectation = expect(call);
      if (contract_.objection(call, expectation)) continue;
      to_text(call, text_);
      const Outcome outcome =
          checker_.check(call, expectation, {.breadth = Plan::One, .hash = hash_text(text_)});
      if (!outcome.failures.empty()) {
        const Failure& failure = outcome.failures.front();
        report_and_abort(concat(kind_name(failure.kind), ": ", failure.message, "\n  ", text_));
      }
      judged = true;
    }
    return judged;
  }

 private:
  Registry registry_ = built_in_specs();
  Contract contract_{read_declaration(stridewise_target()), registry_};
  LibraryExecutor executor_{*stridewise_target(), contract_};
  Checker checker_{contract_, executor_};
  std::string text_;
};

OperatorHarness& the_harness() {
  static OperatorHarness harness;
  return harness;
}

}  // namespace
}  // namespace stridewise::suite

// To minimise a crash, libFuzzer calls the mutator before it has run any input.
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  stridewise::suite::the_harness();
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  return stridewise::suite::the_harness().judge({data, size}) ? 0 : -1;
}
