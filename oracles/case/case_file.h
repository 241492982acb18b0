// Finds case files and reads them a line at a time, in constant memory.
#pragma once

#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "oracles/case/parse.h"

namespace stridewise::suite {

inline constexpr std::string_view kModelIsNoCase =
    "this is an ExecuTorch program, not cases; give it to `gate` or `generate` with --model";

// Each path that is a file, and the .cases files at any depth of each folder, in name order.
// Throws InputError for a path that is not there.
std::vector<std::string> find_case_files(const std::vector<std::string>& paths);

class CaseFile {
 public:
  // Enough to go on from the same line in another process.
  struct Position {
    int64_t offset_bytes = 0;
    int64_t line = 0;
  };

  // `name` stands for the file in messages. Throws InputError.
  CaseFile(const Operators& operators, const std::string& path, const std::string& name = "");

  // The next case, or nothing at the end. Throws InputError, naming file, line and column.
  std::optional<Case> next();

  // For readers that keep comments and line ends too. next() is read_line() and parse() in turn.
  bool read_line();
  std::optional<Case> parse() const;
  const std::string& line() const { return line_; }
  std::string_view line_end() const { return line_end_; }

  Position position() const { return position_; }
  void seek(Position position);

  // "file:line" of the case last read.
  std::string where() const;

 private:
  const Operators& operators_;
  std::string name_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  Position position_;
  std::string line_;
  std::string_view line_end_;
};

// All the cases under `paths`.
std::vector<Case> read_cases(const std::vector<std::string>& paths, const Operators& operators);

}  // namespace stridewise::suite
