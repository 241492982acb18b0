// Reads the values of options: whole numbers, durations, stages, severities and shards.
#pragma once

#include <CLI/CLI.hpp>

#include "ci/command/gate/options.h"
#include "oracles/case/scanner.h"
#include "oracles/case/text.h"

namespace stridewise::suite {

// CLI11 alone would read "010" as octal, wrap "-1", and saturate what is too long.
inline CLI::Validator whole_number(uint64_t least, uint64_t most) {
  return {[=](std::string& text) {
            uint64_t value = 0;
            const auto parsed = std::from_chars(text.data(), text.data() + text.size(), value);
            if (parsed.ec != std::errc() || parsed.ptr != text.data() + text.size() ||
                value < least || value > most) {
              return concat("expected a whole number from ", least, " to ", most, ", found '",
                            printable(text), "'");
            }
            text = concat(value);
            return std::string();
          },
          ""};
}

template <class Number>
CLI::Option* add_number(CLI::App& verb, const std::string& name, Number& value, uint64_t least,
                        uint64_t most, const std::string& help) {
  return verb.add_option(name, value, help)->transform(whole_number(least, most))->type_name("N");
}

template <class Real>
CLI::Option* add_duration(CLI::App& verb, const std::string& name, Real& seconds,
                          const std::string& help) {
  const std::map<std::string, double> units{
      {"ms", 1e-3}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}};
  const auto in_range = [](const std::string& text) {
    const double value = std::strtod(text.c_str(), nullptr);
    return value >= 1e-3 && value <= 1e7 ? "" : "expected a time from 1ms up, such as 30s or 5m";
  };
  return verb.add_option(name, seconds, help)
      ->transform(CLI::AsNumberWithUnit(units).description(""))
      ->check(in_range)
      ->type_name("TIME");
}

inline Stage stage_named(const std::string& name) {
  if (name == "fuzz") return Stage::Fuzzing;
  if (name == "enumerate") return Stage::Enumeration;
  const auto* found = std::ranges::find(kStageNames, name);
  if (found != kStageNames.end()) return static_cast<Stage>(found - kStageNames.begin());
  throw InputError(concat(
      "unknown stage '", printable(name),
      "'; the stages are survey, replay, enumeration, properties, limits, fuzzing, large and model",
      did_you_mean(name, {kStageNames.begin(), kStageNames.end()})));
}

inline Severity severity_named(const std::string& name) {
  const auto* found = std::ranges::find(kSeverityNames, name);
  if (found != kSeverityNames.end()) return static_cast<Severity>(found - kSeverityNames.begin());
  throw InputError(concat("--fail-on takes critical, high, medium or low, found '", printable(name),
                          "'", did_you_mean(name, {kSeverityNames.begin(), kSeverityNames.end()})));
}

inline Shard shard_named(const std::string& text) {
  Shard shard;
  const char* const end = text.c_str() + text.size();
  const auto index = std::from_chars(text.c_str(), end, shard.index);
  if (index.ec == std::errc() && *index.ptr == '/') {
    const auto count = std::from_chars(index.ptr + 1, end, shard.count);
    if (count.ec == std::errc() && count.ptr == end && shard.is_valid()) return shard;
  }
  throw InputError(concat("--shard: expected I/N such as 1/3, with I from 1 to N and N up to ",
                          Shard::kMostShards, ", found '", printable(text), "'"));
}

}  // namespace stridewise::suite
