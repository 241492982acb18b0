#include "ci/command/report/older_report.h"

#include "oracles/case/print.h"
#include "oracles/case/text.h"
#include "oracles/spec/shared_rules.h"

namespace stridewise::suite {
namespace {

// Those reports tell the two failures whose family is not their kind only by these messages.
Kind family_by_message(const Failure& failure) {
  if (failure.message.starts_with("wrote outside its result")) return Kind::MemoryError;
  if (failure.message.starts_with("used more memory than")) return Kind::Timeout;
  return failure.kind;
}

std::string_view deed_of(const Failure& failure) {
  switch (failure.kind) {
    case Kind::WrongValues:
      return "gives wrong values on";
    case Kind::WrongShape:
      return "gives a wrong shape on";
    case Kind::AcceptedInvalid:
      return "accepts";
    case Kind::RefusedValid:
      return "refuses";
    case Kind::SideEffect:
      return failure.family == Kind::MemoryError ? "writes outside its result on"
                                                 : "has a side effect on";
    case Kind::MemoryError:
      return "makes a stray memory access on";
    case Kind::UndefinedBehavior:
      return "has undefined behavior on";
    case Kind::Timeout:
      return "hangs on";
    default:
      return "crashes on";
  }
}

// An id that does not say "mishandles" already says what happens.
std::string title_from_id(const Finding& finding) {
  constexpr std::string_view kVague = ": mishandles ";
  const size_t at = finding.id.find(kVague);
  if (at == std::string::npos) return finding.id;
  const std::string what = finding.id.substr(at + kVague.size());
  return concat(finding.id.substr(0, at), ": ", deed_of(finding.failure()),
                what.starts_with("a call") ? " " : " a call with ", what);
}

// The stack, the variant and the replay command were those of the symptom that came first.
void hand_lead_to(const Symptom& worst, Finding& finding) {
  Symptom& first = finding.symptoms.front();
  for (const std::string& frame : std::exchange(finding.stack, {})) {
    first.failure.log += concat(first.failure.log.empty() ? "" : "\n", frame);
  }
  std::string& replay = finding.recorded_replay;
  const std::string call = to_text(first.call);
  if (const size_t at = replay.find(call); at != std::string::npos) {
    replay.replace(at, call.size(), to_text(worst.call));
  }
  if (const size_t at = replay.rfind(" --variant ");
      at != std::string::npos && !finding.variant.empty()) {
    replay.erase(at, replay.find(" -", at + 1) - at);
  }
  finding.variant.clear();
}

}  // namespace

void complete_older_finding(Finding& finding) {
  for (Symptom& each : finding.symptoms) {
    each.failure.family = family_by_message(each.failure);
    each.severity = severity_of(each.failure.family, expect(each.call).is_valid());
  }
  const auto worst = std::ranges::min_element(finding.symptoms, {}, &Symptom::severity);
  if (worst != finding.symptoms.begin()) hand_lead_to(*worst, finding);
  for (auto next = finding.symptoms.begin(); next != finding.symptoms.end(); ++next) {
    const auto least =
        std::ranges::min_element(next, finding.symptoms.end(), {}, &Symptom::severity);
    std::rotate(next, least, least + 1);
  }
  // The symptom of a fixed finding is only a case that now passes.
  finding.title = finding.status == Status::Fixed ? finding.id : title_from_id(finding);
}

}  // namespace stridewise::suite
