#include "ci/command/gate/sequence_search.h"

#include <unordered_set>

#include "oracles/case/parse.h"
#include "oracles/case/print.h"
#include "oracles/shrink/edits.h"
#include "oracles/shrink/measure.h"
#include "oracles/shrink/refit.h"
#include "oracles/spec/registry.h"

namespace stridewise::suite {
namespace {

// What a replay command can hold. A shell takes 128 KiB in one argument.
constexpr size_t kMostSequenceCalls = 4096;
constexpr size_t kMostSequenceBytes = size_t{96} << 10;

constexpr size_t kRecentSteps = 64;
constexpr size_t kCoarseParts = 16;
constexpr size_t kMostEditsTogether = 32;

// A failure that comes by chance is unlikely to come at the same call so many times in a row.
constexpr int kRecurrences = 3;

constexpr Seconds kLongestRun{10};

// A target that is slow to start gets the time for so many runs, within the longest time.
constexpr int kLeastRuns = 30;
constexpr Seconds kLongestSearch{120};

Step replayed_step(const Spec& spec, std::string text, std::optional<size_t> only_variant) {
  const uint64_t hash = hash_text(text);
  return {&spec, std::move(text), {Plan::All, only_variant, hash}};
}

Steps last_of(const Steps& steps, size_t count) {
  return {steps.end() - static_cast<int64_t>(std::min(count, steps.size())), steps.end()};
}

// The first few edits that a simplifier offers, each completed if it can keep the call's rule.
std::vector<std::optional<Case>> edits_by(Simplifier simplifier, const Case& call) {
  const std::string_view rule = Profile::of(call).rule;
  std::vector<std::optional<Case>> edits;
  simplifier(call, [&](Case edited) {
    std::optional<Case>& edit = edits.emplace_back();
    offer_refitted(std::move(edited), call, {rule, true}, [&](Case whole) {
      mend_attributes(whole);
      if (Profile::of(whole).rule == rule && whole.bytes() <= call.bytes()) edit = std::move(whole);
      return edit.has_value();
    });
    return edits.size() == kMostEditsTogether;
  });
  return edits;
}

class SequenceSearch {
 public:
  SequenceSearch(const FailingCase& seen, std::optional<size_t> only_variant, Seconds shrink_time,
                 CaseRunner& runner, const SymptomTable& symptoms)
      : seen_(seen),
        is_valid_(Profile::of(seen.call).is_valid()),
        only_variant_(only_variant),
        shrink_time_(shrink_time),
        runner_(runner),
        symptoms_(symptoms) {}

  std::optional<FailingSequence> run(Steps history) {
    if (!reproduce(std::move(history))) return std::nullopt;
    start_ = Clock::now();
    const Steps whole = steps_;
    drop_steps(kCoarseParts);
    // If many steps are needed, it may be only their count that matters.
    const bool is_count =
        steps_.size() > kCoarseParts && adopt_as_replayed(Steps(kMostSequenceCalls, steps_.back()));
    if (!is_count && !adopt_part_as_replayed(steps_) && !adopt_as_replayed(whole))
      return std::nullopt;
    drop_steps(SIZE_MAX);
    shrink_calls();
    drop_steps(SIZE_MAX);
    if (!fits_a_command() || !recurs() || fails_alone(last_call())) return std::nullopt;
    FailingSequence found{{.needs_variant = variant_.has_value()}, failure_};
    for (const Step& step : steps_) found.sequence.calls.push_back(case_of(step));
    return found;
  }

 private:
  Case case_of(const Step& step) const {
    return parse_printed(step.text, runner_.contract().registry());
  }
  Case last_call() const { return case_of(steps_.back()); }
  bool is_hang() const { return seen_.failure.kind == Kind::Timeout; }

  bool is_spent() const {
    return was_interrupted() ||
           Clock::now() - start_ >
               std::max(shrink_time_, std::min(kLeastRuns * shortest_run_, kLongestSearch));
  }

  // With fewer steps the state may go bad sooner, so an earlier call counts if it fails alike.
  SequenceResult run_steps(const Steps& steps, bool only_last, TimeLimit last_limit) {
    const Clock::time_point start = Clock::now();
    SequenceResult result =
        runner_.run_sequence(steps, last_limit, kLongestRun,
                             [&](const Case& call, const Failure& failure, bool is_last) {
                               if (call.spec != seen_.call.spec || !failure.is_like(seen_.failure))
                                 return false;
                               if (is_last) return true;
                               const Profile profile = Profile::of(call);
                               return !only_last && !is_hang() && profile.is_valid() == is_valid_ &&
                                      !symptoms_.covering(profile, failure);
                             });
    shortest_run_ = std::min<Seconds>(shortest_run_, Clock::now() - start);
    return result;
  }

