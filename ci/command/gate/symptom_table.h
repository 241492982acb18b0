// The symptoms of a run, and which of them each further failure is.
#pragma once

#include "ci/command/gate/counters.h"
#include "ci/command/gate/finding.h"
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

  // The numbers of an operator's records that recur and are not folded.
  const std::vector<size_t>& active(const Spec& spec) const { return active_.at(spec.number); }

  std::optional<size_t> covering(const Profile& profile, const Failure& failure) const;
  std::optional<Attribution> attribute(const Profile& profile, const Failure& failure) const;

  // The record that a shrunk failure is. Unlike attribute(), it is sure.
  std::optional<size_t> owner_of(const Profile& minimal, const Failure& failure) const;

  // Whether a failure should be confirmed and shrunk: if it has no record, and otherwise the 1st,
  // 2nd, 4th, ... time that one of its sort is only likely.
  bool is_due(const std::optional<Attribution>& attribution, Stage stage) const;

  bool has_hang(const Spec& spec) const;
  bool may_hang(const Profile& profile) const;

  void count_hit(size_t number) const { ++counters_.hits[number]; }
  int64_t hits(size_t number) const { return counters_.hits[number]; }

  // For the supervisor. These two give the record's number.
  size_t add(const FailingCase& minimal, Extent extent, Occurrence occurrence);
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
  bool covers(const Identity& identity, const Profile& profile, const Failure& failure) const {
    return identity.covers(profile, failure, variant_names_[failure.variant]);
  }

  Counters& counters_;
  std::vector<std::string> variant_names_;
  std::vector<Record> records_;
  std::vector<std::vector<size_t>> active_;  // these two by the number of a spec
  std::vector<std::vector<Lookalike>> lookalikes_;
};

}  // namespace stridewise::suite
