// The text in which workers hand failures or a declaration to their parent.
#pragma once

#include <string>

#include "oracles/target/declaration.h"
#include "oracles/target/failure.h"

namespace stridewise::suite {

std::string to_message(const std::vector<Failure>& failures);
std::vector<Failure> failures_from_message(std::string_view note);

// This JSON is also the "scene" of a finding in report.json.
std::string to_message(const Scene& scene);
Scene scene_from_message(std::string_view note);

std::string to_message(const Declaration& declaration);
Declaration declaration_from_message(std::string_view note);

}  // namespace stridewise::suite
