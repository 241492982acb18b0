// Whole cases from a source of choices: the one generator behind enumeration, laws and fuzzing.
#pragma once

#include "oracles/draw/draw.h"

namespace stridewise::suite {

// Every case made here has its outs, and tensors of at most kMaxDrawnBytes.

// Valid by construction, but for the few whose result passes a limit or whose dtypes do not mix.
Case draw_valid(const Spec& spec, Choices& choices, const DrawOptions& options = {});

// A valid call with one thing changed, most often so that it breaks `rule`.
Case draw_breaking(const Spec& spec, std::string_view rule, Choices& choices,
                   const DrawOptions& options = {});

// About two thirds valid; the rest spread over the operator's rules.
Case draw_case(const Spec& spec, Choices& choices, const DrawOptions& options = {});

// The survey is a fixed run of draws, the same on every machine and for every seed, that reaches
// each rule and each class of input. Its first case is the plainest.
constexpr int64_t kSurveyCases = 2000;
Case survey_case(const Spec& spec, int64_t position, DrawOptions options = {});

// The next case within `scope`, or nothing once all were given.
std::optional<Case> enumerate_next(const Spec& spec, Spec::Scope scope, Odometer& odometer);

// Whether a case is small enough for a draw, and within the limits of the text form.
bool is_drawable(const Case& call);

}  // namespace stridewise::suite
