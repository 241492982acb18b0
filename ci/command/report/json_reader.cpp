// Reads a report.json back into the result that it was written from.
#include <nlohmann/json.hpp>

#include "ci/command/executors/messages.h"
#include "ci/command/gate/files.h"
#include "ci/command/report/older_report.h"
#include "ci/command/report/report.h"
#include "oracles/case/parse.h"
#include "oracles/spec/outs.h"
#include "oracles/spec/registry.h"

namespace stridewise::suite {
namespace {

using Json = nlohmann::ordered_json;

template <class Enum>
Enum named(std::span<const std::string_view> names, const std::string& name) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) throw InputError(concat("unknown name '", printable(name), "'"));
  return static_cast<Enum>(found - names.begin());
}

std::vector<Reach> read_reach(const Json& object) {
  std::vector<Reach> list;
  for (const auto& entry : object.items()) list.push_back({entry.key(), entry.value()});
  return list;
}

DtypeSet read_dtypes(const Json& names) {
  DtypeSet dtypes;
  for (const std::string& name : names.get<std::vector<std::string>>()) {
    if (!dtypes.add(name)) throw InputError(concat("unknown dtype '", printable(name), "'"));
  }
  return dtypes;
}

Symptom read_symptom(const Registry& registry, const Json& json) {
  Symptom symptom{{with_default_outs(parse_printed(json.at("case").get<std::string>(), registry)),
                   {named<Kind>(kKindNames, json.at("kind")), json.at("message")}}};
  symptom.failure.log = json.value("log", "");
  if (json.contains("scene")) symptom.failure.scene = scene_from_message(json.at("scene").dump());
  symptom.is_partial = json.value("partly_measured", false);
  for (const std::string& text : json.value("sequence", std::vector<std::string>()))
    symptom.sequence.calls.push_back(with_default_outs(parse_printed(text, registry)));
  if (!json.contains("severity")) return symptom;
  symptom.severity = named<Severity>(kSeverityNames, json.at("severity"));
  symptom.failure.family = named<Kind>(kKindNames, json.at("family"));
  symptom.extent = {read_dtypes(json.at("dtypes")), read_dtypes(json.at("mixed_with")),
                    json.at("variants").get<std::vector<std::string>>(), json.at("max_rank")};
  return symptom;
}

Finding read_finding(const Registry& registry, const Json& json) {
  Finding finding{.id = json.at("id"), .status = named<Status>(kStatusNames, json.at("status"))};
  for (const Json& symptom : json.at("symptoms"))
    finding.symptoms.push_back(read_symptom(registry, symptom));
  if (finding.symptoms.empty()) throw InputError("a finding has no symptom");
  Failure& failure = finding.symptoms.front().failure;
  json.at("log").get_to(failure.log);
  failure.scene = scene_from_message(json.at("scene").dump());
  json.at("source_file").get_to(finding.source_file);
  json.at("first_seen_seconds").get_to(finding.first_seen_seconds);
  json.at("flaky").get_to(finding.flaky);
  json.at("hits").get_to(finding.hits);
  json.at("stage").get_to(finding.stage);
  json.at("origin").get_to(finding.origin);
  json.at("variant").get_to(finding.variant);
  json.at("reason").get_to(finding.reason);
  json.at("stack").get_to(finding.stack);
  json.at("replay").get_to(finding.recorded_replay);
  finding.model_reach = named<ModelReach>(kModelReachNames, json.value("model_reach", "none"));
  finding.takes_direct_call = json.value("direct_call", true);
  for (const Json& each : json.value("stored", Json::array()))
    finding.stored.push_back({each.at("origin"), each.at("case")});
  if (json.contains("title")) {
    json.at("title").get_to(finding.title);
    json.at("cause").get_to(finding.cause);
  } else {
    complete_older_finding(finding);
  }
  return finding;
}

