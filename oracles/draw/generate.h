// Whole cases from a source of choices: the one generator behind enumeration, laws and fuzzing.
#pragma once

#include "oracles/draw/draw.h"

namespace stridewise::suite {

// Every case made here has its outs, and tensors of at most kMaxDrawnBytes unless its draw is
// settled at a limit.

// Valid by construction, but for the few whose result passes a limit or whose dtypes do not mix.
Case draw_valid(const Spec& spec, Choices& choices, const DrawOptions& options = {});

// The same, but `aim` is given each Draw before the spec is, and `edit` each case. It draws again,
// a few times, while `edit` returns false.
Case draw_steered(const Spec& spec, Choices& choices, const DrawOptions& options,
                  const std::function<void(Draw&)>& aim,
                  const std::function<bool(Draw&, Case&)>& edit);

// A valid call with one thing changed, most often so that it breaks `rule`.
Case draw_breaking(const Spec& spec, std::string_view rule, Choices& choices,
                   const DrawOptions& options = {});

// About two thirds valid; the rest spread over the operator's rules.
Case draw_case(const Spec& spec, Choices& choices, const DrawOptions& options = {});

// Whether a case is small enough for a draw, and within the limits of the text form.
bool is_drawable(const Case& call, int64_t most_bytes = kMaxDrawnBytes);

}  // namespace stridewise::suite
