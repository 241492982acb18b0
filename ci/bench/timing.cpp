#include "ci/bench/timing.h"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <stdexcept>

#include "ci/bench/buffers.h"

namespace stridewise::bench {
namespace {

// Long enough for the clock, and short enough that some round escapes the machine's other work.
constexpr double kTurnSeconds = 0.001;

// A target that takes this long for one call gets one round in four: noise matters little to
// it.
constexpr double kSlowSeconds = 0.05;

using Run = std::function<void()>;

// Keeps each target's quickest turn. A benchmark's name is the target's position.
class Minima : public benchmark::BenchmarkReporter {
 public:
  Minima(std::vector<Time>& times, bool cpu_time) : times_(times), cpu_time_(cpu_time) {}

  bool ReportContext(const Context& /*context*/) override { return true; }

  void ReportRuns(const std::vector<Run>& turns) override {
    for (const Run& turn : turns) {
      const double total = cpu_time_ ? turn.cpu_accumulated_time : turn.real_accumulated_time;
      const double seconds = total / static_cast<double>(turn.iterations);
      double& best = times_[std::stoul(turn.run_name.function_name)].seconds;
      best = best == 0 ? seconds : std::min(best, seconds);
    }
  }

 private:
  std::vector<Time>& times_;
  bool cpu_time_;
};

double seconds_for(const Run& run) {
  const auto start = std::chrono::steady_clock::now();
  run();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void time_in_turns(const std::vector<Run>& runs, Timing timing, std::vector<Time>& times) {
  std::vector<double> estimates;
  estimates.reserve(runs.size());
  for (const Run& run : runs) estimates.push_back(run ? seconds_for(run) : 0);

  for (int round = 0; round < timing.rounds; ++round) {
    for (size_t i = 0; i < runs.size(); ++i) {
      const bool slow = estimates[i] > kSlowSeconds;
      if (!runs[i] || (slow && round % 4 != 0)) continue;
      const auto turn = [&run = runs[i], slow](benchmark::State& state) {
        // Untimed, so that each turn starts from the caches that its own target leaves.
        if (!slow) run();
        for ([[maybe_unused]] auto iteration : state) run();
      };
      benchmark::RegisterBenchmark(std::to_string(i).c_str(), turn)
          ->Iterations(static_cast<int64_t>(kTurnSeconds / std::max(estimates[i], 1e-8)) + 1);
    }
  }
  Minima minima(times, timing.cpu_time);
  benchmark::RunSpecifiedBenchmarks(&minima);
  benchmark::ClearRegisteredBenchmarks();
}

}  // namespace

CaseTimes time_case(const Workload& workload, const std::deque<TimedTarget>& targets,
                    Timing timing) {
  Buffers buffers(workload.call);
  unsigned char* const to = buffers.outs().data();
  const unsigned char* const from = buffers.inputs().data();
  const size_t bytes = yardstick_bytes(workload.call);

  CaseTimes measured{.times = {{"memcpy"}, {"memset"}}};
  std::vector<Run> runs{[=] { std::memcpy(to, from, bytes); }, [=] { std::memset(to, 1, bytes); }};
  std::vector<unsigned char> reference;
  for (const TimedTarget& target : targets) {
    std::string why_not_timed = target.judge(workload.call);
    std::ranges::fill(buffers.outs(), 0);
    Run run = why_not_timed.empty() ? target.call_once(*workload.call.spec, buffers.call()) : Run();
    if (&target == &targets.front()) {
      if (!run)
        throw std::runtime_error(workload.name + ": " + target.name() +
                                 "'s answer is: " + why_not_timed);
      reference.assign(buffers.outs().begin(), buffers.outs().end());
      measured.path = buffers.call().path != nullptr ? buffers.call().path : "";
    } else if (why_not_timed.empty() && !(run && (workload.call.spec->computes ||
                                                  std::ranges::equal(buffers.outs(), reference)))) {
      // The judge saw other contents, in other buffers.
      run = {};
      why_not_timed = "wrong";
    }
    runs.push_back(run);
    measured.times.push_back({target.name(), 0, why_not_timed});
  }
  time_in_turns(runs, timing, measured.times);
  return measured;
}

}  // namespace stridewise::bench
