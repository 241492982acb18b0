// The counts that all workers of a run add to, in shared memory.
#pragma once

#include <algorithm>
#include <atomic>

#include "ci/command/gate/options.h"
#include "ci/command/gate/pace.h"
#include "oracles/spec/features.h"

namespace stridewise::suite {

constexpr size_t kMaxRules = 48;
constexpr size_t kMaxSymptoms = 4096;

using Counter = std::atomic<int64_t>;

// A few large cases with no verdict take nothing from the others, and a few small ones prove
// nothing.
inline bool is_too_vacuous(int64_t compared, int64_t vacuous) {
  constexpr int64_t kEnoughElements = 100;
  return compared >= kEnoughElements &&
         compared - vacuous < std::min(kEnoughElements, compared / 10);
}

template <class Count>
struct BasicCounts {
  Count accepted{};
  Count refused{};
  Count failed{};
  Count unsupported{};  // the target said so
  Count skipped{};      // no fair test of the target, or likely to hit a known crash or hang
};

struct Counters {
  // The calls that a part declined for one reason.
  struct Declined {
    std::atomic<uint64_t> key;
    Counter cases;
    SharedText<256> why;
  };

  struct Operator {
    BasicCounts<Counter> stages[kStageNames.size()];
    Counter ran_with_elements;      // valid calls that the target did not turn down
    Counter rules[kMaxRules];       // as Spec::all_rules lists them
    Counter classes[kMaxFeatures];  // as Spec::features lists them
    Counter classes_accepted[kMaxFeatures];
    Counter classes_refused[kMaxFeatures];
    Counter classes_failed[kMaxFeatures];
    Counter compared[kDtypes.size()];  // computed elements, by the dtype of their call
    Counter vacuous[kDtypes.size()];
    Counter declined_valid;  // valid calls that were refused by right, unsupported or not sent
    Counter unrestricted;    // cases called unsupported that no restriction covers
    SharedText<1024>
        unrestricted_case;         // the first of those, with the target's reason as a comment
    Declined declined[8];          // the last takes all further reasons
    std::atomic<bool> enumerated;  // its whole scope was handed out
    std::atomic<bool> held_back_enumerated;
    std::atomic<bool> has_answered;
    std::atomic<bool> survey_was_thinned;
    Counter enumerated_claimed;
    Counter spent_ns;  // by all workers, in the stage that is running

    bool is_too_vacuous_in(size_t dtype) const {
      return is_too_vacuous(compared[dtype], vacuous[dtype]);
    }
  };

  std::span<Operator> operators;  // by the number of a spec; shared too
  Counter paths[kMaxVariants][kMaxPaths];
  Counter accepted_in_variant[kMaxVariants];  // valid calls with elements
  std::span<Pace> paces;                      // of each part, if the target has parts; shared too
  Counter stored_but_not_sent[kObjections.size()];

  // Of the stage that is running.
  Counter claimed;  // how many of its items workers have taken
  Counter offered;  // cases, whether or not they were run
  Counter run;

  // Of those two, the inputs that the fuzzer only read, which count towards no allowance.
  Counter seeds_offered;
  Counter seeds_run;

  // By the number of a symptom in the symptoms.
  Counter hits[kMaxSymptoms];
  Counter held_back[kMaxSymptoms];

  // How often each sort of failure was seen whose symptom is only likely, by a hash of the sort.
  Counter doubtful[size_t{1} << 16];

  // Rises when workers should restart to learn of a costly symptom.
  Counter generation;

  BasicCounts<Counter>& counts(const Spec& spec, Stage stage) {
    return operators[spec.number].stages[static_cast<size_t>(stage)];
  }
};

}  // namespace stridewise::suite
