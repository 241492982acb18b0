#include "ci/command/report/html/picture.h"

#include <fmt/format.h>

#include "ci/command/report/html/markup.h"
#include "ci/command/report/wording.h"
#include "oracles/case/index.h"
#include "oracles/case/text.h"

namespace stridewise::suite {
namespace {

constexpr int64_t kMostColumns = 80;
constexpr int64_t kWrappedColumns = 32;
constexpr int64_t kMostNumberedColumns = 10;
constexpr int64_t kMostNumberedCells = 128;

// The last two dimensions with more than one element are drawn as a plane.
struct Plane {
  explicit Plane(const Ints& sizes) {
    for (const int64_t size : sizes) {
      if (size > 1) rows = std::exchange(columns, size);
    }
    const bool is_column = rows == 1 && sizes.size() > 1 && sizes[sizes.size() - 2] == columns;
    if (is_column && columns <= kMostNumberedColumns) std::swap(rows, columns);
  }

  int64_t columns = 1;
  int64_t rows = 1;
};

// Hues run once round the wheel in the order of the sources that are shown, so that order is a
// rainbow and a scramble is not.
class Palette {
 public:
  void add(const Scramble::Stretch& stretch) {
    for (const Scramble::Cell& cell : stretch.cells) {
      if (cell.source >= 0) sources_.push_back(cell.source);
    }
    std::ranges::sort(sources_);
    sources_.erase(std::ranges::unique(sources_).begin(), sources_.end());
  }

  int64_t hue(int64_t source) const {
    const int64_t place = std::ranges::lower_bound(sources_, source) - sources_.begin();
    return 35 + 320 * place / std::ssize(sources_);
  }

 private:
  std::vector<int64_t> sources_;
};

struct SpecialCell {
  int64_t source;
  std::string_view style;
  std::string_view sign;
  std::string_view meaning;
};

constexpr SpecialCell kSpecialCells[] = {
    {Scramble::kFill, "fill", "f", "the fill value"},
    {Scramble::kUnwritten, "unwritten", "–", "never written"},
    {Scramble::kStranger, "stranger", "?", "matches no input element, or several"}};

std::string cell_html(const Scramble::Cell& cell, std::string_view name, const Palette& palette) {
  const std::string title = html_text(concat(name, " ", cell.note));
  const auto* special = std::ranges::find(kSpecialCells, cell.source, &SpecialCell::source);
  if (special != std::end(kSpecialCells)) {
    return fmt::format(R"(<i class="{}{}" title="{}">{}</i>)", special->style,
                       cell.wrong ? " wrong" : "", title, special->sign);
  }
  return fmt::format(R"(<i{0} style="--hue:{1}" data-source="{2}" title="{3}">{2}</i>)",
                     cell.wrong ? R"( class="wrong")" : "", palette.hue(cell.source), cell.source,
                     title);
}

std::string panel_html(std::string_view role, const Scramble::Stretch& stretch,
                       const Palette& palette) {
  const Plane plane(stretch.sizes);
  const int64_t columns = plane.columns > kMostColumns ? kWrappedColumns : plane.columns;
  const int64_t count = std::ssize(stretch.cells);
  const bool is_one_plane = count == plane.rows * plane.columns && count == product(stretch.sizes);
  const bool is_dense =
      columns > kMostNumberedColumns || count > kMostNumberedCells ||
      std::ranges::any_of(stretch.cells, [](auto& cell) { return cell.source > 999; });
  std::string html = fmt::format(
      R"(<div class="panel{}" data-role="{}" style="--columns:{}"><h4>{} <code>{}</code></h4><div class="planes">)",
      is_dense ? " dense" : "", role, columns, role, concat(stretch.tensor, " ", stretch.sizes));
  for (int64_t i = 0; i < count; ++i) {
    const int64_t position = stretch.first + i;
    const Ints at = Index::at_position(position, stretch.sizes).to_ints();
    if (i == 0 || position % (plane.rows * plane.columns) == 0) {
      html += concat(i == 0 ? "" : "</div></div>", R"(<div class="plane">)",
                     is_one_plane ? "" : concat("<small>from ", at, "</small>"),
                     R"(<div class="cells">)");
    }
    html += cell_html(stretch.cells[i], concat(stretch.tensor, at), palette);
  }
  return html + "</div></div></div></div>\n";
}

std::string picture_caption(const Scramble& scramble) {
  const Scramble::Stretch& actual = scramble.actual;
  std::string html = "Colours and numbers name input elements. ";
  const auto wrong = std::ranges::count(actual.cells, true, &Scramble::Cell::wrong);
  html += fmt::format(R"(<span class="key"><i class="wrong"></i> wrong ({} of {})</span>)",
                      with_commas(wrong), with_commas(std::ssize(actual.cells)));
  for (const SpecialCell& special : kSpecialCells) {
    const auto shows = [&](const Scramble::Stretch& stretch) {
      return std::ranges::count(stretch.cells, special.source, &Scramble::Cell::source) > 0;
    };
    if (!shows(actual) && !shows(scramble.expected)) continue;
    html += fmt::format(R"( <span class="key"><i class="{}">{}</i> {}</span>)", special.style,
                        special.sign, special.meaning);
  }
  if (const int64_t all = wrapped(product(actual.sizes)); all > std::ssize(actual.cells)) {
    html += fmt::format(" This is a part of the result's {} elements.", with_commas(all));
  }
  if (Plane(actual.sizes).columns > kMostColumns) {
    html += fmt::format(" Rows are wrapped at {} elements.", kWrappedColumns);
  }
  return html;
}

}  // namespace

std::string picture_html(const Scramble& scramble) {
  Palette palette;
  for (const Scramble::Stretch& input : scramble.inputs) palette.add(input);
  palette.add(scramble.expected);
  palette.add(scramble.actual);

  std::string inputs;
  for (const Scramble::Stretch& input : scramble.inputs)
    inputs += panel_html("Input", input, palette);
  return fmt::format(
      R"(<figure class="picture"><div class="panels">{}<div class="pair">{}{}</div></div>)"
      R"(<figcaption>{}</figcaption><output></output></figure>)",
      inputs, panel_html("Expected", scramble.expected, palette),
      panel_html("Actual", scramble.actual, palette), picture_caption(scramble));
}

}  // namespace stridewise::suite
