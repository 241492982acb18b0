#include "ci/command/gate/model_stage.h"

#include <fmt/format.h>

#include <set>

#include "ci/command/gate/wording.h"
#include "ci/command/model/contents.h"
#include "oracles/case/print.h"
#include "oracles/spec/outs.h"
#include "oracles/spec/shared_rules.h"

namespace stridewise::suite {
namespace {

constexpr int64_t kAmpleRounds = 20;
constexpr std::string_view kUnusualRemark = ", on unusual values";

std::string origin_prefix(const Model& model) { return model.name + ": "; }

// On its way from a call of the model, the shrinker may meet other bugs of that operator.
void leave_out_bystanders(GateResult& result) {
  std::set<const Spec*> reached;
  for (const Finding& each : result.findings) {
    if (each.status == Status::New && each.model_reach != ModelReach::None)
      reached.insert(each.call().spec);
  }
  std::map<std::string, int64_t> counts;
  std::erase_if(result.findings, [&](const Finding& each) {
    const bool is_bystander = each.status == Status::New &&
                              each.stage == stage_name(Stage::Model) &&
                              each.model_reach == ModelReach::None && !each.flaky &&
                              each.sequence().empty() && reached.contains(each.call().spec);
    if (is_bystander) ++counts[each.call().spec->schema.name];
    return is_bystander;
  });
  for (const auto& [name, count] : counts) {
    result.notices.push_back(
        fmt::format("{}: shrinking met {} in calls that the model does not make; a gate with --op "
                    "and no --model looks for those",
                    name, count_of(count, "more finding")));
  }
}

}  // namespace

Model model_for_run(const GateOptions& options, Contract& contract) {
  Model model = options.model.value();
  const auto leave_out = [&](std::string_view why, bool is_gap, auto is_left_out) {
    model.leave_out([&](const Case& call) { return std::string(is_left_out(call) ? why : ""); },
                    is_gap);
  };
  leave_out("--op leaves the operator out", false, [&](const Case& call) {
    return !options.specs.empty() && !contains(options.specs, call.spec);
  });
  leave_out("it costs more than --max-case-mib allows", true, [&](const Case& call) {
    return contract.supports(*call.spec) &&
           cost_in_bytes(with_ordinary_contents(call, 0)) > options.host.max_case_bytes;
  });
  // Any other target may have only some kernels, but a runtime that lacks one cannot load the
  // model.
  leave_out("ExecuTorch has no kernel for it here", true, [&](const Case& call) {
    return contract.declaration().name == "executorch" && !contract.supports(*call.spec);
  });
  for (const ModelCall& each : model.calls) contract.lift_restrictions_on(each.call);
  model.leave_out(
      [&](const Case& bare) {
        const Case call = with_ordinary_contents(bare, 0);
        const std::optional<Objection> objection = contract.objection(call, expect(call));
        return std::string(objection ? kObjections[static_cast<size_t>(*objection)] : "");
      },
      false);
  return model;
}

void run_model(StageWorker& stage_worker, StoredLine& in_hand) {
  const Run& run = stage_worker.run();
  const std::vector<ModelCall>& calls = run.model->calls;
  for (;;) {
    const int64_t item = stage_worker.claim();
    const ModelCall& own = calls[item % std::ssize(calls)];
    const int64_t round = item / std::ssize(calls);
    if (stage_worker.is_ahead(*own.call.spec)) continue;
    const uint64_t seed =
        round == 0 ? 0 : mix(run.options.shard.own_seed(run.options.host.seed), item);
    const bool is_unusual = round % 4 != 0 && own.call.spec->computes;
    const Case call = is_unusual
                          ? with_unusual_contents(own.call, seed, run.contract.draw_options())
                          : with_ordinary_contents(own.call, seed);
    const Expectation expectation = expect(call);
    if (!expectation.is_valid()) {
      stage_worker.pass_over(*call.spec);  // such as for a divisor of 0
      continue;
    }
    in_hand.origin.set(
        concat(origin_prefix(*run.model), own.place, is_unusual ? kUnusualRemark : ""));
    in_hand.text.set(to_text(call));
    stage_worker.set_origin(in_hand.origin.get());
    stage_worker.judge(call, expectation, round == 0 ? Plan::EachVariant : Plan::One);
  }
}

ModelReach reach_of(const GateOptions& options, std::span<const StoredCase> stored) {
  ModelReach reach = ModelReach::None;
  for (const StoredCase& each : stored) {
    if (!options.model || !each.origin.starts_with(origin_prefix(*options.model))) continue;
    reach = std::min(
        reach, each.origin.ends_with(kUnusualRemark) ? ModelReach::Unusual : ModelReach::Ordinary);
  }
  return reach;
}

void note_model(const GateOptions& options, Model model, GateResult& result) {
  // The first round takes the calls in turn.
  const Counts counts = result.in_stage(Stage::Model);
  int64_t turns = counts.judged() + counts.unsupported + counts.skipped;
  model.leave_out([&](const Case&) { return turns-- > 0 ? "" : "the run stopped early"; }, true);
  if (result.target == "native")
    result.notices.emplace_back(
        "these were Stridewise's own kernels; --target executorch judges ExecuTorch's");
  if (!model.calls.empty() &&
      result.in_stage(Stage::Model).judged() < kAmpleRounds * std::ssize(model.calls))
    result.notices.emplace_back(
        "few unusual values were tried on the model's calls; a longer run tries more");
  ModelSummary& summary =
      result.model.emplace(ModelSummary{.name = model.name, .unjudged = model.unjudged});
  for (const ModelCall& each : model.calls) summary.judged += each.times;
  summary.distinct = std::ssize(model.calls);
  for (const Unjudged& each : model.unjudged) {
    if (!each.is_gap) continue;
    result.gaps.push_back(fmt::format("{}: {} of the model could not be judged, since {}",
                                      printable(each.name), count_of(each.calls, "call"),
                                      each.why));
  }
  if (model.calls.empty())
    result.gaps.emplace_back("the model makes no call that this run can judge");
  if (result.stages == std::vector{Stage::Model} && !options.update_baseline)
    leave_out_bystanders(result);
  for (Finding& finding : result.findings) {
    if (finding.model_reach == ModelReach::Ordinary) finding.title += " [in the model]";
    if (finding.model_reach == ModelReach::Unusual)
      finding.title += concat(" [in the model", kUnusualRemark, "]");
  }
}

}  // namespace stridewise::suite
