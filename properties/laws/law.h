// The laws that any right set of kernels obeys, and how to check one with RapidCheck.
#pragma once

#include <optional>
#include <string>

#include "properties/laws/trial.h"

namespace stridewise::suite {

struct Law {
  std::string name;
  std::vector<std::string_view> operators;  // all that it calls; it draws ranks for the first
  void (*check)(Trial& trial);
};

// The laws that are stated once for every operator.
std::vector<Law> general_laws(const Registry& registry);
std::vector<Law> arithmetic_laws(const Registry& registry);

// The laws that tie particular calls together.
std::vector<Law> permute_and_repeat_laws();
std::vector<Law> round_trip_laws();

inline std::vector<Law> all_laws(const Registry& registry) {
  std::vector<Law> laws = general_laws(registry);
  for (Law& law : arithmetic_laws(registry)) laws.push_back(std::move(law));
  for (const auto group : {permute_and_repeat_laws, round_trip_laws}) {
    for (Law& law : group()) laws.push_back(std::move(law));
  }
  return laws;
}

struct LawResult {
  int64_t held = 0;                      // in how many trials it applied and held
  std::optional<std::string> violation;  // shrunk; what the subject or the law threw
};

LawResult check_law(const Law& law, Subject& subject, uint64_t seed, int trials);

}  // namespace stridewise::suite
