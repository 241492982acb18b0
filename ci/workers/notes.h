// The text in which workers hand failures or a declaration to their parent.
#pragma once

#include <string>

#include "oracles/judge/failure.h"
#include "oracles/target/declaration.h"

namespace stridewise::suite {

std::string to_note(const std::vector<Failure>& failures);
std::vector<Failure> failures_from_note(std::string_view note);

// This JSON is also the "scene" of a finding in report.json.
std::string to_note(const Scene& scene);
Scene scene_from_note(std::string_view note);

std::string to_note(const Declaration& declaration);
Declaration declaration_from_note(std::string_view note);

}  // namespace stridewise::suite
