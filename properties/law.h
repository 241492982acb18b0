// The laws that any right set of kernels obeys, and how to check one with RapidCheck.
#pragma once

#include <optional>
#include <string>

#include "properties/lab.h"

namespace stridewise::suite {

struct Law {
  std::string name;
  std::vector<std::string_view> operators;  // all that it calls; it draws ranks for the first
  void (*check)(Lab& lab);
};

// The laws that are stated once for every operator.
std::vector<Law> general_laws();

// The laws that tie particular calls together.
std::vector<Law> algebraic_laws();

struct LawResult {
  int64_t held = 0;                      // in how many trials it applied and held
  std::optional<std::string> violation;  // shrunk; what the subject or the law threw
};

LawResult check_law(const Law& law, Subject& subject, uint64_t seed, int trials);

}  // namespace stridewise::suite
