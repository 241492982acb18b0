#include "ci/report/wording.h"

#include <fmt/format.h>

#include <charconv>

#include "ci/gate/wording.h"

namespace stridewise::suite {

std::string with_commas(int64_t number) { return fmt::format("{}", fmt::group_digits(number)); }

std::vector<const Finding*> findings_that_are(Status status, const GateResult& result) {
  std::vector<const Finding*> chosen;
  for (const Finding& finding : result.findings) {
    if (finding.status == status) chosen.push_back(&finding);
  }
  return chosen;
}

std::string_view verdict_title(GateVerdict verdict) {
  if (verdict == GateVerdict::Inconclusive) return "Inconclusive";
  return verdict == GateVerdict::Pass ? "Passed" : "Failed";
}

std::string verdict_reason(const GateResult& result) {
  const auto count = [&](Status status) { return std::ssize(findings_that_are(status, result)); };
  const int64_t judged = result.total().judged();
  const std::string cases = concat(with_commas(judged), " ", noun_for(judged, "case"));
  std::string text =
      result.verdict() == GateVerdict::Inconclusive
          ? fmt::format("The run judged {}, and proves too little to count as a pass.", cases)
      : count(Status::New) == 0
          ? fmt::format("No new finding in {}.", cases)
          : fmt::format("{} in {}.", count_of(count(Status::New), "new finding"), cases);
  if (const int64_t known = count(Status::Known); known > 0) {
    text += fmt::format(" {} still there.",
                        count_of(known, "known finding") + (known == 1 ? " is" : " are"));
  }
  if (const int64_t fixed = count(Status::Fixed); fixed > 0) {
    text += fmt::format(" {} fixed.", count_of(fixed, "finding") + (fixed == 1 ? " is" : " are"));
  }
  if (!result.shard.is_whole()) {
    text += fmt::format(" This is {} alone; merging gives the verdict of the run.",
                        result.shard.name());
  }
  if (result.merged)
    text += fmt::format(" Merged from {}.", count_of(std::ssize(*result.merged), "shard"));
  return text;
}

std::string_view kind_meaning(Kind kind) {
  constexpr std::array<std::string_view, kKindNames.size()> kMeanings{
      "The kernel accepted the call, and its result holds the wrong elements.",
      "The kernel accepted the call, and its result has the wrong sizes or strides.",
      "The kernel accepted a call that it must refuse.",
      "The kernel refused a valid call that no restriction covers.",
      "The kernel changed an input, wrote outside its result, or broke a promise that it declares.",
      "A sanitizer or a guard page caught a stray access to memory.",
      "UndefinedBehaviorSanitizer stopped the call.",
      "The call ended in an abort, a signal, an exit or an exception.",
      "The call gave no answer in time."};
  return kMeanings[static_cast<size_t>(kind)];
}

std::string finding_details(const Finding& finding, const ReplayCommand& replay_command) {
  // The console gives a title line, and then the details only of a new finding.
  Finding as_new = finding;
  as_new.status = Status::New;
  as_new.id.clear();
  std::string text = finding_text(as_new, replay_command);
  text.erase(0, text.find('\n') + 1);
  return text.erase(text.find_last_not_of('\n') + 1);
}

SourcePlace source_place(std::string_view text) {
  const size_t colon = text.rfind(':');
  if (colon == text.npos) return {std::string(text)};
  int32_t line = 0;
  const char* end = text.data() + text.size();
  const bool has_line = std::from_chars(text.data() + colon + 1, end, line).ptr == end && line > 0;
  return has_line ? SourcePlace{std::string(text.substr(0, colon)), line}
                  : SourcePlace{std::string(text)};
}

}  // namespace stridewise::suite
