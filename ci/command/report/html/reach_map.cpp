#include "ci/command/report/html/reach_map.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "ci/command/report/html/markup.h"
#include "ci/command/report/wording.h"

namespace stridewise::suite {
namespace {

enum class Square { Judged, Refused, Mixed, Failed, Unjudged, Unreached };

struct SquareKey {
  std::string_view style;
  std::string_view meaning;
};

constexpr SquareKey kSquareKeys[] = {{"judged", "accepted and right"},
                                     {"refused", "only ever refused, as is allowed"},
                                     {"mixed", "some failed: more red, more often"},
                                     {"failed", "failed, and never accepted and right"},
                                     {"unjudged", "no answer: died, held back or unsupported"},
                                     {"unreached", "never reached"}};

Square square_of(const Reach& reach) {
  if (reach.failed > 0) return reach.accepted > 0 ? Square::Mixed : Square::Failed;
  if (reach.accepted > 0) return Square::Judged;
  if (reach.refused > 0) return Square::Refused;
  return reach.cases > 0 ? Square::Unjudged : Square::Unreached;
}

// Classes that are named after an operator's own arguments share a column.
std::string_view column_of(std::string_view input_class) {
  if (input_class.starts_with("negative-")) return "negative argument";
  if (input_class.starts_with("no-")) return "empty list";
  return input_class.starts_with("long-") ? "long list" : input_class;
}

// Every operator lists its classes in one order, so a new one goes after its predecessor.
std::vector<std::string_view> map_columns(const std::vector<OperatorResult>& operators) {
  std::vector<std::string_view> columns;
  for (const OperatorResult& op : operators) {
    auto next = columns.begin();
    for (const Reach& reach : op.classes) {
      auto place = std::ranges::find(columns, column_of(reach.name));
      if (place == columns.end()) place = columns.insert(next, column_of(reach.name));
      next = place + 1;
    }
  }
  return columns;
}

std::string square_html(std::string_view op, const Reach& reach) {
  std::vector<std::string> parts;
  const int64_t unanswered = reach.cases - reach.accepted - reach.refused - reach.failed;
  for (const auto& [count, what] : {std::pair{reach.accepted, "accepted and right"},
                                    {reach.refused, "refused"},
                                    {reach.failed, "failed"},
                                    {unanswered, "with no answer"}}) {
    if (count > 0) parts.push_back(with_commas(count) + ' ' + what);
  }
  if (parts.empty()) parts.emplace_back("never reached");
  const Square square = square_of(reach);
  const std::string share =
      square != Square::Mixed ? ""
                              : fmt::format(R"( style="--share:{:.2f}")",
                                            static_cast<double>(reach.failed) /
                                                static_cast<double>(reach.failed + reach.accepted));
  return fmt::format(R"(<i{} class="{}" title="{}, {}: {}"></i>)", share,
                     kSquareKeys[static_cast<size_t>(square)].style, op, html_text(reach.name),
                     fmt::join(parts, ", "));
}

}  // namespace

std::string reach_map_html(const std::vector<OperatorResult>& operators) {
  const std::vector<std::string_view> columns = map_columns(operators);
  std::string table = "<thead><tr><td></td>";
  for (const std::string_view column : columns) {
    table += fmt::format(R"(<th scope="col"><span>{}</span></th>)", html_text(column));
  }
  table += "</tr></thead><tbody>\n";
  std::array<int64_t, std::size(kSquareKeys)> squares{};
  for (const OperatorResult& op : operators) {
    table += fmt::format(R"(<tr><th scope="row">{}</th>)", op.spec->schema.name);
    for (const std::string_view column : columns) {
      table += "<td><span>";
      for (const Reach& reach : op.classes) {
        if (column_of(reach.name) != column) continue;
        table += square_html(op.spec->schema.name, reach);
        ++squares[static_cast<size_t>(square_of(reach))];
      }
      table += "</span></td>";
    }
    table += "</tr>\n";
  }
  std::string keys;
  for (size_t square = 0; square < squares.size(); ++square) {
    keys += fmt::format(R"(<span class="key"><i class="{}"></i> {} <b>{}</b></span> )",
                        kSquareKeys[square].style, kSquareKeys[square].meaning,
                        with_commas(squares[square]));
  }
  return fmt::format(
      R"(<figure class="map"><figcaption>{}</figcaption>)"
      R"(<div class="scrolls" tabindex="0"><table>{}</tbody></table></div><output></output></figure>)",
      keys, table);
}

}  // namespace stridewise::suite
