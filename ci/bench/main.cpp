// Times kernels on case files against memcpy, and prints ratios and their geometric means.
#include <benchmark/benchmark.h>

#include <CLI/CLI.hpp>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>

#include "ci/bench/timing.h"
#include "oracles/case/print.h"
#include "oracles/specs/table.h"

namespace stridewise::bench {
namespace {

struct Options {
  std::vector<std::string> paths{STRIDEWISE_MODEL_CASES};
  std::vector<std::string> targets;
  std::string filter;
  std::string json;
  Timing timing;
};

struct GeometricMean {
  double log_sum = 0;
  int count = 0;
};

// For each group, a mean for each column of times.
using Means = std::map<std::string, std::vector<GeometricMean>>;

void print_row(const Workload& workload, const CaseTimes& measured, Means& means) {
  if (means.empty()) {
    std::printf("%-30s %9s %-15s %10s", "memcpy's time / time", "out bytes", "path", "memcpy ns");
    for (size_t i = 1; i < measured.times.size(); ++i)
      std::printf(" %11s", measured.times[i].target.c_str());
    std::puts("");
  }
  std::vector<GeometricMean>& group = means[workload.group];
  group.resize(measured.times.size());

  const double memcpy_seconds = measured.times[0].seconds;
  std::printf("%-30s %9zu %-15s %10.0f", workload.name.c_str(), out_bytes(workload.call),
              measured.path.c_str(), memcpy_seconds * 1e9);
  for (size_t i = 1; i < measured.times.size(); ++i) {
    const Time& time = measured.times[i];
    if (time.seconds == 0) {
      std::printf(" %11s", time.why_not_timed.c_str());
      continue;
    }
    std::printf(" %11.3f", memcpy_seconds / time.seconds);
    group[i].log_sum += std::log(memcpy_seconds / time.seconds);
    ++group[i].count;
  }
  std::puts("");
  std::fflush(stdout);
}

void print_means(const Means& means) {
  std::puts("\ngeometric means, each over the cases that its target ran");
  for (const auto& [name, group] : means) {
    std::printf("%-56s %4d cases", name.c_str(), group[1].count);
    for (size_t i = 1; i < group.size(); ++i) {
      if (group[i].count == 0) {
        std::printf(" %11s", "-");
      } else {
        std::printf(" %11.3f", std::exp(group[i].log_sum / group[i].count));
      }
    }
    std::puts("");
  }
}

nlohmann::ordered_json to_json(const Workload& workload, const CaseTimes& measured) {
  nlohmann::ordered_json row{{"name", workload.name},
                             {"group", workload.group},
                             {"case", suite::to_text(workload.call)},
                             {"out_bytes", out_bytes(workload.call)},
                             {"path", measured.path},
                             {"seconds", nlohmann::ordered_json::object()},
                             {"not_timed", nlohmann::ordered_json::object()}};
  for (const Time& time : measured.times) {
    if (time.seconds != 0) {
      row["seconds"][time.target] = time.seconds;
    } else {
      row["not_timed"][time.target] = time.why_not_timed;
    }
  }
  return row;
}

void run(const Options& options) {
  const suite::Registry registry = suite::built_in_specs();
  // A target cannot move.
  std::deque<TimedTarget> targets;
  targets.emplace_back(STRIDEWISE_LIBRARY_TARGET, registry);
  for (const std::string& target : options.targets) targets.emplace_back(target, registry);

  Means means;
  auto rows = nlohmann::ordered_json::array();
  for (const Workload& workload : read_workloads(options.paths, registry)) {
    if (workload.name.find(options.filter) == std::string::npos) continue;
    const CaseTimes measured = time_case(workload, targets, options.timing);
    print_row(workload, measured, means);
    rows.push_back(to_json(workload, measured));
  }
  if (rows.empty()) throw std::runtime_error("there is no case to time");
  print_means(means);
  if (!options.json.empty() && !(std::ofstream(options.json) << rows.dump(1) << std::flush)) {
    throw std::runtime_error("cannot write " + options.json);
  }
}

}  // namespace
}  // namespace stridewise::bench

int main(int argc, char** argv) {
  stridewise::bench::Options options;
  CLI::App app("Times Stridewise, and any other targets, against memcpy.");
  app.add_option("paths", options.paths, "Case files or folders (default: the model shapes)");
  app.add_option("--target", options.targets, "Another target to time, by its path")
      ->allow_extra_args(false);
  app.add_option("--filter", options.filter, "Only the cases whose name contains this");
  app.add_option("--rounds", options.timing.rounds, "Turns for each target; the quickest counts")
      ->check(CLI::PositiveNumber)
      ->capture_default_str();
  app.add_flag("--cpu-time", options.timing.cpu_time,
               "Count the calling thread's CPU time, which is fairer on a busy machine");
  app.add_option("--json", options.json, "Also write the times to this file");
  try {
    app.parse(argc, argv);
    int program_name_only = 1;
    benchmark::Initialize(&program_name_only, argv);
    stridewise::bench::run(options);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "stridewise_bench: %s\n", error.what());
    return 2;
  }
  return 0;
}
