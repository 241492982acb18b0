// Holds a run against its baseline: which symptoms are new, which known, and which fixed.
#pragma once

#include "ci/command/gate/result.h"
#include "ci/command/gate/stage_worker.h"
#include "ci/command/gate/triage.h"

namespace stridewise::suite {

class KnownFindings {
 public:
  KnownFindings(const Baseline& baseline, const Run& run);

  // Runs the case of each entry before any stage. One that still fails as the entry says becomes a
  // symptom in the symptoms, with the entry's extent and the place at which it fails today.
  void try_each(CaseRunner& runner, Triage& triage);

  // Whether a symptom of that severity or worse is new.
  bool leaves_any_unexcused(Severity severity) const;

  // Fills in the findings, the notices, what was held back and the edits to the baseline.
  void write_findings(GateResult& result) const;

 private:
  struct Trial {
    enum Result { NotRun, StillFails, FailsOtherwise, IsRestricted, Passes };

    const Baseline::Entry* entry;
    Result result = NotRun;
    std::optional<size_t> number;     // of its symptom in the symptoms
    std::vector<FailingCase> others;  // how its case fails, if not as it records
    std::vector<std::string> absent;  // its variants that the target lacks here
  };

  std::vector<size_t> variants_to_try(Trial& trial) const;
  void try_one(Trial& trial, CaseRunner& runner, Triage& triage) const;
  void try_sequence(Trial& trial, CaseRunner& runner) const;
  void take_in(Trial& trial, const FailingCase& failing, Triage& triage) const;
  const Trial* trial_excusing(size_t number) const;
  bool is_fixed(const Trial& trial) const;
  Finding finding_of(size_t number) const;
  Baseline::Excuse excuse_for(size_t number) const;
  void write_edits(BaselineEdits& edits) const;
  void write_notices(const std::vector<const Trial*>& excusing,
                     std::vector<std::string>& notices) const;

  const Run& run_;
  std::vector<Trial> trials_;
};

}  // namespace stridewise::suite
