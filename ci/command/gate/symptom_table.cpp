#include "ci/command/gate/symptom_table.h"

#include <bit>

namespace stridewise::suite {
namespace {

// A minimal case of so many elements is too costly to tell apart from other failures by shrinking
// them. It stands for those of at least a part of its size, whatever their traits.
constexpr int64_t kLargeVolume = int64_t{1} << 18;
constexpr int64_t kLargeParts = 4;

// Doubts about sequences take one part in so many of the time, averaged over this long.
constexpr int kDoubtParts = 10;
constexpr std::chrono::seconds kDoubtWindow{20};

bool has_elements(const Profile& profile, int64_t least) {
  return profile.is_valid() && profile.volume >= least && !profile.traits.has(Trait::Empty);
}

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

bool SymptomTable::covers_by_size(const Record& record, const Profile& profile,
                                  const Failure& failure) const {
  const Profile& own = record.identity.profile();
  const Extent& extent = record.identity.extent();
  return has_elements(own, kLargeVolume) && record.symptom.call.bytes() >= kLargeVolume &&
         has_elements(profile, own.volume / kLargeParts) &&
         failure.is_like(record.symptom.failure) &&
         extent.has_variant(variant_names_[failure.variant]) &&
         extent.dtypes.meets(profile.dtype | profile.other_dtypes);
}

// One that is not vague comes first.
std::optional<size_t> SymptomTable::covering(const Profile& profile, const Failure& failure) const {
  std::optional<size_t> found;
  for (const size_t number : active(*profile.spec)) {
    if (covers_by_size(records_[number], profile, failure)) return number;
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
    const Record& record = records_[*number];
    if (!record.identity.is_vague() || failure.costly || covers_by_size(record, profile, failure))
      return Attribution{*number};
    return Attribution{*number, sort_of(*number, profile, failure)};
  }
  for (const auto& [identity, number] : lookalikes_.at(profile.spec->number)) {
    if (!covers(identity, profile, failure)) continue;
    // Behind one that does not recur alone may lie one that does, in some dtype.
    const uint64_t dtype = records_[number].recurs_alone() ? 0 : profile.dtype.bits();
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

bool SymptomTable::is_twin(size_t number, const Failure& filed, const Failure& other) const {
  const Record& record = records_[number];
  return record.recurs_alone() && !record.folded && other.is_like(filed) &&
         other.message == filed.message &&
         record.symptom.extent.has_variant(variant_names_[other.variant]);
}

// Stale state fails in many ways and places, so a sequence stands for all that are no worse. A
// valid call's stands for invalid calls too, but not the other way round.
std::optional<size_t> SymptomTable::sequence_like(const FailingCase& seen) const {
  const bool is_valid = Profile::of(seen.call).is_valid();
  const auto found = std::ranges::find_if(records_, [&](const Record& each) {
    return !each.symptom.sequence.empty() && each.symptom.call.spec == seen.call.spec &&
           each.symptom.severity <= severity_of(seen.failure.family, is_valid) &&
           (each.identity.profile().is_valid() || !is_valid);
  });
  return found == records_.end() ? std::nullopt : std::optional<size_t>(found - records_.begin());
}

bool SymptomTable::has_sequence(const Spec& spec) const {
  return std::ranges::any_of(lookalikes_.at(spec.number), [&](const Lookalike& each) {
    return !records_[each.number].symptom.sequence.empty();
  });
}

void SymptomTable::charge_doubt(Seconds time) {
  *next_doubt_ = std::max(next_doubt_->load(), Clock::now() - kDoubtWindow) +
                 std::chrono::duration_cast<Clock::duration>(kDoubtParts * time);
}

void SymptomTable::count_hit(size_t number) const {
  ++counters_.hits[number];
  if (stored_line_ != nullptr) stored_.add(number, *stored_line_);
}

bool SymptomTable::is_due(const std::optional<Attribution>& attribution, Stage stage) const {
  if (!attribution) return true;
  if (!attribution->sort || (has_dropped_doubts() && stage != Stage::Replay)) return false;
  if (stage != Stage::Replay && !records_[attribution->number].symptom.sequence.empty() &&
      Clock::now() < next_doubt_->load()) {
    return false;
  }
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
    return records_[number].symptom.failure.family == Kind::Timeout &&
           records_[number].recurs_alone() && identity.covers(profile);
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

void SymptomTable::fold(size_t old, size_t number) {
  records_[old].folded = true;
  counters_.hits[number] += counters_.hits[old];
  stored_.move(old, number);
  double& seconds = records_[number].occurrence.seconds;
  seconds = std::min(seconds, records_[old].occurrence.seconds);
  for (Lookalike& each : lookalikes_.at(records_[old].symptom.call.spec->number)) {
    if (each.number == old) each.number = number;
  }
}

size_t SymptomTable::add(const FailingCase& minimal, Extent extent, Occurrence occurrence,
                         const std::optional<Extent>& seen) {
  const size_t number = append({symptom_of(minimal, seen.value_or(extent)),
                                Identity(minimal, extent), std::move(occurrence)});
  Record& added = records_.back();
  added.symptom.is_partial = seen.has_value();
  std::vector<size_t>& others = active_.at(minimal.call.spec->number);
  std::erase_if(others, [&](size_t other) {
    const Record& old = records_[other];
    const Profile& profile = old.identity.profile();
    const bool is_covered = covers_by_size(added, profile, old.symptom.failure) ||
                            (covers(added.identity, profile, old.symptom.failure) &&
                             (old.symptom.is_partial || added.identity.resembles(profile)));
    if (!old.pinned && is_covered && extent.includes(old.symptom.extent)) fold(other, number);
    return old.folded;
  });
  others.push_back(number);
  if (minimal.failure.costly) ++counters_.generation;
  return number;
}

// Like a flaky record it stands for all that fail alike, and it takes the place of such a record.
size_t SymptomTable::add_sequence(Sequence sequence, Failure failure, Occurrence occurrence) {
  const FailingCase last{sequence.calls.back(), std::move(failure)};
  const size_t number =
      append({symptom_of(last, {}), Identity::of_all_like(last), std::move(occurrence)});
  records_[number].symptom.sequence = std::move(sequence);
  for (size_t old = 0; old < number; ++old) {
    const Record& record = records_[old];
    if (record.flaky && !record.folded && sequence_like(record.symptom) == number)
      fold(old, number);
  }
  lookalikes_.at(last.call.spec->number).push_back({records_[number].identity, number});
  return number;
}

// What does not recur does not depend on the call alone, so those alike are one whatever the call.
size_t SymptomTable::add_flaky(const FailingCase& seen, Occurrence occurrence) {
  Record record{symptom_of(seen, {}), Identity::of_all_like(seen), std::move(occurrence), true};
  const auto alike = std::ranges::find_if(records_, [&](const Record& each) {
    return each.flaky && !each.folded && each.symptom.call.spec == seen.call.spec &&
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
