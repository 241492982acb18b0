#include "ci/command/gate/symptom_table.h"

#include <bit>

namespace stridewise::suite {
namespace {

Symptom symptom_of(const FailingCase& failing, Extent extent) {
  return {failing, severity_of(failing.failure.family, Profile::of(failing.call).is_valid()),
          std::move(extent)};
}

uint64_t sort_of(size_t number, const Profile& profile, const Failure& failure) {
  const uint64_t size_class = std::bit_width(static_cast<uint64_t>(profile.volume)) / 3;
  return mix(mix(number, failure.variant), profile.is_valid()
                                               ? mix(profile.telling_traits().bits(), size_class)
                                               : hash_text(profile.rule));
}

}  // namespace

SymptomTable::SymptomTable(const Declaration& declaration, Counters& counters)
    : counters_(counters),
      active_(counters.operators.size()),
      lookalikes_(counters.operators.size()) {
  for (const auto& variant : declaration.variants) variant_names_.push_back(variant.name);
}

// One that is not vague comes first.
std::optional<size_t> SymptomTable::covering(const Profile& profile, const Failure& failure) const {
  std::optional<size_t> found;
  for (const size_t number : active(*profile.spec)) {
    if (!covers(records_[number].identity, profile, failure)) continue;
    if (!records_[number].identity.is_vague()) return number;
    found = number;
  }
  return found;
}

std::optional<SymptomTable::Attribution> SymptomTable::attribute(const Profile& profile,
                                                                 const Failure& failure) const {
  if (const auto number = covering(profile, failure)) {
    // Shrinking a failure that costs a restart takes too long to be done on a doubt.
    if (!records_[*number].identity.is_vague() || failure.costly) return Attribution{*number};
    return Attribution{*number, sort_of(*number, profile, failure)};
  }
  for (const auto& [identity, number] : lookalikes_.at(profile.spec->number)) {
    if (!covers(identity, profile, failure)) continue;
    // Behind a flaky failure may lie one that always recurs, in some dtype.
    const uint64_t dtype = records_[number].flaky ? profile.dtype.bits() : 0;
    return Attribution{number, mix(sort_of(number, profile, failure), dtype)};
  }
  return std::nullopt;
}

std::optional<size_t> SymptomTable::owner_of(const Profile& minimal, const Failure& failure) const {
  for (const size_t number : active(*minimal.spec)) {
    const Identity& identity = records_[number].identity;
    if (covers(identity, minimal, failure) && identity.resembles(minimal)) return number;
  }
  return std::nullopt;
}

bool SymptomTable::is_due(const std::optional<Attribution>& attribution, Stage stage) const {
  if (!attribution) return true;
  if (!attribution->sort) return false;
  Counter& occurrences = counters_.doubtful[*attribution->sort % std::size(counters_.doubtful)];
  return std::has_single_bit(static_cast<uint64_t>(++occurrences)) || stage == Stage::Replay;
}

bool SymptomTable::has_hang(const Spec& spec) const {
  return std::ranges::any_of(active(spec), [&](size_t number) {
    return records_[number].symptom.failure.family == Kind::Timeout;
  });
}

bool SymptomTable::may_hang(const Profile& profile) const {
  const auto hangs = [&](size_t number, const Identity& identity) {
    return records_[number].symptom.failure.family == Kind::Timeout && !records_[number].flaky &&
           identity.covers(profile);
  };
  return std::ranges::any_of(
             active(*profile.spec),
             [&](size_t number) { return hangs(number, records_[number].identity); }) ||
         std::ranges::any_of(lookalikes_.at(profile.spec->number), [&](const Lookalike& each) {
           return hangs(each.number, each.identity);
         });
}

size_t SymptomTable::append(Record record) {
  if (records_.size() == kMaxSymptoms)
    throw std::runtime_error("there are too many findings to keep apart");
  records_.push_back(std::move(record));
  return records_.size() - 1;
}

size_t SymptomTable::add(const FailingCase& minimal, Extent extent, Occurrence occurrence) {
  const size_t number =
      append({symptom_of(minimal, extent), Identity(minimal, extent), std::move(occurrence)});
  Record& added = records_.back();
  std::vector<size_t>& others = active_.at(minimal.call.spec->number);
  std::erase_if(others, [&](size_t other) {
    Record& old = records_[other];
    old.folded =
        !old.pinned && covers(added.identity, old.identity.profile(), old.symptom.failure) &&
        added.identity.resembles(old.identity.profile()) && extent.includes(old.symptom.extent);
    if (!old.folded) return false;
    counters_.hits[number] += counters_.hits[other];
    added.occurrence.seconds = std::min(added.occurrence.seconds, old.occurrence.seconds);
    for (Lookalike& each : lookalikes_.at(minimal.call.spec->number)) {
      if (each.number == other) each.number = number;
    }
    return true;
  });
  others.push_back(number);
  if (minimal.failure.costly) ++counters_.generation;
  return number;
}

// What does not recur does not depend on the call alone, so those alike are one whatever the call.
size_t SymptomTable::add_flaky(const FailingCase& seen, Occurrence occurrence) {
  Record record{symptom_of(seen, {}), Identity::of_all_like(seen), std::move(occurrence), true};
  const auto alike = std::ranges::find_if(records_, [&](const Record& each) {
    return each.flaky && each.symptom.call.spec == seen.call.spec &&
           each.symptom.failure.is_like(seen.failure);
  });
  if (alike == records_.end()) return append(std::move(record));
  if (record.identity.profile().is_valid() && !alike->identity.profile().is_valid()) {
    record.occurrence.seconds = alike->occurrence.seconds;
    *alike = std::move(record);
  }
  return alike - records_.begin();
}

void SymptomTable::add_lookalike(size_t number, const FailingCase& seen) {
  const Profile profile = Profile::of(seen.call);
  if (attribute(profile, seen.failure)) return;
  const Identity& owner = records_[number].identity;
  lookalikes_.at(profile.spec->number)
      .push_back({owner.stretched_to(profile, seen.failure, variant_names_[seen.failure.variant]),
                  number});
}

}  // namespace stridewise::suite
