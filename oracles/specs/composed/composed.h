// Operators that are composed of the suite's own: those of users, and the ready ones.
#pragma once

#include "oracles/spec/registry.h"

namespace stridewise::suite {

struct OperatorFile {
  std::string name;  // for messages
  std::string text;
};

// Adds the operators of the files, and then the ready ones whose names those leave free. `registry`
// must stay where it is. Throws InputError.
void add_composed_operators(Registry& registry, std::span<const OperatorFile> files);

// Whether a composed operator may call this one.
bool is_step(const Spec& spec);

// The definitions of the ready operators.
std::string_view ready_operators();

}  // namespace stridewise::suite
