// A case file as it was saved, comments and line ends included, so that an edit loses nothing.
#pragma once

#include "oracles/spec/registry.h"

namespace stridewise::suite {

struct DocumentLine {
  std::string text;
  std::string_view end;

  // The case in canonical form with its outs, so that two spellings of one call have one key.
  // Empty if the line has no case.
  std::string key;
  std::string canonical;  // the same, with outs only if they were typed

  // The case has a comment beside it or directly above it.
  bool has_comment = false;

  // It is the mark of a sequence, or one of the lines that belong to that mark.
  bool is_in_sequence = false;

  bool is_case() const { return !key.empty(); }

  // From the '#' on, or "".
  std::string_view comment() const;

  // The line in canonical form, with its comment.
  std::string formatted() const;
};

struct CaseDocument {
  const Registry* registry;
  std::string path;
  bool holds_regressions = false;
  std::vector<DocumentLine> lines;

  // `name` stands for the file in messages. Throws InputError, naming file, line and column.
  static CaseDocument read(const Registry& registry, const std::string& path,
                           const std::string& name = "");

  // Adds a line, which must have no line end in it. Throws SyntaxError.
  void append(std::string text);

  // A protected case is never minimized away.
  bool protects(const DocumentLine& line) const {
    return holds_regressions || line.has_comment || line.is_in_sequence;
  }

  std::string text() const;
};

// Whether the file is a findings.cases, or its name or a folder's above it starts with
// "regression".
bool is_regression_file(const std::string& path);

}  // namespace stridewise::suite
