#include "ci/command/gate/budget.h"

#include "ci/command/gate/model_stage.h"
#include "ci/command/gate/stages.h"
#include "properties/survey.h"

namespace stridewise::suite {
namespace {

// By stage, the shares of what is left of the budget. A stage that ends early hands the rest on.
// Those with none run to their end.
constexpr std::array<double, kStageNames.size()> kShares{6, 0, 0, 4, 3, 0.8, 3, 0};

// However little budget is left, a stage draws this many cases for each operator.
constexpr int64_t kFloorCasesPerOperator = 50;
constexpr int64_t kFloorLimitCasesPerOperator = 2;

// If the survey and the replay take longer than the budget, the others still get this share of it.
constexpr double kLeastSearchShare = 0.25;

// The survey is whole if it takes no more than this share, or this long within the budget, or with
// --cases this many draws.
constexpr double kSurveyShare = 0.4;
constexpr Seconds kShortSurvey{10};
constexpr Seconds kShortestSurvey{3};
constexpr int64_t kShortSurveyDraws = 100'000;

// A target with hundreds of bugs spends most of the survey in triage, which its share does not
// count.
constexpr double kShareWithTriage = 0.7;
constexpr Seconds kLeastTimeWithTriage{60};

// A case at a limit costs as much as a hundred others. So many reach most of one operator's axes,
// dtypes and layouts, and that takes about so long.
constexpr int64_t kEnoughLimitCases = 3000;
constexpr Seconds kEnoughLimitTime{3};

// Spread over more operators than this, they reach ever less, and get ever less time.
constexpr int64_t kFewOperators = 10;

// A twentieth of a run that is long enough, and far less of a short one, which should stay short.
int64_t limit_cases_in(int64_t cases) {
  constexpr int64_t kLongEnough = 20 * kEnoughLimitCases;
  return cases >= kLongEnough ? cases / 20 : cases * cases / kLongEnough / 20;
}

}  // namespace

Budget::Budget(const Run& run, Clock::time_point start)
    : run_(run),
      deadline_(start + std::chrono::duration_cast<Clock::duration>(run.options.budget)) {}

Allowance Budget::survey_allowance() const {
  const GateOptions& options = run_.options;
  if (options.exhaustive) return {};
  if (options.cases) {
    const int64_t draws =
        std::max(*options.cases, kShortSurveyDraws) * options.shard.count / std::ssize(run_.specs);
    return {.survey_draws = draws < kSurveyDraws ? draws : INT64_MAX};
  }
  const Seconds time = options.stages.size() == 1 ? options.budget : options.budget * kSurveyShare;
  return {
      .survey_time =
          std::max(time, std::clamp(options.budget, kShortestSurvey, kShortSurvey)) * options.jobs,
      .survey_end = from_now(std::max(options.budget * kShareWithTriage, kLeastTimeWithTriage))};
}

Allowance Budget::allowance_for(Stage stage) const {
  const GateOptions& options = run_.options;
  const auto share_of = [](Stage each) { return kShares[static_cast<size_t>(each)]; };
  if (stage == Stage::Survey) return survey_allowance();
  if (share_of(stage) == 0 || (stage == Stage::Enumeration && options.exhaustive)) return {};
  double shares_left = 0;
  for (const Stage each : options.stages) shares_left += each >= stage ? share_of(each) : 0;
  const double share = share_of(stage) / shares_left;
  const bool is_limits_among_others = stage == Stage::Limits && options.stages.size() > 1;

  Allowance allowance{.floor_cases = std::ssize(run_.specs) * (stage == Stage::Limits
                                                                   ? kFloorLimitCasesPerOperator
                                                                   : kFloorCasesPerOperator)};
  if (stage == Stage::Model)
    allowance = {.floor_items = kLeastModelRounds * std::ssize(run_.model->calls) +
                                static_cast<int64_t>(options.jobs)};
  if (stage == Stage::Properties) {
    // Each law gets its turn.
    allowance.floor_items = std::ssize(laws_about(run_)) + 2 * static_cast<int64_t>(options.jobs);
  }
  if (!options.cases) {
    const Seconds least =
        is_limits_among_others ? std::min(kEnoughLimitTime, options.budget / 8) : Seconds{};
    allowance.deadline = from_now(std::max<Seconds>((deadline_ - Clock::now()) * share, least));
  } else if (is_limits_among_others) {
    const int64_t operators = std::max<int64_t>(std::ssize(run_.specs), kFewOperators);
    const int64_t enough =
        kEnoughLimitCases * kFewOperators * kFewOperators / (operators * operators);
    allowance.most_cases = std::min(limit_cases_in(*options.cases), enough + *options.cases / 2000);
  } else {
    allowance.most_cases = std::llround(static_cast<double>(*options.cases - cases_run_) * share);
  }
  return allowance;
}

void Budget::finish(Stage stage) {
  if (stage <= (run_.options.exhaustive ? Stage::Enumeration : Stage::Replay)) {
    deadline_ = std::max(deadline_, from_now(run_.options.budget * kLeastSearchShare));
  }
  cases_run_ += run_.counters.run;
}

}  // namespace stridewise::suite
