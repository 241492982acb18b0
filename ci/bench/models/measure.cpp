#include "ci/bench/models/measure.h"

#include <stridewise/executorch.h>

#include <algorithm>
#include <cmath>

#include "ci/bench/models/session.h"

namespace stridewise::bench {
namespace {

// Roundings add up through a model's layers, to some hundreds of units in the last place of a
// float.
double tolerance_of(aten::ScalarType dtype) {
  using enum aten::ScalarType;
  if (dtype == Half || dtype == BFloat16) return dtype == Half ? 0x1p-6 : 0x1p-3;
  return dtype == Float || dtype == Double ? 1e-4 : 0;
}

double difference_of(const Output& stock, const Output& ours) {
  if (stock.sizes != ours.sizes) return INFINITY;
  double largest = 0;
  double scale = 0;
  for (size_t i = 0; i < stock.values.size(); ++i) {
    const double theirs = stock.values[i];
    if (std::isfinite(theirs)) scale = std::max(scale, std::fabs(theirs));
    if (theirs == ours.values[i] || (std::isnan(theirs) && std::isnan(ours.values[i]))) continue;
    const double apart = std::fabs(theirs - ours.values[i]);
    largest = std::isnan(apart) ? INFINITY : std::max(largest, apart);
  }
  return largest == 0 ? 0 : largest / scale;
}

void compare_outputs(Session& stock, Session& ours, Measurement& measured) {
  stock.run();
  ours.run();
  const std::vector<Output> theirs = stock.outputs();
  const std::vector<Output> own = ours.outputs();
  if (theirs.empty())
    throw std::runtime_error("the method has no tensor among its outputs to compare");
  for (size_t i = 0; i < theirs.size(); ++i) {
    const double difference = difference_of(theirs[i], own.at(i));
    measured.difference = std::max(measured.difference, difference);
    measured.agrees &= difference <= tolerance_of(theirs[i].dtype);
  }
}

Side take_turn(Session& session) {
  const double start = seconds_now();
  session.run();
  return {seconds_now() - start, take_kernel_seconds()};
}

// The run whose ratio of `seconds` is the median.
std::pair<Side, Side> race(Session& stock, Session& ours, Effort effort,
                           double (*seconds)(const Side&)) {
  std::vector<std::pair<Side, Side>> runs;
  for (int run = 0; run < effort.runs; ++run) {
    std::vector<Side> theirs;
    std::vector<Side> own;
    for (int round = 0; round < effort.rounds; ++round) {
      theirs.push_back(take_turn(stock));
      own.push_back(take_turn(ours));
    }
    runs.emplace_back(std::ranges::min(theirs, {}, seconds), std::ranges::min(own, {}, seconds));
  }
  std::ranges::sort(runs, {}, [&](const auto& each) {
    return seconds(each.first) > 0 ? seconds(each.second) / seconds(each.first) : 0;
  });
  return runs[runs.size() / 2];
}

}  // namespace

double Side::outside_seconds() const {
  double sum = 0;
  for (const auto& [name, seconds] : kernels) sum += seconds;
  return sum;
}

Measurement measure(const std::string& path, const std::string& method, Effort effort) {
  Measurement measured;
  {
    Session stock(path, method, {});
    Session ours(path, method, executorch::kernels_with_registered());
    compare_outputs(stock, ours, measured);
    std::tie(measured.stock, measured.ours) =
        race(stock, ours, effort, [](const Side& side) { return side.whole_seconds; });
  }
  const auto registered = et::get_registered_kernels();
  Session stock(path, method, with_clocks({registered.begin(), registered.end()}));
  Session ours(path, method, with_clocks(executorch::kernels_with_registered()));
  const auto [theirs, own] =
      race(stock, ours, effort, [](const Side& side) { return side.outside_seconds(); });
  measured.stock.kernels = theirs.kernels;
  measured.ours.kernels = own.kernels;
  return measured;
}

}  // namespace stridewise::bench
