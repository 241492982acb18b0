// The verbs of the command, once their options are read. Each returns the exit status, and throws
// InputError for bad usage or input.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ci/command/gate/options.h"

namespace stridewise::suite {

class PythonHost;

// The options as they were typed. Each verb reads those that it declares.
struct Request {
  const Registry* registry = nullptr;
  std::string command;  // how the user invokes this program
  std::string target = "native";
  std::string runner;
  std::string executorch;  // a folder
  std::string model;
  std::vector<std::string> operator_paths;
  std::string python;
  int python_socket = -1;                   // to the process whose check() has started this one
  std::shared_ptr<PythonHost> python_host;  // of a target that is written in Python
  int64_t shapes = 0;
  bool unrestricted = false;
  std::vector<std::string> operators;
  std::optional<std::string> variant;
  std::vector<Stage> stages;
  double budget_seconds = 60;
  std::optional<int64_t> cases;
  std::optional<uint64_t> seed;
  size_t jobs = 1;
  std::optional<double> timeout_seconds;
  int64_t memory_mib = 2048;
  int64_t max_case_mib = kDefaultMaxCaseBytes >> 20;
  Severity fail_on = Severity::Low;
  bool fail_fast = false;
  bool exhaustive = false;
  bool large = false;
  Shard shard;

  std::vector<std::string> corpus;
  bool no_corpus = false;
  std::string baseline;
  bool update_baseline = false;
  std::string report;
  std::string save;

  std::vector<std::string> words;  // paths, cases or a folder
  bool json = false;
  int64_t count = 10;
  bool valid_only = false;
  bool views = false;
  double hunt_seconds = 10;
  bool gate_only = false;
  bool list_faults = false;
  std::string destination;
  bool only_check = false;
  bool for_gcc = false;
  bool no_sanitizers = false;
  bool for_python = false;
  std::optional<int64_t> contents_pass;

  // The operators that --op names; none if it was not given.
  std::vector<const Spec*> specs() const;
  std::vector<const Spec*> specs_or_all() const;

  std::string python_or_usual() const;

  // --seed, or else a random one.
  uint64_t seed_or_random() const;

  // Throws InputError if there is no such target, or the environment would hide its reports.
  HostOptions host_options() const;

  // The words, with those of a case that was typed without quotes put together again.
  std::vector<std::string> joined_words() const;

  // The cases on the command line, or on standard input for "-".
  void for_each_case(const std::function<void(const Case&)>& visit) const;
};

int gate_command(const Request& request);
int replay_command(const Request& request);
int fuzz_command(const Request& request);
int shrink_command(const Request& request);
int explain_command(const Request& request);
int generate_command(const Request& request);
int list_command(const Request& request);
int init_command(const Request& request);
int flags_command(const Request& request);
int selftest_command(const Request& request);
int merge_command(const Request& request);
int corpus_add_command(const Request& request);
int corpus_format_command(const Request& request);
int corpus_dedupe_command(const Request& request);
int corpus_minimize_command(const Request& request);
int corpus_stats_command(const Request& request);

// A path as it is, or the file of a target that is built with the suite.
std::string target_path(const std::string& name_or_path);

// A word as a shell must be given it.
std::string shell_quoted(std::string_view word);

}  // namespace stridewise::suite
