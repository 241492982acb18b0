#include "ci/command/gate/excuses.h"

#include "ci/command/gate/titles.h"

namespace stridewise::suite {
namespace {

// A flaky failure may come so many times more often than it did, and a few times besides, by
// chance.
constexpr int64_t kFlakyMargin = 3;

// How a failure compares with what an entry records.
enum class Match { Same, Milder, Level, Worse };

Match match(const Baseline::Entry& entry, const Failure& failure, bool valid) {
  const Severity severity = severity_of(failure.family, valid);
  const Severity most =
      entry.severity.value_or(entry.kind ? severity_of(*entry.kind, valid) : severity);
  if (severity < most) return Match::Worse;
  // A stray write is a side effect or a memory error by where it lands, and a runaway loop a
  // timeout or a crash by which limit comes first.
  const bool is_of_kind = !entry.kind || failure.kind == entry.kind ||
                          failure.family == entry.kind ||
                          (entry.kind == Kind::SideEffect && entry.says == kWriteSays &&
                           failure.family == Kind::MemoryError);
  if (is_of_kind && (entry.says.empty() || entry.says == failure.site.says)) return Match::Same;
  return severity > most ? Match::Milder : Match::Level;
}

// One missing check or one overflow shows in many ways, by what happens to lie in memory.
bool has_many_symptoms(const Profile& own) {
  return !own.is_valid() || own.traits.has(Trait::Extreme);
}

bool is_excused(const Baseline::Entry& entry, const Profile& own, const Failure& failure) {
  const Match found = match(entry, failure, own.is_valid());
  // An entry with no extent did not tell one symptom of its rule from another.
  return found == Match::Same ||
         (has_many_symptoms(own) &&
          (found == Match::Milder || (found == Match::Level && !entry.extent)));
}

// An entry with no extent stands for all that its id does, but for the other side of valid and
// invalid, and for worse symptoms.
bool stands_for(Baseline::Entry entry, const SymptomTable::Record* own,
                const SymptomTable::Record& other) {
  const Profile stored = own != nullptr ? own->identity.profile() : Profile::of(entry.call);
  const Profile& profile = other.identity.profile();
  if (!entry.kind && own != nullptr) {
    entry.kind = own->symptom.failure.kind;
    entry.severity = own->symptom.severity;
  }
  if (profile.is_valid() != stored.is_valid() || (!entry.kind && has_many_symptoms(stored)) ||
      !is_excused(entry, stored, other.symptom.failure)) {
    return false;
  }
  if (id_of(other) == entry.id.substr(0, entry.id.find(" #"))) return true;
  if (own == nullptr || profile.rule != stored.rule || stored.traits.has(Trait::Extreme))
    return false;
  if (!stored.is_valid()) return true;
  return stored.traits.none() ? profile.telling_traits().none()
                              : profile.traits.includes(stored.traits);
}

}  // namespace

bool is_flaky(const Baseline::Entry& entry) {
  return entry.one_in ||
         entry.id.starts_with(flaky_id(*entry.call.spec, entry.kind.value_or(Kind::Crash)));
}

bool records(const Baseline::Entry& entry, const Failure& failure) {
  const Profile own = Profile::of(entry.call);
  return entry.valid.value_or(own.is_valid()) == own.is_valid() && is_excused(entry, own, failure);
}

bool also_excuses(const Baseline::Entry& entry, const SymptomTable::Record* own,
                  const SymptomTable::Record& other, int64_t hits, int64_t cases) {
  // A flaky entry excuses its failure also on a run that finds a sequence for it.
  if (entry.call.spec != other.symptom.call.spec || entry.after ||
      is_flaky(entry) == other.recurs_alone()) {
    return false;
  }
  if (is_flaky(entry)) {
    // It counts as a valid call's if any valid call has met it.
    const bool was_valid = entry.valid.value_or(Profile::of(entry.call).is_valid());
    return (was_valid || !other.identity.profile().is_valid()) &&
           match(entry, other.symptom.failure, was_valid) == Match::Same &&
           (!entry.one_in || hits <= kFlakyMargin * (1 + cases / *entry.one_in));
  }
  if (!entry.extent) return stands_for(entry, own, other);
  return own != nullptr && has_many_symptoms(own->identity.profile()) &&
         other.symptom.severity > own->symptom.severity &&
         own->identity.covers(other.identity.profile()) &&
         own->symptom.extent.includes(other.symptom.extent);
}

}  // namespace stridewise::suite
