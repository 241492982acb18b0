#include "ci/command/cli/provenance.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "ci/command/cli/installation.h"
#include "ci/command/gate/files.h"
#include "oracles/case/print.h"

namespace stridewise::suite {
namespace {

std::string digest_of(std::string_view bytes) { return fmt::format("{:016x}", hash_text(bytes)); }

// Shards draw other sizes below the bounds.
std::string digest_of_calls(const Model& model) {
  std::string text;
  for (const ModelCall& each : model.calls) text += each.times > 0 ? to_text(each.call) : "";
  return digest_of(text);
}

std::string digest_of_definitions(const Request& request) {
  std::string text;
  for (const Spec& spec : request.registry->specs()) text += spec.definition;
  return request.operator_paths.empty() ? "" : digest_of(text);
}

}  // namespace

Provenance provenance_of(const Request& request, const GateOptions& options,
                         const std::string& baseline_text) {
  std::set<std::string_view> operators;
  for (const Spec* spec : options.specs) operators.insert(spec->schema.name);
  std::vector<std::string_view> stages;
  std::ranges::transform(options.stages, std::back_inserter(stages), stage_name);
  const bool draws = options.stages != std::vector{Stage::Replay};

  std::map<std::string, std::string> flags{
      {"baseline", request.baseline.empty() ? "" : digest_of(baseline_text)},
      {"budget", draws && !request.cases ? fmt::format("{}s", request.budget_seconds) : ""},
      {"cases", request.cases ? concat(*request.cases) : ""},
      {"fail-on", request.fail_on == Severity::Low ? "" : concat(severity_name(request.fail_on))},
      {"max-case-mib", concat(request.max_case_mib)},
      {"memory-mib", concat(request.memory_mib)},
      {"model", options.model ? digest_of_calls(*options.model) : ""},
      {"no-corpus", request.no_corpus ? "yes" : ""},
      {"op", fmt::to_string(fmt::join(operators, " "))},
      {"operators", digest_of_definitions(request)},
      {"runner", request.runner},
      {"seed", request.seed ? concat(*request.seed) : ""},
      {"shapes", request.shapes > 0 ? concat(request.shapes) : ""},
      {"stage", fmt::to_string(fmt::join(stages, " "))},
      {"timeout", fmt::format("{}s", options.host.timeout_seconds)},
      {"unrestricted", request.unrestricted ? "yes" : ""},
      {"valid-only", request.valid_only ? "yes" : ""},
      {"variant", request.variant.value_or("")}};
  std::erase_if(flags, [](const auto& flag) { return flag.second.empty(); });
  const std::string& file = options.host.target_path;  // through a runner, it may be elsewhere
  const bool is_here = std::filesystem::is_regular_file(file);
  return {STRIDEWISE_VERSION, kCommit, digest_of(is_here ? read_file(file) : file),
          std::move(flags)};
}

}  // namespace stridewise::suite
