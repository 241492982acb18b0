// Judges the target that it is linked with, where the command cannot be built: on the cases of the
// files that it is given, then on the survey, then on each operator's whole default scope.
#include <cstdio>

#include "oracles/case/case_file.h"
#include "oracles/case/print.h"
#include "oracles/case/scanner.h"
#include "oracles/case/text.h"
#include "oracles/draw/generate.h"
#include "oracles/judge/judge.h"
#include "oracles/spec/outs.h"
#include "oracles/spec/shared_rules.h"
#include "oracles/target/protected_call.h"
#include "properties/survey.h"

// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" __attribute__((weak)) void __sanitizer_set_death_callback(void (*callback)());

namespace stridewise::suite {
namespace {

enum ExitStatus { kPassed = 0, kFailed = 1, kBadInput = 2, kInconclusive = 3 };

struct FailedCase {};

std::string case_in_hand;

void print_line(const std::string& text) { std::puts(text.c_str()); }

class Runner : private CallObserver {
 public:
  Runner() {
    for (const auto& variant : contract_.declaration().variants) untaken_.push_back(variant.paths);
  }

  int64_t replay(std::span<char*> files) {
    int64_t judged = 0;
    for (const char* path : files) {
      CaseFile file(path);
      while (auto call = file.next()) judged += run(with_default_outs(std::move(*call)), true);
    }
    return judged;
  }

  int64_t survey() {
    int64_t judged = 0;
    for (const Spec* spec : contract_.specs()) {
      for (int64_t position = 0; position < survey_length(*spec); ++position) {
        const Case call = survey_case(*spec, position, contract_.draw_options());
        judged += run(call, is_worth_every_variant(call, expect(call)));
      }
    }
    return judged;
  }

  int64_t enumerate() {
    int64_t judged = 0;
    for (const Spec* spec : contract_.specs()) {
      Odometer odometer;
      while (const auto call = enumerate_next(*spec, spec->scope, odometer))
        judged += run(*call, false);
    }
    return judged;
  }

  // Whether each variant took each of its paths.
  bool report_paths() const {
    for (size_t i = 0; i < untaken_.size(); ++i) {
      const std::string& name = contract_.declaration().variants[i].name;
      for (const std::string& path : untaken_[i])
        print_line(concat("gap: variant ", name, ": no judged case took ", path));
    }
    return std::ranges::all_of(untaken_, &std::vector<std::string>::empty);
  }

  std::string variant_names() const {
    std::string names;
    for (const auto& variant : contract_.declaration().variants) names += " " + variant.name;
    return names;
  }

 private:
  // 1 if the case was judged, and 0 if it is no test of the target.
  int run(const Case& call, bool in_every_setting) {
    const Expectation expectation = expect(call);
    if (!contract_.objection(call, expectation).empty()) return 0;
    to_text(call, case_in_hand);
    const Outcome outcome = judge_.judge(
        call, expectation,
        in_every_setting ? every_setting(contract_, call)
                         : std::vector{one_setting(contract_, hash_text(case_in_hand))});
    if (outcome.failures.empty()) return outcome.answer == Outcome::Unsupported ? 0 : 1;
    const Failure& failure = outcome.failures.front();
    print_line(concat(case_in_hand, "\n  ", kind_name(failure.kind), " in variant ",
                      contract_.declaration().variants[failure.variant].name, ": ",
                      failure.message));
    throw FailedCase();
  }

  void entering(size_t variant) override { variant_ = variant; }
  void left(const StridewiseCall& call, std::optional<StridewiseAnswer> /*answer*/) override {
    if (call.path != nullptr) std::erase(untaken_[variant_], call.path);
  }

  Contract contract_{read_declaration(stridewise_target())};
  Judge judge_{*stridewise_target(), contract_, {.observer = this}};
  size_t variant_ = 0;
  std::vector<std::vector<std::string>> untaken_;  // by variant
};

ExitStatus run_all(std::span<char*> files) {
  if (__sanitizer_set_death_callback != nullptr) {
    __sanitizer_set_death_callback([] { std::fprintf(stderr, "%s\n", case_in_hand.c_str()); });
  }
  recover_from_signals();
  Runner runner;
  const int64_t replayed = runner.replay(files);
  const int64_t surveyed = runner.survey();
  const int64_t enumerated = runner.enumerate();
  const bool took_all_paths = runner.report_paths();
  print_line(concat(replayed, " replayed, ", surveyed, " surveyed, ", enumerated,
                    " enumerated; variants", runner.variant_names()));
  return took_all_paths && std::min({replayed, surveyed, enumerated}) > 0 ? kPassed : kInconclusive;
}

}  // namespace
}  // namespace stridewise::suite

int main(int argc, char** argv) {
  using namespace stridewise::suite;
  try {
    return run_all(std::span(argv, argc).subspan(1));
  } catch (const FailedCase&) {
    return kFailed;
  } catch (const std::exception& error) {
    print_line(error.what());
    return dynamic_cast<const InputError*>(&error) != nullptr ? kBadInput : kInconclusive;
  }
}
