// The verb that hunts the planted faults.
#include <fmt/format.h>

#include "ci/command/cli/commands.h"
#include "ci/command/executors/sanitizer_options.h"
#include "ci/command/gate/files.h"
#include "ci/command/report/report.h"
#include "ci/command/selftest/score.h"
#include "oracles/case/scanner.h"
#include "oracles/case/text.h"
#include "oracles/spec/registry.h"

namespace stridewise::suite {
namespace {

std::vector<const planted::Description*> chosen_faults(const Request& request) {
  std::vector<std::string_view> names;
  for (const planted::Description& fault : planted::kFaults) names.push_back(fault.name);
  for (const std::string& name : request.words) {
    if (contains(names, name)) continue;
    throw InputError(concat("unknown fault '", printable(name), "'", did_you_mean(name, names),
                            " (--list lists them)"));
  }
  const std::vector<const Spec*> specs = request.specs();
  std::vector<const planted::Description*> faults;
  for (const planted::Description& fault : planted::kFaults) {
    if ((request.words.empty() || contains(request.words, fault.name)) &&
        (specs.empty() || contains(specs, request.registry->find(fault.op)))) {
      faults.push_back(&fault);
    }
  }
  if (faults.empty()) throw InputError("no fault is planted in those operators");
  return faults;
}

}  // namespace

int selftest_command(const Request& request) {
  check_sanitizer_options();
  const auto faults = chosen_faults(request);
  if (request.list_faults) {
    for (const planted::Description* fault : faults) {
      fmt::print("{:<27} {:<17} {} {}\n", fault->name, fault->kind, fault->op, fault->mistake);
    }
    return 0;
  }
  if (!request.report.empty()) prepare_json_report_folder(request.report);
  const GateOptions options{.host = {.registry = *request.registry,
                                     .target_path = target_path("planted"),
                                     .seed = request.seed_or_random()},
                            .budget = Seconds(request.hunt_seconds),
                            .jobs = request.jobs};
  std::vector<Stage> engines;
  if (!request.gate_only) engines.assign(kEngines.begin(), kEngines.end());

  const Clock::time_point start = Clock::now();
  Score score{.seed = options.host.seed};
  fmt::print("{}", heading_row(engines));
  for (const planted::Description* fault : faults) {
    std::fflush(stdout);
    fmt::print("{}", hunt_row(score.hunts.emplace_back(hunt(*fault, options, engines))));
  }
  score.seconds = Seconds(Clock::now() - start).count();
  const auto print = [&] {
    fmt::print("{}", closing_lines(score));
    std::fflush(stdout);
  };
  const auto write = [&] {
    if (!request.report.empty()) write_json_report(request.report, score_json(score));
  };
  try_each({print, write});
  return static_cast<int>(score.verdict());
}

}  // namespace stridewise::suite
