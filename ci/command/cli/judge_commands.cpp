// The verbs that run a target: gate, replay, fuzz and shrink.
#include <fmt/format.h>

#include <fstream>
#include <set>

#include "ci/command/cli/commands.h"
#include "ci/command/cli/executorch.h"
#include "ci/command/cli/installation.h"
#include "ci/command/cli/provenance.h"
#include "ci/command/corpus/additions.h"
#include "ci/command/gate/baseline_update.h"
#include "ci/command/gate/files.h"
#include "ci/command/gate/gate.h"
#include "ci/command/gate/progress.h"
#include "ci/command/gate/sequence_mark.h"
#include "ci/command/gate/wording.h"
#include "ci/command/report/report.h"
#include "ci/command/report/summary.h"
#include "oracles/case/case_file.h"
#include "oracles/case/print.h"
#include "oracles/case/scanner.h"

namespace stridewise::suite {
namespace {

namespace fs = std::filesystem;

bool is_built_in(const fs::path& file) {
  std::error_code absent;
  const fs::path inside = fs::relative(file, home_folder() / "corpus", absent);
  return !inside.empty() && *inside.begin() != "..";
}

// Workers read a file more than once, so what comes through a pipe is put in `scratch` first.
std::vector<CorpusFile> corpus_files(const std::vector<std::string>& paths,
                                     const fs::path& scratch) {
  std::vector<CorpusFile> files;
  for (const std::string& given : paths) {
    if (std::error_code error; given.find('[') != std::string::npos && !fs::exists(given, error)) {
      throw InputError(
          "expected a path; to judge one case, use: echo 'CASE' | stridewise replay -");
    }
    for (const std::string& path : find_case_files({given == "-" ? "/dev/stdin" : given})) {
      CorpusFile& file = files.emplace_back(CorpusFile{path, given == "-" ? "<stdin>" : path});
      file.is_built_in = is_built_in(path);
      if (given != "-" && (fs::is_regular_file(path) || !fs::exists(path))) continue;
      file.path = scratch / std::to_string(files.size());
      std::ifstream source(path, std::ios::binary);
      std::ofstream copy(file.path, std::ios::binary);
      std::copy(std::istreambuf_iterator<char>(source), {}, std::ostreambuf_iterator<char>(copy));
      if (!source || !copy.flush()) throw InputError(file.name + ": could not be read to its end");
    }
  }
  return files;
}

GateOptions gate_options(const Request& request, std::vector<Stage> stages,
                         const std::vector<std::string>& corpus, const ScratchFolder& scratch) {
  std::ranges::sort(stages);
  stages.erase(std::ranges::unique(stages).begin(), stages.end());
  return {.host = request.host_options(),
          .specs = request.specs(),
          .variant = request.variant,
          .stages = std::move(stages),
          .corpus = corpus_files(corpus, scratch.path()),
          .unrestricted = request.unrestricted,
          .budget = Seconds(request.budget_seconds),
          .cases = request.cases,
          .jobs = request.jobs,
          .update_baseline = request.update_baseline,
          .fail_on = request.fail_on,
          .fail_fast = request.fail_fast,
          .exhaustive = request.exhaustive,
          .shard = request.shard};
}

// A shell command that prints the calls.
std::string printing_command(const std::vector<Case>& calls) {
  // A few lines are replayed in order as they are, and more need the mark.
  constexpr size_t kMostUnmarked = 8;
  if (calls.size() == 1) return "echo " + shell_quoted(to_text(calls.front()));
  if (calls.size() <= kMostUnmarked) {
    std::string command = R"(printf '%s\n')";
    for (const Case& call : calls) command += ' ' + shell_quoted(to_text(call));
    return command;
  }
  std::string command = concat("{ echo '", kSequenceMark, "'; ");
  for (const auto& [text, times] : repeats_in(calls)) {
    command += times == 1 ? fmt::format("echo {}; ", shell_quoted(text))
                          : fmt::format("for _ in $(seq {}); do echo {}; done; ", times,
                                        shell_quoted(text));
  }
  return command + '}';
}

ReplayCommand replay_command_for(const Request& request) {
  const Request defaults;
  std::string flags;
  if (request.target != defaults.target) flags += " --target " + shell_quoted(request.target);
  if (!request.runner.empty()) flags += " --runner " + shell_quoted(request.runner);
  if (request.target == "executorch" && !request.executorch.empty())
    flags += " --executorch " + shell_quoted(request.executorch);
  if (request.valid_only) flags += " --valid-only";
  if (!request.python.empty()) flags += " --python " + shell_quoted(request.python);
  for (const std::string& path : request.operator_paths)
    flags += " --operators " + shell_quoted(path);
  if (request.timeout_seconds) flags += fmt::format(" --timeout {}s", *request.timeout_seconds);
  if (request.memory_mib != defaults.memory_mib)
    flags += fmt::format(" --memory-mib {}", request.memory_mib);
  return [flags, &request, default_mib = defaults.max_case_mib](const Finding& finding) {
    const Sequence& sequence = finding.sequence();
    const std::vector<Case> calls = sequence.empty() ? std::vector{finding.call()} : sequence.calls;
    // The large stage raises the limit by the machine's memory, and few of its findings need that.
    const bool has_large = request.large || contains(request.stages, Stage::Large);
    int64_t mib = has_large ? default_mib : request.max_case_mib;
    for (const Case& call : calls)
      mib = std::max(mib, wrapped((call.bytes() + (1 << 20) - 1) >> 20));
    const bool names_variant =
        !finding.variant.empty() && (sequence.empty() || sequence.needs_variant);
    const bool may_be_restricted =
        request.unrestricted ||
        (!request.model.empty() &&
         (request.valid_only || finding.failure().kind == Kind::RefusedValid));
    return fmt::format("{} | {} replay{}{}{}{} -", printing_command(calls),
                       shell_quoted(request.command), flags,
                       may_be_restricted ? " --unrestricted" : "",
                       mib == default_mib ? "" : concat(" --max-case-mib ", mib),
                       names_variant ? " --variant " + shell_quoted(finding.variant) : "");
  };
}

std::string baseline_text(const Request& request) {
  const bool is_new = request.update_baseline && !fs::exists(request.baseline);
  return request.baseline.empty() || is_new ? "" : read_file(request.baseline);
}

void tell_of_additions(size_t count, const fs::path& file) {
  tell("added {} to {}\n", count_of(count, "case"), file.string());
}

void save_findings(const Registry& registry, const GateResult& result, const fs::path& folder) {
  CaseDocument cases{&registry};
  for (const Finding& finding : result.findings) {
    for (const Symptom& symptom : finding.symptoms) {
      if (symptom.sequence.empty()) {
        cases.append("# " + finding.id);
        cases.append(to_text(symptom.call));
        continue;
      }
      cases.append(concat(kSequenceMark, ": ", finding.id,
                          symptom.sequence.needs_variant && !finding.variant.empty()
                              ? concat(kVariantRemark, printable(finding.variant))
                              : ""));
      for (const Case& call : symptom.sequence.calls) cases.append(to_text(call));
      cases.append("");
    }
  }
  const fs::path file = folder / "findings.cases";
  tell_of_additions(add_to_corpus(registry, {file, folder}, {&cases, 1}), file);
}

size_t save_fuzzed_cases(const Registry& registry, const std::vector<Case>& found,
                         const Destination& destination) {
  std::set<std::string> in_order;
  for (const Case& call : found) in_order.insert(to_text(call));
  CaseDocument cases{&registry};
  for (const std::string& line : in_order) cases.append(line);
  return add_to_corpus(registry, destination, {&cases, 1});
}

void update_baseline(const Registry& registry, GateResult& result, const std::string& path) {
  const BaselineEdits& edits = result.baseline_edits;
  update_file(
      path, [&](const std::string& text) { return updated_baseline(registry, text, path, edits); });
  tell("in {}: {} added, {} rewritten, {} taken out\n", path,
       count_of(edits.added.size(), "finding"), edits.rewritten.size(), edits.removed.size());
  for (Finding& finding : result.findings) {
    if (finding.status == Status::New) finding.status = Status::Known;
  }
}

// A place that cannot be added to is refused before the run, and an old report cannot pass for new.
void prepare_outputs(const Request& request) {
  if (!request.report.empty()) prepare_report_folder(request.report);
  if (request.save.empty()) return;
  make_folder(request.save);
  read_cases({request.save}, *request.registry);
}

GateResult run_and_report(const Request& request, const GateOptions& options) {
  const std::string known = baseline_text(request);
  const Baseline baseline = parse_baseline(*request.registry, known, request.baseline);
  Provenance provenance = provenance_of(request, options, known);
  GateResult result = run_gate(options, baseline);
  provenance.options.merge(result.provenance.options);
  result.provenance = std::move(provenance);
  const ReplayCommand replay = replay_command_for(request);
  try_each({
      [&] {
        // Findings cut short by an interrupt are not minimal, and their extents not measured.
        if (request.update_baseline && !was_interrupted() && !result.stages.empty())
          update_baseline(*request.registry, result, request.baseline);
      },
      [&] {
        if (!request.save.empty()) save_findings(*request.registry, result, request.save);
      },
      [&] {
        if (!request.report.empty()) write_reports(request.report, result, replay);
      },
      [&] { fmt::print("{}", console_report(result, replay)); },
  });
  return result;
}

}  // namespace

int gate_command(const Request& request) {
  prepare_outputs(request);
  std::vector<Stage> stages = request.stages;
  const bool has_model = !request.model.empty();
  if (!has_model && contains(stages, Stage::Model))
    throw InputError("the model stage needs --model");
  if (has_model) stages.push_back(Stage::Model);
  if (has_model && !request.corpus.empty()) stages.push_back(Stage::Replay);
  if (stages.empty() && request.shapes > 0) {
    stages = {Stage::Survey, Stage::Properties};
    if (!request.corpus.empty()) stages.push_back(Stage::Replay);
  }
  if (stages.empty()) {
    stages = {Stage::Survey, Stage::Enumeration, Stage::Properties, Stage::Limits, Stage::Fuzzing};
    if (!request.no_corpus) stages.push_back(Stage::Replay);
  }
  if (request.large) stages.push_back(Stage::Large);
  std::vector<std::string> corpus = request.corpus;
  if (corpus.empty() && !request.no_corpus) corpus = {bundled("corpus")};
  const ScratchFolder scratch;
  GateOptions options = gate_options(request, stages, corpus, scratch);
  if (has_model) options.model = model_named_by(request, options.host.seed);
  return static_cast<int>(run_and_report(request, options).verdict());
}

int replay_command(const Request& request) {
  prepare_outputs(request);
  const ScratchFolder scratch;
  const GateOptions options = gate_options(request, {Stage::Replay}, request.words, scratch);
  return static_cast<int>(run_and_report(request, options).verdict());
}

int fuzz_command(const Request& request) {
  prepare_outputs(request);
  std::vector<std::string> seeds;
  for (const std::string& folder : request.corpus) {
    make_folder(folder);
    read_cases(
        {folder},
        *request.registry);  // so that a bad line is refused before the run, and not after it
    seeds.push_back(folder);
  }
  if (request.no_corpus) seeds.clear();
  if (!request.no_corpus) seeds.push_back(bundled("corpus"));
  const ScratchFolder scratch;
  GateOptions options = gate_options(request, {Stage::Fuzzing}, seeds, scratch);
  if (request.corpus.empty()) return static_cast<int>(run_and_report(request, options).verdict());
  const Destination destination{fs::path(request.corpus.front()) / "fuzzed.cases",
                                request.corpus.front()};
  size_t added = 0;
  options.keep_fuzzed_cases = [&](const std::vector<Case>& found) {
    added += save_fuzzed_cases(*request.registry, found, destination);
  };
  const GateVerdict verdict = run_and_report(request, options).verdict();
  tell_of_additions(added, destination.file);
  return static_cast<int>(verdict);
}

int shrink_command(const Request& request) {
  const ScratchFolder scratch;
  std::string text;
  request.for_each_case([&](const Case& call) { text += to_text(call) + '\n'; });
  GateOptions options = gate_options(request, {Stage::Replay}, {}, scratch);
  options.corpus = {{scratch.path() / "given", "<case>"}};
  write_file(options.corpus.front().path, text);

  GateResult result = run_gate(options, {});
  for (Finding& finding : result.findings) {
    finding.origin.clear();
    finding.stored.clear();
    tell("{}", finding_text(finding, replay_command_for(request)));
    if (finding.sequence().empty()) fmt::print("{}\n", to_text(finding.call()));
    for (const Case& call : finding.sequence().calls) fmt::print("{}\n", to_text(call));
  }
  for (const std::string& gap : result.gaps) tell("gap: {}\n", gap);
  if (result.verdict() == GateVerdict::Pass) tell("the case passes: nothing to shrink\n");
  return static_cast<int>(result.verdict());
}

}  // namespace stridewise::suite
