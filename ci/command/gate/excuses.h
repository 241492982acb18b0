// What one entry of a baseline excuses.
#pragma once

#include "ci/command/gate/baseline.h"
#include "ci/command/gate/symptom_table.h"

namespace stridewise::suite {

bool is_flaky(const Baseline::Entry& entry);

// Whether this failure of the entry's own case is the one that it records, or a milder form of it.
bool records(const Baseline::Entry& entry, const Failure& failure);

// Whether a symptom other than that of the entry's own case is excused too. `own` is that one, if
// it still fails. A flaky symptom came `hits` times in `cases` of its operator.
bool also_excuses(const Baseline::Entry& entry, const SymptomTable::Record* own,
                  const SymptomTable::Record& other, int64_t hits, int64_t cases);

}  // namespace stridewise::suite
