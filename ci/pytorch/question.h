// Writes a call and its spec's answer as the line of JSON that question.py reads.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "ci/pytorch/contents.h"

namespace stridewise::suite {

// Nothing for a call that breaks a rule about tensors, limits or outs, which PyTorch does not
// share. The call must have its outs.
std::optional<std::string> question_json(const Case& call);

// The inverse of how a question writes bytes.
Bytes from_hex(std::string_view hex);

}  // namespace stridewise::suite