  TimeLimit limit_to_find() const {
    return is_hang() ? TimeLimit::quick(runner_.options()) : TimeLimit::patient(runner_.options());
  }

  bool fails_alone(const Case& call) {
    return runner_.run_afresh(call, failure_.variant, TimeLimit::patient(runner_.options()))
        .like(seen_.failure)
        .has_value();
  }

  bool is_untried(const Steps& steps) {
    uint64_t key = 0;
    for (const Step& step : steps) {
      key = mix(mix(key, hash_text(step.text)),
                mix(step.plan.breadth, step.plan.only_variant.value_or(kMaxVariants)));
    }
    return tried_.insert(key).second;
  }

  // Takes these steps if they fail alike, up to the one that does.
  bool adopt(Steps steps) {
    if (!is_untried(steps)) return false;
    SequenceResult result = run_steps(steps, false, limit_to_find());
    if (!result.wanted) return false;
    steps.resize(result.position + 1);
    steps_ = std::move(steps);
    failure_ = std::move(*result.wanted);
    other_failures_ = result.other_failures;
    return true;
  }

  // Takes edited calls only if they slip into no other bug.
  bool adopt_edited(Steps steps) {
    if (is_spent() || !is_untried(steps)) return false;
    SequenceResult result = run_steps(steps, true, limit_to_find());
    if (!result.wanted || result.other_failures > other_failures_ ||
        (steps.back().text != steps_.back().text && fails_alone(case_of(steps.back())))) {
      return false;
    }
    steps_ = std::move(steps);
    failure_ = std::move(*result.wanted);
    return true;
  }

  // The likeliest parts of the history come first, since they are also the cheapest to run.
  bool reproduce(Steps history) {
    const std::string text = to_text(seen_.call);
    while (!history.empty() && history.back().text != text) history.pop_back();
    Steps own = history;
    std::erase_if(own, [&](const Step& step) { return step.spec != seen_.call.spec; });
    if (own.empty()) return false;
    return (adopt(last_of(own, kRecentSteps)) || adopt(own) ||
            adopt(last_of(history, kRecentSteps)) || adopt(history)) &&
           run_steps(steps_, true, limit_to_find()).wanted;
  }

  // `replay` runs each case at both placements, in all variants or in one.
  bool adopt_as_replayed(Steps steps) {
    const auto adopt_in = [&](std::optional<size_t> variant) {
      variant_ = variant;
      for (Step& step : steps) step = replayed_step(*step.spec, step.text, variant);
      tried_.clear();
      return adopt(steps);
    };
    return adopt_in(only_variant_) ||
           (!only_variant_ && symptoms_.variant_names().size() > 1 && adopt_in(failure_.variant));
  }

  // A step that ran once is several calls when it is replayed, and may do the work of others too.
  bool adopt_part_as_replayed(const Steps& steps) {
    if (adopt_as_replayed(steps)) return true;
    if (steps.size() > kCoarseParts) return false;
    for (size_t count = 2; count < steps.size(); ++count) {
      if (adopt_as_replayed(last_of(steps, count))) return true;
    }
    for (int64_t place = 1; place + 1 < std::ssize(steps); ++place) {
      Steps rest = steps;
      rest.erase(rest.begin() + place);
      if (adopt_as_replayed(std::move(rest))) return true;
    }
    return false;
  }

  // Takes out each half of the earlier steps, then each quarter, and so on.
  void drop_steps(size_t most_parts) {
    for (size_t length = steps_.size() - 1; length > 0 && steps_.size() / length <= most_parts;
         length = length == 1 ? 0 : (length + 1) / 2) {
      for (size_t first = 0; first + 1 < steps_.size() && !is_spent();) {
        Steps rest = steps_;
        const auto at = [&](size_t place) { return rest.begin() + static_cast<int64_t>(place); };
        rest.erase(at(first), at(std::min(first + length, rest.size() - 1)));
        if (!adopt(std::move(rest))) first += length;
      }
    }
  }

  // The steps with each call of the failing operator replaced, if `edit` has a case for each.
  template <class Edit>
  std::optional<Steps> all_edited(Edit edit) const {
    Steps steps = steps_;
    for (size_t place = 0; place < steps.size(); ++place) {
      if (steps[place].spec != seen_.call.spec) continue;
      const std::optional<Case> call = edit(place);
      if (!call) return std::nullopt;
      steps[place] = replayed_step(*call->spec, to_text(*call), variant_);
    }
    return steps;
  }

