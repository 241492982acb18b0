#include "ci/gate/excuses.h"

#include "ci/gate/titles.h"

namespace stridewise::suite {
namespace {

// A flaky failure may come so many times more often than it did, and a few times besides, by
// chance.
constexpr int64_t kFlakyMargin = 3;

std::optional<Severity> severity_in(const Baseline::Entry& entry, const Profile& own) {
  if (entry.severity || !entry.kind) return entry.severity;
  return severity_of(*entry.kind, own.is_valid());
}

// A stray write is a side effect or a memory error by where it lands, and a runaway loop a timeout
// or a crash by which limit comes first.
bool is_of_kind(const Failure& failure, const Baseline::Entry& entry) {
  const bool was_stray_write = entry.kind == Kind::SideEffect && entry.says.empty();
  return failure.kind == entry.kind || failure.family == entry.kind ||
         (was_stray_write && failure.family == Kind::MemoryError);
}

// One missing check or one overflow shows in many ways, by what happens to lie in memory.
bool has_many_symptoms(const Profile& own) {
  return !own.is_valid() || own.traits.has(Trait::Extreme);
}

// An entry with no extent stands for all that its id does, but for the other side of valid and
// invalid, and for worse symptoms.
bool stands_for(const Baseline::Entry& entry, const Ledger::Record* own,
                const Ledger::Record& other) {
  const Profile stored = own != nullptr ? own->identity.profile() : Profile::of(entry.call);
  const Profile& profile = other.identity.profile();
  const Failure& failure = other.symptom.failure;
  if (profile.is_valid() != stored.is_valid()) return false;
  const bool has_id = id_of(other) == entry.id.substr(0, entry.id.find(" #"));
  if (!entry.kind && own == nullptr) return has_id && !has_many_symptoms(stored);
  const bool is_alike = entry.kind ? failure.kind == entry.kind || failure.family == entry.kind
                                   : failure.family == own->symptom.failure.family;
  const Severity most = entry.kind ? *severity_in(entry, stored) : own->symptom.severity;
  if (!is_alike && (!has_many_symptoms(stored) || other.symptom.severity < most)) return false;
  if (has_id) return true;
  if (stored.traits.has(Trait::Extreme)) return profile.traits.has(Trait::Extreme);
  if (profile.rule != stored.rule) return false;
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
  if (entry.valid.value_or(own.is_valid()) != own.is_valid()) return false;
  const std::optional<Severity> most = severity_in(entry, own);
  const Severity severity = severity_of(failure.family, own.is_valid());
  if (!entry.kind) return severity >= most.value_or(severity);
  if (!entry.severity && failure.kind == entry.kind) return true;
  if (severity < *most) return false;
  if (is_of_kind(failure, entry)) return entry.says.empty() || entry.says == failure.site.says;
  return has_many_symptoms(own) && (severity > *most || !entry.extent);
}

bool also_excuses(const Baseline::Entry& entry, const Ledger::Record* own,
                  const Ledger::Record& other, int64_t hits, int64_t cases) {
  const Failure& failure = other.symptom.failure;
  if (entry.call.spec != other.symptom.call.spec || is_flaky(entry) != other.flaky) return false;
  if (other.flaky) {
    const bool was_valid = entry.valid.value_or(Profile::of(entry.call).is_valid());
    return failure.kind == entry.kind.value_or(Kind::Crash) &&
           (was_valid || !other.identity.profile().is_valid()) &&
           (entry.says.empty() || entry.says == failure.site.says) &&
           (!entry.one_in || hits <= kFlakyMargin * (1 + cases / *entry.one_in));
  }
  if (!entry.extent) return stands_for(entry, own, other);
  return own != nullptr && has_many_symptoms(own->identity.profile()) &&
         other.symptom.severity > own->symptom.severity &&
         own->identity.covers(other.identity.profile()) &&
         own->symptom.extent.includes(other.symptom.extent);
}

}  // namespace stridewise::suite
