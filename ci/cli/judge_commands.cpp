// The verbs that run a target: gate, replay, fuzz and shrink.
#include <fmt/format.h>

#include <fstream>
#include <iostream>

#include "ci/cli/commands.h"
#include "ci/gate/corpus.h"
#include "ci/gate/files.h"
#include "ci/gate/gate.h"
#include "ci/report/report.h"
#include "ci/workers/sanitizer_options.h"
#include "oracles/case/case_file.h"
#include "oracles/case/print.h"
#include "oracles/case/scanner.h"

namespace stridewise::suite {
namespace {

namespace fs = std::filesystem;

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
  check_sanitizer_options();
  std::ranges::sort(stages);
  stages.erase(std::ranges::unique(stages).begin(), stages.end());
  return {.host = {.target_path = target_path(request.target),
                   .timeout_seconds = request.timeout_seconds,
                   .memory_limit_bytes = request.memory_mib << 20,
                   .max_case_bytes = request.max_case_mib << 20,
                   .all_elements = request.all_elements,
                   .seed = request.seed_or_random()},
          .specs = request.specs(),
          .variant = request.variant,
          .stages = std::move(stages),
          .corpus = corpus_files(corpus, scratch.path()),
          .budget = Seconds(request.budget_seconds),
          .cases = request.cases,
          .jobs = request.jobs,
          .fail_fast = request.fail_fast,
          .exhaustive = request.exhaustive};
}

ReplayCommand replay_command_for(const Request& request, const GateOptions& options) {
  const Request defaults;
  std::string flags;
  if (request.target != defaults.target) flags += " --target " + shell_quoted(request.target);
  if (request.timeout_seconds != defaults.timeout_seconds) {
    flags += fmt::format(" --timeout {}s", request.timeout_seconds);
  }
  if (request.memory_mib != defaults.memory_mib)
    flags += fmt::format(" --memory-mib {}", request.memory_mib);
  if (request.max_case_mib != defaults.max_case_mib) {
    flags += fmt::format(" --max-case-mib {}", request.max_case_mib);
  }
  return [flags, &request, &options](const Finding& finding) {
    // Which elements of a large result are compared depends on the seed.
    const bool sampled = std::ranges::any_of(finding.call().outs(), [](const Tensor& out) {
      return out.capacity() > kMaxFullyCompared;
    });
    return fmt::format("echo {} | {} replay{}{}{} -", shell_quoted(to_text(finding.call())),
                       shell_quoted(request.command), flags,
                       finding.variant.empty() ? "" : " --variant " + shell_quoted(finding.variant),
                       !sampled               ? ""
                       : request.all_elements ? " --all-elements"
                                              : fmt::format(" --seed {}", options.host.seed));
  };
}

Baseline read_baseline(const Request& request) {
  if (request.baseline.empty() || (request.update_baseline && !fs::exists(request.baseline)))
    return {};
  return parse_baseline(read_file(request.baseline), request.baseline, request.max_case_mib << 20);
}

void save_findings(const GateResult& result, const fs::path& folder) {
  std::vector<CommentedCase> cases;
  for (const Finding& finding : result.findings) {
    for (const FailingCase& symptom : finding.symptoms) cases.push_back({symptom.call, finding.id});
  }
  const fs::path file = folder / "findings.cases";
  fmt::print(stderr, "added {} cases to {}\n", add_to_corpus(file, cases), file.string());
}

void update_baseline(GateResult& result, const std::string& path) {
  update_file(
      path, [&](const std::string& text) { return updated_baseline(text, path, result.findings); });
  fmt::print(stderr, "added {} findings to {}, and took out {} that are fixed\n",
             std::ranges::count(result.findings, Status::New, &Finding::status), path,
             std::ranges::count(result.findings, Status::Fixed, &Finding::status));
  for (Finding& finding : result.findings) {
    if (finding.status == Status::New) finding.status = Status::Known;
  }
}

// A place that cannot be added to is refused before the run, and an old report cannot pass for new.
void prepare_outputs(const Request& request) {
  if (!request.report.empty()) prepare_report_folder(request.report);
  if (request.save.empty()) return;
  make_folder(request.save);
  read_cases({request.save});
}

GateResult run_and_report(const Request& request, const GateOptions& options) {
  const Baseline baseline = read_baseline(request);
  GateResult result = run_gate(options, baseline);
  const ReplayCommand replay = replay_command_for(request, options);
  // Findings cut short by an interrupt are not minimal, so their ids would not last.
  if (request.update_baseline && !was_interrupted() && !result.stages.empty()) {
    update_baseline(result, request.baseline);
  }
  if (!request.report.empty()) write_reports(request.report, result, replay);
  fmt::print("{}", console_report(result, replay));
  if (!request.save.empty()) save_findings(result, request.save);
  return result;
}

}  // namespace

int gate_command(const Request& request) {
  prepare_outputs(request);
  std::vector<Stage> stages = request.stages;
  if (stages.empty()) {
    stages = {Stage::Survey, Stage::Enumeration, Stage::Properties, Stage::Fuzzing};
    if (!request.no_corpus) stages.push_back(Stage::Replay);
  }
  std::vector<std::string> corpus = request.corpus;
  if (corpus.empty()) corpus = {STRIDEWISE_SOURCE_DIR "/corpus"};
  if (request.no_corpus) corpus.clear();
  const ScratchFolder scratch;
  return static_cast<int>(
      run_and_report(request, gate_options(request, stages, corpus, scratch)).verdict());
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
    read_cases({folder});  // so that a bad line is refused before the run, and not after it
    seeds.push_back(folder);
  }
  seeds.emplace_back(STRIDEWISE_SOURCE_DIR "/corpus");
  if (request.no_corpus) seeds.clear();
  const ScratchFolder scratch;
  GateOptions options = gate_options(request, {Stage::Fuzzing}, seeds, scratch);
  options.keep_fuzzed_cases = !request.corpus.empty();
  GateResult result = run_and_report(request, options);
  if (options.keep_fuzzed_cases) {
    std::vector<CommentedCase> cases;
    cases.reserve(result.fuzzed_cases.size());
    for (Case& call : result.fuzzed_cases) cases.push_back({std::move(call)});
    std::ranges::sort(cases, {}, [](const auto& each) { return to_text(each.call); });
    const fs::path file = fs::path(request.corpus.front()) / "fuzzed.cases";
    fmt::print(stderr, "added {} cases to {}\n", add_to_corpus(file, cases), file.string());
  }
  return static_cast<int>(result.verdict());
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
    fmt::print(stderr, "{}", finding_text(finding, replay_command_for(request, options)));
    fmt::print("{}\n", to_text(finding.call()));
  }
  for (const std::string& gap : result.gaps) fmt::print(stderr, "gap: {}\n", gap);
  if (result.verdict() == GateVerdict::Pass)
    fmt::print(stderr, "the case passes: nothing to shrink\n");
  return static_cast<int>(result.verdict());
}

}  // namespace stridewise::suite
