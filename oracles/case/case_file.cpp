#include "oracles/case/case_file.h"

#include <cerrno>
#include <cstring>
#include <filesystem>

#include "oracles/case/parse.h"
#include "oracles/case/text.h"

namespace stridewise::suite {

std::vector<std::string> find_case_files(const std::vector<std::string>& paths) {
  namespace fs = std::filesystem;
  std::vector<std::string> files;
  for (const std::string& path : paths) {
    try {
      if (!fs::exists(path)) throw InputError(concat(path, ": no such file or folder"));
      if (!fs::is_directory(path)) {
        files.push_back(path);
        continue;
      }
      const auto first = std::ssize(files);
      for (const auto& entry : fs::recursive_directory_iterator(
               path, fs::directory_options::follow_directory_symlink)) {
        // macOS leaves a "._name" file of metadata beside each file that it copies.
        if (entry.path().filename().string().starts_with("._") || entry.is_directory()) continue;
        if (strcasecmp(entry.path().extension().c_str(), ".cases") == 0) {
          files.push_back(entry.path().string());
        }
      }
      std::sort(files.begin() + first, files.end());
    } catch (const fs::filesystem_error& error) {
      throw InputError(concat(path, ": ", error.code().message()));
    }
  }
  return files;
}

CaseFile::CaseFile(const Operators& operators, const std::string& path, const std::string& name)
    : operators_(operators),
      name_(name.empty() ? path : name),
      file_(std::fopen(path.c_str(), "rb"), std::fclose) {
  if (!file_) throw InputError(concat(name_, ": ", std::strerror(errno)));
  if (name_.ends_with(".pte")) throw InputError(concat(name_, ": ", kModelIsNoCase));
}

// A line ends at LF, CRLF or a lone CR. Reading stops one byte past the limit on its length.
bool CaseFile::read_line() {
  line_.clear();
  line_end_ = {};
  while (line_end_.empty() && line_.size() <= kMaxLineBytes) {
    const int byte = getc_unlocked(file_.get());
    if (byte == EOF) break;
    if (byte == '\n') {
      line_end_ = "\n";
    } else if (byte == '\r') {
      const int following = getc_unlocked(file_.get());
      line_end_ = following == '\n' ? "\r\n" : "\r";
      if (following != '\n') std::ungetc(following, file_.get());
    } else {
      line_ += static_cast<char>(byte);
    }
  }
  if (std::ferror(file_.get()) != 0) throw InputError(concat(name_, ": ", std::strerror(errno)));
  position_.offset_bytes += std::ssize(line_) + std::ssize(line_end_);
  ++position_.line;
  return !line_.empty() || !line_end_.empty();
}

std::optional<Case> CaseFile::parse() const {
  // A program starts with the offset of its root, and then its identifier.
  if (position_.line == 1 && line_.size() > 8 && line_[3] == '\0' && line_.substr(4, 2) == "ET")
    throw InputError(concat(name_, ": ", kModelIsNoCase));
  if (const size_t nul = line_.find('\0'); nul != std::string::npos) {
    throw InputError(concat(where(), ":", nul + 1,
                            ": expected UTF-8 text, found a NUL byte; is the file UTF-16?"));
  }
  try {
    return parse_line(line_, operators_);
  } catch (const SyntaxError& error) {
    throw InputError(concat(where(), ":", error.column, ": ", error.what()));
  }
}

std::optional<Case> CaseFile::next() {
  while (read_line()) {
    if (std::optional<Case> call = parse()) return call;
  }
  return std::nullopt;
}

void CaseFile::seek(Position position) {
  if (fseeko(file_.get(), position.offset_bytes, SEEK_SET) != 0) {
    throw InputError(concat(name_, ": ", std::strerror(errno)));
  }
  position_ = position;
}

std::string CaseFile::where() const { return concat(name_, ":", position_.line); }

std::vector<Case> read_cases(const std::vector<std::string>& paths, const Operators& operators) {
  std::vector<Case> cases;
  for (const std::string& path : find_case_files(paths)) {
    CaseFile file(operators, path);
    while (std::optional<Case> call = file.next()) cases.push_back(std::move(*call));
  }
  return cases;
}

}  // namespace stridewise::suite
