// Plots how far the elements of a computed result are from their bounds.
#pragma once

#include <span>
#include <string>

namespace stridewise::suite {

// `errors` are those of a Scene. Gives "" if there are none.
std::string error_plot_html(std::span<const double> errors);

}  // namespace stridewise::suite
