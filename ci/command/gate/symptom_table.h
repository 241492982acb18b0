// The symptoms of a run, and which of them each further failure is.
#pragma once

#include "ci/command/gate/counters.h"
#include "ci/command/gate/finding.h"
#include "ci/command/gate/stored_failures.h"
#include "oracles/shrink/identity.h"

namespace stridewise::suite {

// Where and when a failure was met.
struct Occurrence {
  std::string stage;
  std::string origin;
  double seconds = 0;
};

// Only the supervisor adds to it. A worker holds the copy that it was forked with, and counts
// through the shared counters.
class SymptomTable {
 public:
  struct Record {
    Symptom symptom;
    Identity identity;
    Occurrence occurrence;
    bool flaky = false;   // it did not recur in a fresh process
    bool pinned = false;  // it is a baseline's, and folds into no other
    bool folded = false;  // into a later one that covers all of it

    bool recurs_alone() const { return !flaky && symptom.sequence.empty(); }
  };

  // The record that a failure belongs to. Where that is only likely, `sort` is a hash of all that
  // might make a difference.
  struct Attribution {
    size_t number;
    std::optional<uint64_t> sort;
  };

  SymptomTable(const Declaration& declaration, Counters& counters);

  const std::vector<Record>& records() const { return records_; }
  const std::vector<std::string>& variant_names() const { return variant_names_; }

  // The numbers of an operator's records that recur alone and are not folded.
  const std::vector<size_t>& active(const Spec& spec) const { return active_.at(spec.number); }

  std::optional<size_t> covering(const Profile& profile, const Failure& failure) const;
  std::optional<Attribution> attribute(const Profile& profile, const Failure& failure) const;

  // The record that a shrunk failure is. Unlike attribute(), it is sure.
  std::optional<size_t> owner_of(const Profile& minimal, const Failure& failure) const;

  // Whether `other` is the same record's as `filed`, a failure of the same call in another variant.
  bool is_twin(size_t number, const Failure& filed, const Failure& other) const;

  // The record of a sequence that a failure belongs to, if it passes alone.
  std::optional<size_t> sequence_like(const FailingCase& seen) const;
  bool has_sequence(const Spec& spec) const;

  // Whether a failure should be confirmed and shrunk: if it has no record, and otherwise the 1st,
  // 2nd, 4th, ... time that one of its sort is only likely. Where the likely record is a
  // sequence's, that takes a bounded share of the run's time.
  bool is_due(const std::optional<Attribution>& attribution, Stage stage) const;

  // From now on, a failure that is likely a known symptom is taken for it.
  void drop_doubts() { *has_dropped_doubts_ = true; }
  bool has_dropped_doubts() const { return *has_dropped_doubts_; }

  bool has_hang(const Spec& spec) const;
  bool may_hang(const Profile& profile) const;

  // It took so long to see that a failure is indeed a sequence's.
  void charge_doubt(Seconds time);

  // Hits are of the stored case that this line holds at the time, or of no stored case.
  void set_stored_line(const StoredLine* line) { stored_line_ = line; }
  std::vector<StoredCase> stored(size_t number) const { return stored_.of(number); }

  void count_hit(size_t number) const;
  int64_t hits(size_t number) const { return counters_.hits[number]; }

  // For the supervisor. These give the record's number. A record stands for all of `extent`, even
  // if it was `seen` to fail in only a part of that, and the rest was not tried.
  size_t add(const FailingCase& minimal, Extent extent, Occurrence occurrence,
             const std::optional<Extent>& seen = std::nullopt);
  size_t add_sequence(Sequence sequence, Failure failure, Occurrence occurrence);
  size_t add_flaky(const FailingCase& seen, Occurrence occurrence);
  void pin(size_t number) { records_[number].pinned = true; }

  // Remembers that a failure proved to belong to a record which does not cover it: an invalid call
  // died of a valid call's bug, say, or the failure does not recur.
  void add_lookalike(size_t number, const FailingCase& seen);

 private:
  struct Lookalike {
    Identity identity;
    size_t number;
  };

  size_t append(Record record);
  void fold(size_t old, size_t number);
  bool covers_by_size(const Record& record, const Profile& profile, const Failure& failure) const;
  bool covers(const Identity& identity, const Profile& profile, const Failure& failure) const {
    return identity.covers(profile, failure, variant_names_[failure.variant]);
  }

  Counters& counters_;
  std::vector<std::string> variant_names_;
  std::vector<Record> records_;
  std::vector<std::vector<size_t>> active_;  // these two by the number of a spec
  std::vector<std::vector<Lookalike>> lookalikes_;
  StoredFailures stored_;
  const StoredLine* stored_line_ = nullptr;
  Shared<std::atomic<Clock::time_point>> next_doubt_;
  Shared<std::atomic<bool>> has_dropped_doubts_;
};

}  // namespace stridewise::suite
