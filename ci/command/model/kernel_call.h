// Makes a case of one of a method's kernel calls.
#pragma once

#include "ci/command/model/program.h"
#include "oracles/spec/spec.h"

namespace stridewise::suite {

struct KernelCall {
  Case call;       // with its outs; only its constants and side inputs have contents
  Ints out_slots;  // of its outs
};

// `now` holds the method's values as they are at the call, and `planned` as the file has them.
// Gives nothing if the instruction's arguments do not fit the schema.
std::optional<KernelCall> kernel_call(const Spec& spec, const Instruction& instruction,
                                      std::span<const ProgramValue> now,
                                      std::span<const ProgramValue> planned);

// The entries of a list of integers; nothing if it is no such list.
std::optional<Ints> ints_in(const ProgramValue& list, std::span<const ProgramValue> values);

}  // namespace stridewise::suite
