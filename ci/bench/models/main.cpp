// Times whole models with ExecuTorch's kernels and with the library's, and says what each gains.
#include <executorch/extension/threadpool/threadpool_guard.h>
#include <executorch/runtime/platform/platform.h>
#include <executorch/runtime/platform/runtime.h>

#include <CLI/CLI.hpp>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

#include "ci/bench/models/measure.h"

namespace stridewise::bench {
namespace {

constexpr size_t kKernelsShown = 8;

struct Options {
  std::vector<std::string> paths;
  std::string method = "forward";
  std::string json;
  Effort effort;
  bool all_threads = false;
};

void print_times(const char* what, double stock, double ours) {
  std::printf("  %-42s %9.3f %11.3f", what, stock * 1e3, ours * 1e3);
  if (ours > 0) std::printf(" %7.2fx", stock / ours);
  std::puts("");
}

void print(const std::string& name, Measurement measured) {
  std::printf("%-44s %9s %11s %8s\n", (name + ", in ms").c_str(), "stock", "Stridewise", "gain");
  print_times("whole model", measured.stock.whole_seconds, measured.ours.whole_seconds);
  print_times("outside the delegates", measured.stock.outside_seconds(),
              measured.ours.outside_seconds());
  std::vector<std::pair<std::string, double>> kernels(measured.stock.kernels.begin(),
                                                      measured.stock.kernels.end());
  std::ranges::sort(kernels, std::greater(), [](const auto& each) { return each.second; });
  kernels.resize(std::min(kernels.size(), kKernelsShown));
  for (const auto& [kernel, seconds] : kernels)
    print_times(("  " + kernel).c_str(), seconds, measured.ours.kernels[kernel]);
  std::printf("  the outputs %s: they differ by %.1e of the largest\n\n",
              measured.agrees ? "agree" : "DISAGREE", measured.difference);
  std::fflush(stdout);
}

nlohmann::ordered_json to_json(const Side& side) {
  return {{"whole_seconds", side.whole_seconds},
          {"outside_seconds", side.outside_seconds()},
          {"kernel_seconds", side.kernels}};
}

void print_errors(et_timestamp_t /*time*/, et_pal_log_level_t level, const char* /*file*/,
                  const char* /*function*/, size_t /*line*/, const char* message,
                  size_t /*length*/) {
  if (level == kError || level == kFatal) std::fprintf(stderr, "ExecuTorch: %s\n", message);
}

// Returns whether the outputs of every model agree.
bool run(const Options& options) {
  ::executorch::runtime::register_pal(
      ::executorch::runtime::PalImpl::create(print_errors, __FILE__));
  ::executorch::runtime::runtime_init();
  ::executorch::extension::threadpool::NoThreadPoolGuard::set_enabled(!options.all_threads);
  bool all_agree = true;
  auto rows = nlohmann::ordered_json::array();
  for (const std::string& path : options.paths) {
    Measurement measured;
    try {
      measured = measure(path, options.method, options.effort);
    } catch (const std::exception& error) {
      throw std::runtime_error(path + ": " + error.what());
    }
    const std::string name = std::filesystem::path(path).stem().string();
    print(name, measured);
    all_agree &= measured.agrees;
    rows.push_back({{"name", name},
                    {"stock", to_json(measured.stock)},
                    {"stridewise", to_json(measured.ours)},
                    {"difference", measured.difference},
                    {"agrees", measured.agrees}});
    if (!options.json.empty() && !(std::ofstream(options.json) << rows.dump(1) << std::flush))
      throw std::runtime_error("cannot write " + options.json);
  }
  return all_agree;
}

}  // namespace
}  // namespace stridewise::bench

int main(int argc, char** argv) {
  stridewise::bench::Options options;
  CLI::App app("Times ExecuTorch programs with and without Stridewise's kernels.");
  app.add_option("models", options.paths, ".pte files")->required()->check(CLI::ExistingFile);
  app.add_option("--method", options.method, "The method to run")->capture_default_str();
  app.add_option("--runs", options.effort.runs, "The median counts")
      ->check(CLI::PositiveNumber)
      ->capture_default_str();
  app.add_option("--rounds", options.effort.rounds, "Turns in a run; the quickest counts")
      ->check(CLI::PositiveNumber)
      ->capture_default_str();
  app.add_flag("--all-threads", options.all_threads,
               "Use ExecuTorch's thread pool, and not one thread");
  app.add_flag_callback("--cpu-time", stridewise::bench::count_cpu_time,
                        "Count the calling thread's time");
  app.add_option("--json", options.json, "Also write the times to this file");
  try {
    app.parse(argc, argv);
    return stridewise::bench::run(options) ? 0 : 1;
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "stridewise_model_bench: %s\n", error.what());
    return 2;
  }
}
