#include <nlohmann/json.hpp>

#include "ci/command/executors/messages.h"
#include "ci/command/report/report.h"
#include "ci/command/report/summary.h"
#include "oracles/case/print.h"

namespace stridewise::suite {
namespace {

using Json = nlohmann::ordered_json;

double rounded(double seconds) { return std::round(seconds * 1000) / 1000; }

Json reach_json(const std::vector<Reach>& list, int64_t Reach::* count = &Reach::cases) {
  Json object = Json::object();
  for (const Reach& reach : list) object[reach.name] = reach.*count;
  return object;
}

Json sequence_json(const Sequence& sequence) {
  Json calls = Json::array();
  for (const Case& call : sequence.calls) calls.push_back(to_text(call));
  return calls;
}

Json stored_json(const Finding& finding) {
  Json list = Json::array();
  for (const StoredCase& each : finding.stored)
    list.push_back({{"case", each.text}, {"origin", each.origin}});
  return list;
}

Json symptom_json(const Symptom& symptom) {
  return {{"kind", kind_name(symptom.failure.kind)},
          {"case", to_text(symptom.call)},
          {"message", symptom.failure.message},
          {"severity", severity_name(symptom.severity)},
          {"family", kind_name(symptom.failure.family)},
          {"dtypes", symptom.extent.dtypes.names()},
          {"mixed_with", symptom.extent.mixed_with.names()},
          {"variants", symptom.extent.variants},
          {"max_rank", symptom.extent.max_rank},
          {"partly_measured", symptom.is_partial},
          {"sequence", sequence_json(symptom.sequence)},
          {"log", symptom.failure.log},
          {"scene", Json::parse(to_message(symptom.failure.scene))}};
}

Json finding_json(const Finding& finding, const ReplayCommand& replay_command) {
  Json symptoms = Json::array();
  for (const Symptom& symptom : finding.symptoms) symptoms.push_back(symptom_json(symptom));
  return {{"id", finding.id},
          {"title", finding.title},
          {"severity", severity_name(finding.severity())},
          {"operator", finding.call().spec->schema.name},
          {"kind", kind_name(finding.failure().kind)},
          {"status", kStatusNames[static_cast<size_t>(finding.status)]},
          {"case", to_text(finding.call())},
          {"sequence", sequence_json(finding.sequence())},
          {"stored", stored_json(finding)},
          {"model_reach", kModelReachNames[static_cast<size_t>(finding.model_reach)]},
          {"message", finding.failure().message},
          {"cause", finding.cause},
          {"dtypes", dtypes_of(finding).names()},
          {"variants", variants_of(finding)},
          {"first_seen_seconds", rounded(finding.first_seen_seconds)},
          {"symptoms", symptoms},
          {"flaky", finding.flaky},
          {"hits", finding.hits},
          {"stage", finding.stage},
          {"origin", finding.origin},
          {"variant", finding.variant},
          {"reason", finding.reason},
          {"stack", finding.stack},
          {"log", finding.failure().log},
          {"source_file", finding.source_file},
          {"scene", Json::parse(to_message(finding.failure().scene))},
          {"direct_call", finding.takes_direct_call},
          {"replay", replay_command(finding)}};
}

Json tally_json(const Tally& tally) {
  return {{"compared", tally.compared}, {"vacuous", tally.vacuous}};
}

Json operator_json(const OperatorResult& result, const std::vector<Stage>& stages) {
  Json counts = Json::object();
  for (const Stage stage : stages) {
    const Counts& each = result.stages[static_cast<size_t>(stage)];
    counts[std::string(stage_name(stage))] = {{"accepted", each.accepted},
                                              {"refused", each.refused},
                                              {"failed", each.failed},
                                              {"unsupported", each.unsupported},
                                              {"skipped", each.skipped}};
  }
  Json elements = Json::object();
  for (const DtypeTally& each : result.elements) elements[each.dtype] = tally_json(each);
  const Spec::Scope scope = result.scope;
  return {{"name", result.spec->schema.name},
          {"chosen", result.chosen},
          {"accepted_elements", result.accepted_elements},
          {"declined_valid", result.declined_valid},
          {"unrestricted", result.unrestricted},
          {"unrestricted_case", result.unrestricted_case},
          {"stages", counts},
          {"elements", elements},
          {"enumeration",
           {{"max_rank", scope.rank}, {"max_size", scope.size}, {"finished", result.enumerated}}},
          {"rules", reach_json(result.rules)},
          {"classes", reach_json(result.classes)},
          {"classes_accepted", reach_json(result.classes, &Reach::accepted)},
          {"classes_refused", reach_json(result.classes, &Reach::refused)},
          {"classes_failed", reach_json(result.classes, &Reach::failed)}};
}

Json instrumentation_json(const std::optional<Instrumentation>& built) {
  if (!built) return nullptr;
  return {{"address", built->address},
          {"undefined", built->undefined},
          {"memory", built->memory},
          {"coverage", built->coverage},
          {"plain_libraries", built->plain_libraries}};
}

Json model_json(const ModelSummary& model) {
  Json list = Json::array();
  for (const Unjudged& each : model.unjudged)
    list.push_back({{"name", each.name}, {"calls", each.calls}, {"why", each.why}});
  return {{"file", model.name},
          {"judged", model.judged},
          {"distinct", model.distinct},
          {"not_judged", list}};
}

Json shard_json(Shard shard) { return {{"index", shard.index}, {"count", shard.count}}; }

Json merged_json(const std::vector<MergedShard>& shards) {
  Json list = Json::array();
  for (const MergedShard& each : shards) {
    list.push_back(shard_json(each.shard));
    list.back().update({{"seed", each.seed}, {"cases", each.cases}, {"seconds", each.seconds}});
  }
  return list;
}

}  // namespace

std::string json_report(const GateResult& result, const ReplayCommand& replay_command) {
  Json report{{"format", kReportFormat},
              {"verdict", verdict_name(result.verdict())},
              {"target", result.target},
              {"seed", result.seed},
              {"cases", result.total().judged()},
              {"seconds", rounded(result.seconds)},
              {"elements", tally_json(result.elements())},
              {"gaps", result.gaps},
              {"notices", result.notices},
              {"fail_on", severity_name(result.fail_on)},
              {"instrumentation", instrumentation_json(result.instrumentation)},
              {"version", result.provenance.version},
              {"commit", result.provenance.commit},
              {"target_build", result.provenance.target_build},
              {"options", result.provenance.options},
              {"shard", shard_json(result.shard)},
              {"stages", Json::array()},
              {"every_operator", result.has_every_operator},
              {"not_sent", reach_json(result.not_sent)},
              {"held_back", reach_json(result.held_back)},
              {"findings", Json::array()},
              {"operators", Json::array()},
              {"variants", Json::array()}};
  if (result.model) report["model"] = model_json(*result.model);
  if (result.merged) report["merged"] = merged_json(*result.merged);
  for (const Stage stage : result.stages) report["stages"].push_back(stage_name(stage));
  for (const Finding& finding : result.findings) {
    report["findings"].push_back(finding_json(finding, replay_command));
  }
  for (const OperatorResult& each : result.operators) {
    report["operators"].push_back(operator_json(each, result.stages));
  }
  for (const VariantResult& variant : result.variants) {
    report["variants"].push_back({{"name", variant.name},
                                  {"accepted", variant.accepted},
                                  {"paths", reach_json(variant.paths)}});
  }
  return report.dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace stridewise::suite
