// Escapes text for HTML, and wraps it in the page's small parts.
#pragma once

#include <fmt/format.h>

#include "ci/command/report/legible.h"

namespace stridewise::suite {

// The result may stand between tags, or in an attribute in double quotes.
inline std::string html_text(std::string_view bytes) {
  std::string html;
  for (const char letter : legible(bytes, true)) {
    switch (letter) {
      case '&':
        html += "&amp;";
        break;
      case '<':
        html += "&lt;";
        break;
      case '>':
        html += "&gt;";
        break;
      case '"':
        html += "&quot;";
        break;
      default:
        html += letter;
    }
  }
  return html;
}

// A term and its description, or nothing if there is none.
inline std::string fact_html(std::string_view term, std::string_view html) {
  return html.empty() ? "" : fmt::format("<div><dt>{}</dt><dd>{}</dd></div>\n", term, html);
}

inline std::string code_html(std::string_view text) {
  return text.empty() ? "" : fmt::format("<code>{}</code>", html_text(text));
}

inline std::string block_html(std::string_view role, std::string_view text) {
  if (text.empty()) return "";
  return fmt::format(R"(<div class="block {}"><pre>{}</pre></div>)", role, html_text(text));
}

inline std::string fold_html(std::string_view summary, std::string_view html) {
  return html.empty() ? ""
                      : fmt::format("<details><summary>{}</summary>{}</details>\n", summary, html);
}

}  // namespace stridewise::suite
