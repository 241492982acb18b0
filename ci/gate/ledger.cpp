#include "ci/gate/ledger.h"

#include <bit>

#include "oracles/expect/shared_rules.h"

namespace stridewise::suite {
namespace {

// After each costly hit, so many suspect cases are passed over: four times more each time, up to
// about as many as could have run in the time that a restart takes.
constexpr int64_t kSkipGrowth = 4;
constexpr int64_t kLongestSkip = 2048;

}  // namespace

std::optional<size_t> Ledger::explaining(const Profile& profile, const Failure& failure) const {
  // One that already lists such a symptom comes first.
  std::optional<size_t> found;
  for (const size_t number : active(*profile.spec)) {
    if (!entries_[number].identity.explains(profile, failure)) continue;
    if (lists_symptom(number, failure)) return number;
    found = found.value_or(number);
  }
  return found;
}

std::optional<size_t> Ledger::with_id(std::string_view id) const {
  for (size_t number = 0; number < entries_.size(); ++number) {
    if (entries_[number].finding.id == id && !entries_[number].folded) return number;
  }
  return std::nullopt;
}

bool Ledger::lists_symptom(size_t number, const Failure& failure) const {
  return std::ranges::any_of(entries_[number].finding.symptoms, [&](const FailingCase& symptom) {
    return symptom.failure.family == failure.family;
  });
}

bool Ledger::has_traitless(const Profile& profile, const Failure& failure) const {
  return std::ranges::any_of(active(*profile.spec), [&](size_t number) {
    return entries_[number].identity.is_traitless() && lists_symptom(number, failure);
  });
}

bool Ledger::is_due(const Profile& profile, const Failure& failure) const {
  const uint64_t sort = mix(mix(profile.spec->number, static_cast<uint64_t>(failure.family)),
                            profile.rule.empty() ? profile.traits.bits() : hash_text(profile.rule));
  return std::has_single_bit(
      static_cast<uint64_t>(++tally_.unexplained[sort % std::size(tally_.unexplained)]));
}

bool Ledger::should_skip(const Case& call, const Profile& profile, const ClassSet& classes) const {
  std::optional<Fingerprint> own;
  for (const size_t number : active(*call.spec)) {
    const Entry& entry = entries_[number];
    if (!entry.common || tally_.skips_left[number] <= 0 || !entry.identity.covers(profile))
      continue;
    if (!own) own = fingerprint_of(call, classes, profile.rule.empty());
    if ((*own & *entry.common) == *entry.common) return --tally_.skips_left[number] >= 0;
  }
  return false;
}

bool Ledger::may_hang(const Profile& profile) const {
  return std::ranges::any_of(active(*profile.spec), [&](size_t number) {
    return lists_symptom(number, {Kind::Timeout}) && entries_[number].identity.covers(profile);
  });
}

void Ledger::count_costly_hit(size_t number, const Case& call) {
  Entry& entry = entries_[number];
  const Expectation expectation = expect(call);
  const Fingerprint own = fingerprint_of(call, classify(call, expectation), expectation.is_valid());
  const std::optional<Fingerprint> before =
      std::exchange(entry.common, entry.common.value_or(own) & own);
  if (entry.common != before) ++tally_.generation;
  entry.skip_length = std::clamp(entry.skip_length * kSkipGrowth, kSkipGrowth, kLongestSkip);
  tally_.skips_left[number] = entry.skip_length;
}

void Ledger::add_symptom(size_t number, FailingCase symptom) {
  if (!lists_symptom(number, symptom.failure)) {
    entries_[number].finding.symptoms.push_back({std::move(symptom)});
  }
}

size_t Ledger::add(Finding finding, bool pinned) {
  const size_t number = entries_.size();
  if (number == kMaxFindings) throw std::length_error("too many findings to keep apart");
  std::vector<size_t>& others = active_.at(finding.call().spec->number);
  const Identity identity(finding.symptoms.front());
  if (!finding.flaky) {
    std::erase_if(others, [&](size_t other) {
      Entry& entry = entries_[other];
      if (entry.pinned) return false;
      // A finding with several symptoms gives up those that are explained, and lives on in the
      // rest.
      std::vector<Symptom> rest = entry.finding.symptoms;
      std::erase_if(rest, [&](const FailingCase& symptom) {
        return identity.explains(Profile::of(symptom.call), symptom.failure);
      });
      entry.folded = rest.empty();
      if (!entry.folded) {
        // A baseline stores the first symptom, which must still give the id.
        if (Identity(rest.front()).title() == entry.finding.id)
          entry.finding.symptoms = std::move(rest);
        return false;
      }
      tally_.hits[number] += tally_.hits[other];
      finding.first_seen_seconds =
          std::min(finding.first_seen_seconds, entry.finding.first_seen_seconds);
      return true;
    });
    others.push_back(number);
  }
  entries_.push_back({std::move(finding), identity, pinned});
  return number;
}

const std::string& Ledger::pin(size_t number) {
  entries_[number].pinned = true;
  return entries_[number].finding.id;
}

std::vector<Finding> Ledger::findings() const {
  std::vector<Finding> result;
  for (size_t number = 0; number < entries_.size(); ++number) {
    if (entries_[number].folded) continue;
    result.push_back(entries_[number].finding);
    result.back().hits = tally_.hits[number];
  }
  return result;
}

}  // namespace stridewise::suite
