// Reads the command line, and turns errors into exit statuses.
#include <fcntl.h>
#include <fmt/format.h>
#include <sched.h>
#include <unistd.h>

#include <csignal>

#include <CLI/CLI.hpp>

#include "ci/command/cli/commands.h"
#include "ci/command/cli/installation.h"
#include "ci/command/cli/mistypings.h"
#include "ci/command/cli/operators.h"
#include "ci/command/cli/option_values.h"
#include "ci/command/gate/progress.h"
#include "oracles/case/text.h"
#include "oracles/specs/table.h"

namespace stridewise::suite {
namespace {

constexpr int kBadUsage = 2;
constexpr int kInconclusive = 3;

size_t usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

int64_t half_of_memory_mib() { return (sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE)) >> 21; }

void add_operators(CLI::App& verb, Request& request) {
  verb.add_option("--op", request.operators, "Only this operator; repeatable")
      ->type_name("NAME")
      ->allow_extra_args(false);
}

void add_own_operators(CLI::App& verb, Request& request) {
  verb.add_option("--operators", request.operator_paths,
                  "Your own operators: an .ops file, a folder or a Python file; repeatable")
      ->type_name("PATH")
      ->allow_extra_args(false);
  verb.add_option("--python", request.python, "The Python that loads a .py file, or has ExecuTorch")
      ->type_name("PROGRAM");
}

void add_seed(CLI::App& verb, Request& request) {
  add_number(verb, "--seed", request.seed, 0, UINT64_MAX, "Seed of the draws (default: random)");
}

void add_case_limit(CLI::App& verb, Request& request) {
  add_number(verb, "--max-case-mib", request.max_case_mib, 1, 1 << 20,
             "Limit on the tensors of one case (default: 256)");
}

CLI::Option* add_executorch(CLI::App& verb, Request& request) {
  return verb
      .add_option("--executorch", request.executorch,
                  "Use the ExecuTorch that is installed in this folder")
      ->type_name("DIR")
      ->check(CLI::ExistingDirectory.description(""));
}

CLI::Option* add_model(CLI::App& verb, Request& request, const char* help) {
  const auto refuse_empty = [](const std::string& path) {
    return std::string(path.empty() ? "the path is empty" : "");
  };
  return verb.add_option("--model", request.model, help)
      ->type_name("FILE.pte")
      ->check(refuse_empty);
}

void add_host(CLI::App& verb, Request& request) {
  verb.add_option(
          "--target", request.target,
          "native (default), executorch, pytorch, onnxruntime, a library, a server or a .py file")
      ->type_name("NAME_OR_PATH");
  verb.add_option("--python-socket", request.python_socket)->group("");
  add_executorch(verb, request)->each([&](const std::string&) {
    if (verb.count("--target") == 0) request.target = "executorch";
  });
  verb.add_option("--runner", request.runner, "Start the target, a server, through this command")
      ->type_name("COMMAND")
      ->needs("--target");
  add_duration(verb, "--timeout", request.timeout_seconds,
               "Time for one call, with more for large tensors (default: 1s; more in Python)");
  add_number(verb, "--memory-mib", request.memory_mib, 1, 1 << 20,
             "Memory that the target may take for itself (default: 2048)");
  add_case_limit(verb, request);
  verb.add_flag("--valid-only", request.valid_only,
                "Send no invalid call, nor one outside the declared limits");
}

void add_target(CLI::App& verb, Request& request) {
  add_host(verb, request);
  verb.add_option("--variant", request.variant, "Only this variant of the target")
      ->type_name("NAME");
  add_seed(verb, request);
  verb.add_flag("--unrestricted", request.unrestricted,
                "Let no restriction excuse the refusal of a valid call");
  verb.add_flag("--all-elements")->description("Compare every element, as is always done");
}

void add_jobs(CLI::App& verb, Request& request) {
  add_number(verb, "--jobs", request.jobs, 1, 256, "Workers (default: one for each core)");
}

void add_judging(CLI::App& verb, Request& request) {
  add_target(verb, request);
  add_operators(verb, request);
  add_jobs(verb, request);
  CLI::Option* baseline =
      verb.add_option("--baseline", request.baseline, "Known findings and restrictions")
          ->type_name("FILE");
  verb.add_flag("--update-baseline", request.update_baseline,
                "Add new findings to the baseline, narrow old ones, and take out fixed ones")
      ->needs(baseline);
  verb.add_option("--shard", "Run only part I of N, from 1; `merge` joins their reports")
      ->type_name("I/N")
      ->each([&](const std::string& text) { request.shard = shard_named(text); })
      ->excludes("--update-baseline");
  verb.add_option("--fail-on", "Let lesser findings pass: critical, high, medium or low (default)")
      ->type_name("SEVERITY")
      ->each([&](const std::string& name) { request.fail_on = severity_named(name); });
  verb.add_flag("--fail-fast", request.fail_fast, "Stop at the first finding that fails the run")
      ->excludes("--update-baseline");
  verb.add_option("--report", request.report,
                  "Write report.html, report.json, junit.xml, report.sarif and summary.md here")
      ->type_name("DIR");
  verb.add_option("--save", request.save, "Add the findings' cases to this corpus")
      ->type_name("DIR");
}

void add_search(CLI::App& verb, Request& request) {
  add_judging(verb, request);
  CLI::Option* budget =
      add_duration(verb, "--budget", request.budget_seconds, "How long to run (default: 60s)");
  add_number(verb, "--cases", request.cases, 1, uint64_t{1} << 50, "How many cases to run instead")
      ->excludes(budget);
  verb.add_flag("--no-corpus", request.no_corpus, "Neither replay a corpus nor seed from one");
}

// Declares the verbs of a command, or of a verb that has its own.
struct Verbs {
  CLI::App& parent;
  Request& request;
  Registry& registry;
  int& status;