  // Calls that must agree in a cache's key can only be edited together.
  bool simplify_together(Simplifier simplifier) {
    const auto text_bytes = [](const Steps& steps) {
      size_t bytes = 0;
      for (const Step& step : steps) bytes += step.text.size();
      return bytes;
    };
    std::vector<std::vector<std::optional<Case>>> edits;
    edits.reserve(steps_.size());
    for (const Step& step : steps_) edits.push_back(edits_by(simplifier, case_of(step)));
    for (size_t i = 0; i < edits.back().size(); ++i) {
      std::optional<Steps> steps = all_edited(
          [&](size_t place) { return i < edits[place].size() ? edits[place][i] : std::nullopt; });
      if (steps && text_bytes(*steps) <= text_bytes(steps_) && adopt_edited(std::move(*steps)))
        return true;
    }
    return false;
  }

  // Shrinks one call, and all its copies with it.
  void shrink_call(size_t place) {
    const Case start = case_of(steps_[place]);
    const auto probe = [&](const Case& call) -> std::optional<Failure> {
      Steps steps = steps_;
      const Step edited = replayed_step(*call.spec, to_text(call), variant_);
      std::ranges::replace(steps, steps_[place].text, edited, &Step::text);
      return adopt_edited(std::move(steps)) ? std::optional(seen_.failure) : std::nullopt;
    };
    shrink({start, seen_.failure}, probe, [&] { return is_spent(); });
  }

  void shrink_calls() {
    const auto in_float32 = [&](size_t place) {
      return in_dtype(case_of(steps_[place]), Dtype::Float32);
    };
    for (Steps before;
         !is_spent() && !std::ranges::equal(before, steps_, {}, &Step::text, &Step::text);) {
      const bool is_first_round = before.empty();
      before = steps_;
      for (size_t place = steps_.size(); place-- > 0 && !is_spent();) {
        if (place + 1 == steps_.size() || before[place].text != before[place + 1].text)
          shrink_call(place);
      }
      if (steps_.size() > kCoarseParts) continue;
      if (std::optional<Steps> steps = all_edited(in_float32); steps && is_first_round)
        adopt_edited(std::move(*steps));
      for (const Simplifier simplifier : simplifiers()) {
        while (!is_spent() && simplify_together(simplifier)) {
        }
      }
    }
  }

  bool fits_a_command() const {
    size_t bytes = 0;
    for (size_t place = 0; place < steps_.size(); ++place) {
      if (steps_[place].text.size() > kMaxLineBytes) return false;
      if (place == 0 || steps_[place].text != steps_[place - 1].text)
        bytes += steps_[place].text.size();
    }
    return steps_.size() <= kMostSequenceCalls && bytes <= kMostSequenceBytes;
  }

  // A hang was sought against a short limit, and waits out the full one once.
  bool recurs() {
    for (int run = 0; run < kRecurrences; ++run) {
      const bool waits = is_hang() && run == 0;
      std::optional<Failure> failure =
          run_steps(steps_, true, waits ? TimeLimit::full(runner_.options()) : limit_to_find())
              .wanted;
      if (!failure) return false;
      if (run == 0) failure_ = std::move(*failure);
    }
    return true;
  }

  const FailingCase& seen_;
  bool is_valid_;
  std::optional<size_t> only_variant_;
  Seconds shrink_time_;
  CaseRunner& runner_;
  const SymptomTable& symptoms_;

  Steps steps_;  // the best so far, whose last fails with failure_
  Failure failure_;
  int64_t other_failures_ = 0;
  std::optional<size_t> variant_;  // in which alone it is replayed
  std::unordered_set<uint64_t> tried_;
  Clock::time_point start_;
  Seconds shortest_run_ = kLongestSearch;
};

}  // namespace

Steps as_replayed(const std::vector<Case>& calls, std::optional<size_t> only_variant) {
  Steps steps;
  for (const Case& call : calls)
    steps.push_back(replayed_step(*call.spec, to_text(call), only_variant));
  return steps;
}

std::optional<FailingSequence> find_sequence(const FailingCase& seen, Steps history,
                                             std::optional<size_t> only_variant,
                                             Seconds shrink_time, CaseRunner& runner,
                                             const SymptomTable& symptoms) {
  return SequenceSearch(seen, only_variant, shrink_time, runner, symptoms).run(std::move(history));
}

}  // namespace stridewise::suite
