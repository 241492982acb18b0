#include "ci/command/selftest/score.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "oracles/case/print.h"

namespace stridewise::suite {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kScoreFormat = 1;

std::optional<double> found_seconds(const Hunt& hunt) {
  return hunt.finding ? std::optional(hunt.finding->first_seen_seconds) : std::nullopt;
}

std::string seconds_cell(std::optional<double> seconds) {
  return fmt::format(" {:>11}", seconds ? fmt::format("{:.2f} s", *seconds) : "not found");
}

Json seconds_json(std::optional<double> seconds) {
  return seconds ? Json(std::round(*seconds * 1000) / 1000) : Json();
}

Json hunt_json(const Hunt& hunt) {
  const planted::Description& fault = *hunt.fault;
  Json engines = Json::object();
  for (const auto& [engine, seconds] : hunt.engine_seconds) {
    engines[std::string(stage_name(engine))] = seconds_json(seconds);
  }
  const auto if_found = [&](auto get) { return hunt.finding ? Json(get(*hunt.finding)) : Json(); };
  return {{"name", fault.name},
          {"kind", fault.kind},
          {"found_seconds", seconds_json(found_seconds(hunt))},
          {"operator", fault.op},
          {"conditions", fault.conditions},
          {"mistake", fault.mistake},
          {"engines", engines},
          {"stage", if_found([](const Finding& found) { return found.stage; })},
          {"finding", if_found([](const Finding& found) { return found.id; })},
          {"case", if_found([](const Finding& found) { return to_text(found.call()); })},
          {"shrunk_elements", if_found([&](const Finding&) { return hunt.shrunk_elements(); })}};
}

}  // namespace

GateVerdict Score::verdict() const {
  if (hunts.empty()) return GateVerdict::Inconclusive;
  const bool all_found =
      std::ranges::all_of(hunts, [](auto& each) { return each.finding.has_value(); });
  return all_found ? GateVerdict::Pass : GateVerdict::Fail;
}

std::string heading_row(const std::vector<Stage>& engines) {
  std::string row = fmt::format("{:<27} {:<17} {:>11}", "fault", "kind", "gate");
  for (const Stage engine : engines) row += fmt::format(" {:>11}", stage_name(engine));
  return row + "  elements when shrunk\n";
}

std::string hunt_row(const Hunt& hunt) {
  std::string row = fmt::format("{:<27} {:<17}{}", hunt.fault->name, hunt.fault->kind,
                                seconds_cell(found_seconds(hunt)));
  for (const auto& [engine, seconds] : hunt.engine_seconds) row += seconds_cell(seconds);
  if (!hunt.finding) return row + fmt::format("  MISSED: it {}\n", hunt.fault->mistake);
  return row + fmt::format("  {}\n", hunt.shrunk_elements());
}

std::string closing_lines(const Score& score) {
  std::vector<double> times;
  for (const Hunt& hunt : score.hunts) {
    if (const auto seconds = found_seconds(hunt)) times.push_back(*seconds);
  }
  std::ranges::sort(times);
  std::string text =
      fmt::format("\nseed {}: found {} of {}", score.seed, times.size(), score.hunts.size());
  if (!times.empty()) {
    text +=
        fmt::format("; median {:.2f} s, slowest {:.2f} s", times[times.size() / 2], times.back());
  }
  return text + fmt::format("\nverdict: {}\n", verdict_name(score.verdict()));
}

std::string score_json(const Score& score) {
  int64_t cases = 0;
  Json planted = Json::array();
  for (const Hunt& hunt : score.hunts) {
    cases += hunt.cases;
    planted.push_back(hunt_json(hunt));
  }
  const Json report{{"format", kScoreFormat},
                    {"verdict", verdict_name(score.verdict())},
                    {"target", "planted"},
                    {"seed", score.seed},
                    {"cases", cases},
                    {"seconds", seconds_json(score.seconds)},
                    {"findings", Json::array()},
                    {"planted", planted}};
  return report.dump(1) + '\n';
}

}  // namespace stridewise::suite
