#include "oracles/specs/making/chance.h"

#include <cmath>

#include "oracles/case/text.h"
#include "oracles/interval/float_format.h"

namespace stridewise::suite::specs {
namespace {

constexpr double kLeastSurprise = 55;
constexpr int64_t kBins = 128;
constexpr int64_t kNearDistances = 4;
constexpr int kPeriodsTried = 4;

constexpr std::string_view kOffDistribution = "in their distribution";
constexpr std::string_view kDependent = "that depend on one another";

// Minus the logarithm of Chernoff's bound.
double surprise(double events, double trials, double chance) {
  const auto term = [](double seen, double due) {
    return seen > 0 ? seen * std::log(seen / due) : 0;
  };
  return term(events, trials * chance) + term(trials - events, trials * (1 - chance));
}

std::string against_due(int64_t trials, Chance chance) {
  const auto due = [=](double share) {
    return static_cast<int64_t>(std::round(share * static_cast<double>(trials)));
  };
  if (due(chance.least) == due(chance.most))
    return concat(", where about ", due(chance.most), " are due");
  return concat(", where about ", due(chance.least), " to ", due(chance.most), " are due");
}

// A short period, or threads that share a seed, show where the first values come again.
Ints distances_to_try(std::span<const double> values, double most_alike) {
  Ints distances;
  while (std::ssize(distances) < kNearDistances) distances.push_back(std::ssize(distances) + 1);
  const auto count = static_cast<double>(values.size());
  const double telling =
      std::min({std::log(4 * count) / std::fabs(std::log(most_alike)), 64.0, count});
  const auto first = values.first(static_cast<size_t>(std::ceil(telling)));
  auto place = values.begin();
  for (int tried = 0; tried < kPeriodsTried; ++tried) {
    place = std::search(place + 1, values.end(), first.begin(), first.end());
    if (place == values.end()) break;
    distances.push_back(place - values.begin());
  }
  return distances;
}

// Whatever came before it, a value is equal to an earlier one with a chance of at most
// `most_alike`.
std::optional<Flaw> flaw_in_repeats(std::span<const double> values, double most_alike) {
  for (const int64_t distance : distances_to_try(values, most_alike)) {
    const int64_t pairs = std::ssize(values) - distance;
    int64_t alike = 0;
    for (int64_t i = 0; i < pairs; ++i) alike += values[i] == values[i + distance] ? 1 : 0;
    if (is_unlikely(alike, pairs, {0, most_alike})) {
      return Flaw{kDependent, concat(alike, " of ", pairs, " elements are equal to the one ",
                                     distance, " before, which is no chance")};
    }
  }
  return std::nullopt;
}

// A generator with too few bits gives some values twice, however far apart.
std::optional<Flaw> flaw_in_variety(std::span<const double> values, double most_alike) {
  // Each value has at most so many before it, so it is one of them with a chance of at most 1/64.
  const auto count = std::min(std::ssize(values), static_cast<std::ptrdiff_t>(1 / most_alike / 64));
  std::vector<double> sorted(values.begin(), values.begin() + count);
  std::ranges::sort(sorted);
  const int64_t again = std::ssize(std::ranges::unique(sorted));
  if (!is_unlikely(again, count, {0, most_alike * static_cast<double>(count)})) return std::nullopt;
  return Flaw{
      "that have too few random bits",
      concat(again, " of ", count, " elements are equal to an earlier one, which is no chance")};
}

// No two pairs of one count share an element, so they are independent.
std::optional<Flaw> flaw_in_neighbours(std::span<const double> truths, Chance chance,
                                       std::string_view truth) {
  const Chance fewer{chance.least * chance.least, chance.most * chance.most};
  const Chance split{chance.least * (1 - chance.most), chance.most * (1 - chance.least)};
  for (const int64_t first : {0, 1}) {
    int64_t pairs = 0;
    int64_t both = 0;
    int64_t first_alone = 0;
    for (int64_t i = first; i + 1 < std::ssize(truths); i += 2, ++pairs) {
      if (truths[i] != 0) ++(truths[i + 1] != 0 ? both : first_alone);
    }
    if (is_unlikely(both, pairs, fewer)) {
      return Flaw{kDependent, concat("in ", both, " of ", pairs, " pairs of neighbours both are ",
                                     truth, against_due(pairs, fewer))};
    }
    if (is_unlikely(first_alone, pairs, split)) {
      return Flaw{kDependent, concat("in ", first_alone, " of ", pairs,
                                     " pairs of neighbours only the first is ", truth,
                                     against_due(pairs, split))};
    }
  }
  return std::nullopt;
}

// Each bin has an equal share of the distribution. It is tried alone, and with all below it.
std::optional<Flaw> flaw_in_bins(const std::array<int64_t, kBins>& bins, int64_t count,
                                 double coarseness) {
  int64_t below = 0;
  for (int64_t bin = 0; bin < kBins; ++bin) {
    below += bins[bin];
    for (const auto& [first, events] : {std::pair(int64_t{0}, below), std::pair(bin, bins[bin])}) {
      const auto chance = Chance::about(static_cast<double>(bin + 1 - first) / kBins, coarseness);
      if (!is_unlikely(events, count, chance)) continue;
      return Flaw{kOffDistribution,
                  concat(events, " of ", count, " elements lie between the quantiles ", first, "/",
                         kBins, " and ", bin + 1, "/", kBins, against_due(count, chance))};
    }
  }
  return std::nullopt;
}

}  // namespace

bool is_unlikely(int64_t events, int64_t trials, Chance chance) {
  if (trials <= 0) return false;
  const auto seen = static_cast<double>(events);
  const auto all = static_cast<double>(trials);
  const double nearest = std::clamp(seen / all, chance.least, chance.most);
  return nearest != seen / all && surprise(seen, all, nearest) > kLeastSurprise;
}

// A float64 may be made of as few random bits as a float32.
double coarseness_of(Dtype dtype) { return 4 * std::max(format_of(dtype).unit, kFloat32.unit); }

std::optional<Flaw> flaw_in_truths(std::span<const double> truths, Chance chance) {
  const int64_t trues = std::ranges::count(truths, 1.0);
  if (is_unlikely(trues, std::ssize(truths), chance)) {
    return Flaw{kOffDistribution, concat(trues, " of ", truths.size(), " elements are true",
                                         against_due(std::ssize(truths), chance))};
  }
  if (auto flaw = flaw_in_repeats(truths, std::max(chance.most, 1 - chance.least))) return flaw;
  return flaw_in_neighbours(truths, chance, "true");
}

std::optional<Flaw> flaw_in_sample(std::span<const double> values, double (*share_below)(double),
                                   double coarseness) {
  if (auto flaw = flaw_in_repeats(values, coarseness)) return flaw;
  if (auto flaw = flaw_in_variety(values, coarseness)) return flaw;
  std::array<int64_t, kBins> bins{};
  std::vector<double> are_low;
  are_low.reserve(values.size());
  for (const double value : values) {
    const int64_t bin = std::min(static_cast<int64_t>(share_below(value) * kBins), kBins - 1);
    ++bins[bin];
    are_low.push_back(bin < kBins / 2 ? 1 : 0);
  }
  if (auto flaw = flaw_in_bins(bins, std::ssize(values), coarseness)) return flaw;
  return flaw_in_neighbours(are_low, Chance::about(0.5, coarseness), "below the median");
}

}  // namespace stridewise::suite::specs
