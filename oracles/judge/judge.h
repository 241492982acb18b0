// Runs a case on a target, and compares what happened with what had to.
#pragma once

#include "oracles/judge/comparison.h"
#include "oracles/target/boxed_call.h"
#include "oracles/target/contract.h"
#include "oracles/target/failure.h"
#include "oracles/target/float_mode.h"

namespace stridewise::suite {

// One way to run a case.
struct Setting {
  size_t variant = 0;
  Placement placement = Placement::AtEnd;
};

struct Outcome {
  enum Answer { Accepted, Refused, Unsupported };

  Answer answer = Unsupported;

  // Each way in which it failed in each variant, the worst first; or first the one that is costly.
  std::vector<Failure> failures;
};

// Is told when control passes to the target and back.
class CallObserver {
 public:
  virtual ~CallObserver() = default;
  virtual void entering(size_t variant) = 0;

  // `answer` is nothing if the call did not return.
  virtual void left(const StridewiseCall& call, std::optional<StridewiseAnswer> answer) = 0;
};

struct JudgeOptions {
  bool cut_off_call_is_costly = false;
  CallObserver* observer = nullptr;
  std::optional<FloatMode> target_mode;  // that loading it set, and in which it therefore runs
};

class Judge {
 public:
  Judge(const StridewiseTarget& target, const Contract& contract, JudgeOptions options = {})
      : target_(target), contract_(contract), options_(options) {}

  // Runs `call`, which must have its outs, in each setting, so that one failure hides no other. The
  // caller has made sure that the contract has no objection.
  Outcome judge(const Case& call, const Expectation& expectation,
                std::span<const Setting> settings);

  // Runs it once on the given inputs. If it is accepted and right, `results` holds its outs.
  Outcome judge_supplied(const Case& call, const Expectation& expectation, Setting setting,
                         const Contents& inputs, Contents& results);

 private:
  struct Run {
    const Case& call;
    const Expectation& expectation;
    const Contents& inputs;
    Contents* results;
  };

  void record_scene(const Case& call, int pass, Scene& scene) const;
  Outcome run_once(const Run& run, Setting setting);
  std::vector<Failure> check_return(const Run& run, Outcome::Answer answer,
                                    const StridewiseCall& boxed);
  std::optional<Failure> check_answer(const Run& run, Outcome::Answer answer,
                                      const StridewiseCall& boxed) const;
  std::optional<Failure> check_inputs(const Run& run) const;
  std::optional<Failure> check_results(const Run& run);
  std::optional<Failure> check_refusal(const Run& run) const;
  std::optional<Failure> check_surroundings(const Run& run, bool has_results);

  const StridewiseTarget& target_;
  const Contract& contract_;
  JudgeOptions options_;
  CaseMemory memory_;
  BoxedCall boxed_;
  Contents inputs_;
  Comparison comparison_;
  bool comparison_prepared_ = false;
};

// Every variant, or only one, at both placements. A large case takes the placements in turn.
std::vector<Setting> every_setting(const Contract& contract, const Case& call,
                                   std::optional<size_t> only_variant = std::nullopt);

// One setting, picked by a hash of the case.
Setting one_setting(const Contract& contract, uint64_t hash);

}  // namespace stridewise::suite
