// Escapes text for HTML.
#pragma once

#include "ci/report/legible.h"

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

}  // namespace stridewise::suite
