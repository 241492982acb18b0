// Finds the earlier calls without which a failure does not recur, and shrinks them.
#pragma once

#include "ci/command/executors/case_runner.h"
#include "ci/command/gate/symptom_table.h"

namespace stridewise::suite {

struct FailingSequence {
  Sequence sequence;
  Failure failure;  // of its last call
};

// The steps that `replay` takes for these calls, with or without --variant.
Steps as_replayed(const std::vector<Case>& calls, std::optional<size_t> only_variant);

// `history` is that of the worker in which `seen` failed. Gives a sequence that fails alike each
// time that it is replayed, though its last call passes alone; or nothing, as for a failure that
// comes by chance. Shrinking stops after about `shrink_time`.
std::optional<FailingSequence> find_sequence(const FailingCase& seen, Steps history,
                                             std::optional<size_t> only_variant,
                                             Seconds shrink_time, CaseRunner& runner,
                                             const SymptomTable& symptoms);

}  // namespace stridewise::suite
