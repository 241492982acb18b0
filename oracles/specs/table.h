// The table of all specs.
#pragma once

#include <string>

#include "oracles/spec/spec.h"

namespace stridewise::suite {

const std::vector<Spec>& all_specs();

// Null if no operator has the name.
const Spec* find_spec(std::string_view name);

// Throws InputError if no operator has the name.
const Spec& spec_named(std::string_view name);

std::string unknown_operator_message(std::string_view name);

}  // namespace stridewise::suite
