// The words by which a symptom is known: its id, its title and its cause.
#pragma once

#include "ci/command/gate/symptom_table.h"

namespace stridewise::suite {

// Such as "permute_copy: wrong values when a tensor is channels-last". It is coarse, so that it
// stays the same from seed to seed, and other symptoms may share it.
std::string id_of(const SymptomTable::Record& record);
std::string flaky_id(const Spec& spec, Kind kind);

// Says what happens, and when. The dtypes and variants are named where they are not all.
std::string title_of(const SymptomTable::Record& record, const Declaration& declaration);

// Where the target died, or "".
std::string cause_of(const Failure& failure);

}  // namespace stridewise::suite
