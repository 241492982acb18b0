// Turns failures into findings: confirms, shrinks and groups them.
#pragma once

#include "ci/gate/ledger.h"
#include "ci/workers/prober.h"

namespace stridewise::suite {

// Where and when a failure was met.
struct Sighting {
  std::string stage;
  std::string origin;
  double seconds = 0;
};

// Failures that do not recur are one finding for each operator and kind.
std::string flaky_id(const Spec& spec, Kind kind);

class Triage {
 public:
  Triage(const HostOptions& options, Prober& prober, Ledger& ledger)
      : options_(options), prober_(prober), ledger_(ledger) {}

  // Runs a case as the first call of a new process, in one variant or else in all.
  std::optional<Failure> run_fresh(const Case& call, std::optional<size_t> variant);

  // Files a failure under the finding that it belongs to, new or old, and gives that one's number.
  size_t file(const FailingCase& seen, const Sighting& sighting);

  // Files a case that is already minimal and confirmed, as a finding that no other absorbs.
  size_t file_minimal(FailingCase minimal, const Sighting& sighting);

 private:
  std::optional<FailingCase> confirmed(const FailingCase& seen);
  FailingCase shrunk(const FailingCase& start, double timeout_seconds, bool keep_kind);
  double quick_limit(const Failure& failure) const;
  size_t file_symptom(size_t number, const FailingCase& seen, const Sighting& sighting);
  std::optional<size_t> file_hang(const FailingCase& seen, const Sighting& sighting);
  size_t file_confirmed(FailingCase minimal, const Sighting& sighting);
  size_t file_flaky(const FailingCase& seen, const Sighting& sighting);
  std::optional<size_t> owner_of(const FailingCase& minimal) const;

  const HostOptions& options_;
  Prober& prober_;
  Ledger& ledger_;
};

}  // namespace stridewise::suite