OperatorResult read_operator(const Registry& registry, const Json& json) {
  const Json& enumeration = json.at("enumeration");
  OperatorResult result{.spec = &registry.named(json.at("name").get<std::string>()),
                        .rules = read_reach(json.at("rules")),
                        .classes = read_reach(json.at("classes")),
                        .scope = {enumeration.at("max_rank"), enumeration.at("max_size")},
                        .enumerated = enumeration.at("finished"),
                        .accepted_elements = json.at("accepted_elements"),
                        .declined_valid = json.value("declined_valid", false),
                        .unrestricted = json.value("unrestricted", int64_t{0}),
                        .unrestricted_case = json.value("unrestricted_case", ""),
                        .chosen = json.at("chosen")};
  for (Reach& each : result.classes) {
    json.at("classes_accepted").at(each.name).get_to(each.accepted);
    json.at("classes_refused").at(each.name).get_to(each.refused);
    json.at("classes_failed").at(each.name).get_to(each.failed);
  }
  const Json elements = json.value("elements", Json::object());
  for (const auto& each : elements.items())
    result.elements.push_back(
        {{each.value().at("compared"), each.value().at("vacuous")}, each.key()});
  for (const auto& stage : json.at("stages").items()) {
    const Json& counts = stage.value();
    result.stages[named<size_t>(kStageNames, stage.key())] = {
        {counts.at("accepted"), counts.at("refused"), counts.at("failed"), counts.at("unsupported"),
         counts.at("skipped")}};
  }
  return result;
}

Shard read_shard(const Json& json) {
  const Shard shard{json.at("index"), json.at("count")};
  if (!shard.is_valid()) throw InputError("there can be no " + shard.name());
  return shard;
}

std::optional<Instrumentation> read_instrumentation(const Json& json) {
  if (json.is_null()) return std::nullopt;
  return Instrumentation{json.at("address"), json.at("undefined"), json.at("coverage"),
                         json.at("plain_libraries").get<std::vector<std::string>>(),
                         json.value("memory", false)};
}

ModelSummary read_model_summary(const Json& json) {
  ModelSummary model{json.at("file"), json.at("judged"), json.at("distinct")};
  for (const Json& each : json.at("not_judged"))
    model.unjudged.push_back({each.at("name"), each.at("why"), each.at("calls")});
  return model;
}

// Copying or printing a value takes a stack frame for each level of it.
void refuse_deep_nesting(std::string_view text) {
  int64_t depth = 0;
  bool in_string = false;
  for (size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '"') in_string = !in_string;
    if (in_string) {
      if (letter == '\\') ++at;
    } else if (letter == ']' || letter == '}') {
      --depth;
    } else if ((letter == '[' || letter == '{') && ++depth > kMostReportNesting) {
      throw InputError(concat("it is nested more than ", kMostReportNesting, " levels deep"));
    }
  }
}

GateResult read_result(const Registry& registry, const Json& json) {
  if (json.at("format") != kReportFormat) {
    throw InputError(concat("this release reads reports of format ", kReportFormat));
  }
  GateResult result;
  result.shard = read_shard(json.at("shard"));
  json.at("target").get_to(result.target);
  json.at("seed").get_to(result.seed);
  json.at("seconds").get_to(result.seconds);
  json.at("gaps").get_to(result.gaps);
  json.at("version").get_to(result.provenance.version);
  json.at("commit").get_to(result.provenance.commit);
  json.at("target_build").get_to(result.provenance.target_build);
  json.at("options").get_to(result.provenance.options);
  json.at("every_operator").get_to(result.has_every_operator);
  result.not_sent = read_reach(json.at("not_sent"));
  // The first reports of this format lack these.
  result.held_back = read_reach(json.value("held_back", Json::object()));
  result.notices = json.value("notices", std::vector<std::string>());
  result.fail_on = named<Severity>(kSeverityNames, json.value("fail_on", "low"));
  result.instrumentation = read_instrumentation(json.value("instrumentation", Json()));
  for (const Json& each : json.at("stages"))
    result.stages.push_back(named<Stage>(kStageNames, each));
  for (const Json& each : json.at("operators"))
    result.operators.push_back(read_operator(registry, each));
  for (const Json& each : json.at("variants")) {
    result.variants.push_back({each.at("name"), each.at("accepted"), read_reach(each.at("paths"))});
  }
  for (const Json& each : json.at("findings")) {
    result.findings.push_back(read_finding(registry, each));
  }
  if (json.contains("model")) result.model = read_model_summary(json.at("model"));
  result.sort_findings();
  if (!json.contains("merged")) return result;
  result.merged.emplace();
  for (const Json& each : json.at("merged")) {
    result.merged->push_back(
        {read_shard(each), each.at("seed"), each.at("cases"), each.at("seconds")});
  }
  return result;
}

}  // namespace

GateResult read_json_report(const Registry& registry, const std::string& path) {
  const std::string text = read_file(path);
  try {
    refuse_deep_nesting(text);
    return read_result(registry, Json::parse(text));
  } catch (const std::exception& error) {
    throw InputError(
        concat(path, ": is no report.json of a gate, replay or fuzz that this release reads: ",
               printable(error.what())));
  }
}

}  // namespace stridewise::suite
