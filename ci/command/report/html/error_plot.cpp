#include "ci/command/report/html/error_plot.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "oracles/target/failure.h"

namespace stridewise::suite {
namespace {

constexpr double kPlotWidth = 640;
constexpr double kPlotHeight = 180;
constexpr double kLabelWidth = 96;
constexpr double kPlotMargin = 10;
constexpr double kBandHeight = 20;  // on each side of the middle

// The bound is drawn to scale, and what lies outside it by powers of ten.
class ErrorScale {
 public:
  explicit ErrorScale(double largest) : decades_(std::max(std::ceil(std::log10(largest)), 1.0)) {}

  double end() const { return std::pow(10, decades_); }

  double y_of(double error) const {
    const double size = std::fabs(error);
    const double room = kPlotHeight / 2 - kPlotMargin - kBandHeight;
    const double distance =
        size <= 1 ? size * kBandHeight : kBandHeight + room * std::log10(size) / decades_;
    return kPlotHeight / 2 - std::copysign(distance, error);
  }

 private:
  double decades_;
};

std::string level(double y, std::string_view label) {
  return fmt::format(
      R"(<line x1="{0}" x2="{1}" y1="{2:.1f}" y2="{2:.1f}"/><text x="{3}" y="{4:.1f}">{5}</text>)",
      kLabelWidth, kPlotWidth, y, kLabelWidth - 6, y + 4, label);
}

}  // namespace

std::string error_plot_html(std::span<const double> errors) {
  if (errors.empty()) return "";
  errors = errors.first(std::min<size_t>(errors.size(), Scene::kMostErrors));
  const auto size_of = [](double error) { return std::min(std::fabs(error), Scene::kFarthest); };
  const ErrorScale scale(std::max(size_of(std::ranges::max(errors, {}, size_of)), 1.0));
  const std::string end =
      scale.end() >= Scene::kFarthest ? "off the scale" : fmt::format("{:.0f}&#215;", scale.end());
  std::string svg = fmt::format(R"(<rect x="{}" y="{}" width="{}" height="{}"/>)", kLabelWidth,
                                scale.y_of(1), kPlotWidth - kLabelWidth, 2 * kBandHeight);
  svg += level(scale.y_of(scale.end()), end) + level(scale.y_of(0), "the bound") +
         level(scale.y_of(-scale.end()), end);
  const double step = (kPlotWidth - kLabelWidth) / static_cast<double>(errors.size());
  int outside = 0;
  for (double x = kLabelWidth + step / 2; const double error : errors) {
    const bool is_wrong = size_of(error) > 1;
    outside += is_wrong ? 1 : 0;
    svg +=
        fmt::format(R"(<circle{} cx="{:.1f}" cy="{:.1f}" r="{}"/>)",
                    is_wrong ? R"( class="wrong")" : "", std::exchange(x, x + step),
                    scale.y_of(std::copysign(size_of(error), error)), errors.size() > 40 ? 2 : 4);
  }
  const std::string caption = fmt::format(
      "The error of each element, in multiples of what its bound allows: {} of the {} shown {} "
      "outside.",
      outside, errors.size(), outside == 1 ? "is" : "are");
  return fmt::format(
      R"(<figure class="errors"><svg viewBox="0 0 {} {}" role="img" aria-label="{}">{}</svg><figcaption>{}</figcaption></figure>)",
      kPlotWidth, kPlotHeight, caption, svg, caption);
}

}  // namespace stridewise::suite