  CLI::App& add(const char* name, const std::string& help, const std::string& example,
                int (*run)(const Request&)) const {
    CLI::App& verb = *parent.add_subcommand(name, help)
                          ->footer("Example:\n  stridewise " + example)
                          ->callback([*this, run] {
                            load_operators(request, registry);
                            status = run(request);
                          });
    if (run != init_command && run != flags_command && run != selftest_command)
      add_own_operators(verb, request);
    return verb;
  }
};

void add_judging_verbs(const Verbs& verbs, Request& request) {
  CLI::App& gate =
      verbs.add("gate", "Survey, replay, enumeration, properties, limits and fuzzing; one verdict",
                "gate --target build/my_kernels.so --baseline known.toml", gate_command);
  add_search(gate, request);
  add_model(gate, request,
            "Judge the calls that this ExecuTorch program makes; --stage adds others");
  gate.add_option("--stage",
                  "Only this stage: survey, replay, enumeration, properties, limits, fuzzing or "
                  "large; repeatable")
      ->type_name("NAME")
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
      ->each([&](const std::string& name) { request.stages.push_back(stage_named(name)); });
  add_number(gate, "--shapes", request.shapes, 1, 1 << 20,
             "Draw only so many shapes, for kernels that compile each");
  gate.add_flag("--exhaustive", request.exhaustive,
                "Enumerate each operator's deep scope to its end, whatever the budget");
  gate.add_flag("--large", request.large,
                "Also judge cases of over 2^31 elements, in up to half of the memory");
  gate.parse_complete_callback([&] {
    const bool has_large = request.large || contains(request.stages, Stage::Large);
    if (has_large && gate.count("--max-case-mib") == 0) request.max_case_mib = half_of_memory_mib();
  });
  gate.add_option("--corpus", request.corpus,
                  "Use these cases, not the built-in corpus; repeatable")
      ->type_name("PATH")
      ->allow_extra_args(false)
      ->excludes("--no-corpus");

  CLI::App& replay = verbs.add("replay", "Judge case files or folders, and nothing else",
                               "replay corpus/regressions", replay_command);
  add_judging(replay, request);
  replay.add_option("PATH", request.words, "Files or folders; - is standard input")->required();

  CLI::App& fuzz = verbs.add("fuzz", "Run libFuzzer alone",
                             "fuzz --op repeat --budget 10m --corpus fuzzed", fuzz_command);
  add_search(fuzz, request);
  fuzz.add_option("--corpus", request.corpus, "Seed from this folder too, and add new cases to it")
      ->type_name("DIR")
      ->expected(1)
      ->allow_extra_args(false);

  CLI::App& shrink =
      verbs.add("shrink", "Reduce a failing case to a minimal one",
                "shrink --target my.so 'repeat self=int8[5,7] repeats=[2,3]'", shrink_command);
  add_target(shrink, request);
  shrink.add_option("CASE", request.words, "A case; - reads standard input")->required();

  CLI::App& merge = verbs.add("merge", "Join the reports of a run's shards into one verdict",
                              "merge --report merged shards", merge_command);
  merge.add_option("--report", request.report, "Write the merged run's reports here")
      ->type_name("DIR");
  merge
      .add_option("DIR_OR_REPORT", request.words,
                  "A report.json, or a folder with any number under it")
      ->required();
}

void add_corpus_verbs(const Verbs& outer, Request& request) {
  const Verbs verbs{*outer.parent.add_subcommand("corpus", "Add to a corpus, tidy it, or count it")
                         ->require_subcommand(1)
                         ->footer("Example:\n  stridewise corpus dedupe my-corpus"),
                    request, outer.registry, outer.status};
  const auto add_verb = [&](const char* name, const char* help, const char* example,
                            int (*run)(const Request&)) -> CLI::App& {
    CLI::App& verb = verbs.add(name, help, example, run);
    verb.add_option("PATH", request.words, "Case files or folders")->required();
    return verb;
  };

  CLI::App& add = verbs.add("add", "Add cases or libFuzzer's artifacts, unless they are there",
                            "corpus add --to my-corpus crash-*", corpus_add_command);
  add.add_option("--to", request.destination, "A .cases file, or a folder for its added.cases")
      ->type_name("PATH")
      ->required();
  add.add_option("SOURCE", request.words, "Cases, files or folders; - is standard input")
      ->required();

  add_verb("format", "Rewrite cases in canonical form", "corpus format --check my-corpus",
           corpus_format_command)
      .add_flag("--check", request.only_check, "Write nothing, and exit 1 if a file would change");
  add_verb("dedupe", "Take out duplicate cases", "corpus dedupe my-corpus", corpus_dedupe_command);
  CLI::App& minimize =
      add_verb("minimize", "Take out cases that add no coverage; regressions and comments stay",
               "corpus minimize --target build/my_kernels.so my-corpus", corpus_minimize_command);
  add_host(minimize, request);
  minimize.get_option("--target")->required()->description("Whose coverage counts, or native");
  add_verb("stats", "Count the cases, and the rules and classes of input that they reach",
           "corpus stats my-corpus", corpus_stats_command)
      .add_flag("--json", request.json, "Print a JSON object");
}

void add_other_verbs(const Verbs& verbs, Request& request) {
  CLI::App& explain =
      verbs.add("explain", "Say what the spec expects of a case, and why",
                "explain 'permute_copy self=float32[2,3] dims=[1,0]'", explain_command);
  explain.add_flag("--json", request.json, "Print one JSON object a line");
  add_number(explain, "--contents", request.contents_pass, 0, 1000,
             "Give the arguments too, with the contents of this pass, from 0")
      ->needs("--json");
  add_case_limit(explain, request);
  explain.add_option("CASE", request.words, "Cases; - reads standard input")->required();

  CLI::App& generate = verbs.add("generate", "Print drawn cases, by default of the basic copies",
                                 "generate --op repeat --count 5 --seed 1", generate_command);
  add_number(generate, "--count", request.count, 0, uint64_t{1} << 50, "How many (default: 10)");
  generate.add_flag("--valid", request.valid_only, "Only cases that must be accepted");
  generate.add_flag("--views", request.views, "Also views, and bools other than 0 and 1");
  add_model(generate, request, "Print the calls that this ExecuTorch program makes instead")
      ->excludes("--count", "--views");
  add_executorch(generate, request)->needs("--model");
  add_operators(generate, request);
  add_seed(generate, request);

  CLI::App& list = verbs.add("list", "List the operators; with --op, their rules too",
                             "list --op permute_copy", list_command);
  add_operators(list, request);
  list.add_flag("--json", request.json, "Print all about each, as one JSON object a line");

  CLI::App& init = verbs.add("init", "Write a small project that adapts a sample kernel",
                             "init my-kernels", init_command);
  init.add_flag("--python", request.for_python, "A project in Python, for pytest");
  init.add_option("DIR", request.words, "Where to write it")->expected(1)->required();

  CLI::App& flags = verbs.add("flags", "Print the compiler's flags for building a target",
                              "flags --gcc", flags_command);
  flags.add_flag("--gcc", request.for_gcc, "For gcc or g++, in the place of clang");
  flags.add_flag("--no-sanitizers", request.no_sanitizers, "For any compiler, with no coverage");

  CLI::App& selftest =
      verbs.add("selftest", "Hunt planted faults, to measure what the suite can see",
                "selftest --op permute_copy --seed 1", selftest_command);
  selftest.add_option("FAULT", request.words, "Only these faults");
  add_operators(selftest, request);
  add_seed(selftest, request);
  add_jobs(selftest, request);
  add_duration(selftest, "--budget", request.hunt_seconds,
               "How long each hunt may take (default: 10s)");
  selftest.add_flag("--list", request.list_faults, "Describe the faults, and hunt none");
  selftest.add_flag("--gate-only", request.gate_only, "Do not also time each engine alone");
  selftest.add_option("--report", request.report, "Write report.json here")->type_name("DIR");
}

// A file that took the number of a closed stream would get its messages. A reader that has gone
// must not end the run before its files are written.
void secure_standard_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

int run_command_line(int argc, char** argv) {
  const char* invoked_as = std::getenv("STRIDEWISE_COMMAND");
  Registry registry = built_in_specs();
  Request request{.registry = &registry,
                  .command = invoked_as != nullptr ? invoked_as : argv[0],
                  .jobs = usable_cores()};
  CLI::App app("Judges tensor kernels.", "stridewise");
  app.set_version_flag("--version",
                       concat("stridewise " STRIDEWISE_VERSION " (commit ", kCommit, ")"));
  app.require_subcommand(1);
  app.footer(
      "Exit status: 0 passed, 1 findings, 2 bad usage or input, 3 inconclusive.\n\n"
      "Example:\n  stridewise gate --op permute_copy --budget 10s");

  int status = 0;
  const Verbs verbs{app, request, registry, status};
  add_judging_verbs(verbs, request);
  add_corpus_verbs(verbs, request);
  add_other_verbs(verbs, request);

  refuse_unknown_verb(app, {argv + 1, argv + argc});
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() != 0) refuse_unknown_flag(app);
    return app.exit(error) == 0 ? 0 : kBadUsage;
  }
  if (std::fflush(stdout) != 0)
    throw std::system_error(errno, std::generic_category(), "standard output");
  return status;
}

}  // namespace
}  // namespace stridewise::suite

int main(int argc, char** argv) {
  using namespace stridewise::suite;
  secure_standard_streams();
  try {
    return run_command_line(argc, argv);
  } catch (const std::exception& error) {
    // A reader such as `head` has had what it wanted.
    const auto* from_system = dynamic_cast<const std::system_error*>(&error);
    if (from_system == nullptr || from_system->code() != std::errc::broken_pipe) {
      tell("stridewise: {}\n", error.what());
    }
    return dynamic_cast<const InputError*>(&error) != nullptr ? kBadUsage : kInconclusive;
  }
}
