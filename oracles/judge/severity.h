// How much a failure matters.
#pragma once

#include "oracles/target/failure.h"

namespace stridewise::suite {

// The worst comes first, so the lesser value is the worse.
enum class Severity { Critical, High, Medium, Low };
inline constexpr std::array<std::string_view, 4> kSeverityNames{"critical", "high", "medium",
                                                                "low"};

constexpr std::string_view severity_name(Severity severity) {
  return kSeverityNames[static_cast<size_t>(severity)];
}

// `family` is that of a Failure, and `valid` says whether its call was.
constexpr Severity severity_of(Kind family, bool valid) {
  switch (family) {
    case Kind::MemoryError:
    case Kind::WrongValues:
    case Kind::WrongShape:
      return Severity::Critical;
    case Kind::SideEffect:
      return valid ? Severity::Critical : Severity::Medium;
    case Kind::Imprecise:
    case Kind::Crash:
    case Kind::Timeout:
      return valid ? Severity::High : Severity::Medium;
    case Kind::RefusedValid:
    case Kind::UndefinedBehavior:
      return Severity::Medium;
    case Kind::AcceptedInvalid:
      break;
  }
  return Severity::Low;
}

}  // namespace stridewise::suite
