// The findings of a run, and what they say of each further case and failure.
#pragma once

#include "ci/gate/finding.h"
#include "ci/gate/fingerprint.h"
#include "ci/gate/tally.h"
#include "oracles/shrink/identity.h"

namespace stridewise::suite {

// Only the supervisor adds to it. A worker holds the copy that it was forked with, and counts
// through the shared tally.
class Ledger {
 public:
  explicit Ledger(Tally& tally) : tally_(tally) {}

  // The number of the finding that a failure belongs to, if that is clear without shrinking.
  std::optional<size_t> explaining(const Profile& profile, const Failure& failure) const;
  std::optional<size_t> with_id(std::string_view id) const;

  // Whether the finding has a symptom of this family yet.
  bool lists_symptom(size_t number, const Failure& failure) const;

  // Whether a finding with no traits might be the cause, so that shrinking would find nothing new.
  bool has_traitless(const Profile& profile, const Failure& failure) const;

  // True for the 1st, 2nd, 4th, ... time that a failure of this sort goes unexplained.
  bool is_due(const Profile& profile, const Failure& failure) const;

  // Whether to pass over a case that would likely cost a restart for a bug that is known.
  bool should_skip(const Case& call, const Profile& profile, const ClassSet& classes) const;
  bool may_hang(const Profile& profile) const;

  void count_hit(size_t number) const { ++tally_.hits[number]; }

  // For the supervisor.
  void count_costly_hit(size_t number, const Case& call);
  void add_symptom(size_t number, FailingCase symptom);

  // Adds a finding with a new id. Earlier ones that it explains fold into it, unless `pinned`.
  size_t add(Finding finding, bool pinned);

  // Keeps a finding from folding into another, and gives its id.
  const std::string& pin(size_t number);

  std::vector<Finding> findings() const;

 private:
  struct Entry {
    Finding finding;
    Identity identity;
    bool pinned = false;
    bool folded = false;
    std::optional<Fingerprint> common;  // the features of every case that cost a restart
    int64_t skip_length = 0;
  };

  // The numbers of an operator's findings that can explain a failure.
  const std::vector<size_t>& active(const Spec& spec) const { return active_.at(spec.number); }

  Tally& tally_;
  std::vector<Entry> entries_;
  std::array<std::vector<size_t>, kMaxOperators> active_;
};

}  // namespace stridewise::suite
