#include "ci/gate/files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <cstring>
#include <memory>

#include "oracles/case/scanner.h"

namespace stridewise::suite {
namespace {

namespace fs = std::filesystem;

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

[[noreturn]] void fail_on(const fs::path& path, int error = errno) {
  throw InputError(fmt::format("{}: {}", path.string(), std::strerror(error)));
}

File open_file(const fs::path& path, const char* mode, const fs::path& name) {
  File file(std::fopen(path.c_str(), mode), std::fclose);
  if (!file) fail_on(name);
  return file;
}

// The path with its links followed, in a folder that exists.
fs::path prepared(const fs::path& path) {
  std::error_code error;
  fs::path real = fs::weakly_canonical(fs::absolute(path), error);
  if (!error) fs::create_directories(real.parent_path(), error);
  if (error) fail_on(path, error.value());
  return real;
}

}  // namespace

std::string read_file(const fs::path& path) {
  const File file = open_file(path, "rb", path);
  std::string contents;
  char chunk[4096];
  while (const size_t count = std::fread(chunk, 1, sizeof chunk, file.get())) {
    contents.append(chunk, count);
  }
  if (std::ferror(file.get()) != 0) fail_on(path);
  return contents;
}

void make_folder(const std::filesystem::path& path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  if (error) throw InputError(path.string() + ": " + error.message());
}

void write_file(const fs::path& path, std::string_view contents) {
  const fs::path real = prepared(path);
  const fs::path draft = fmt::format("{}.{}.tmp", real.string(), getpid());
  const File file = open_file(draft, "wb", path);
  std::error_code absent;
  const fs::file_status old = fs::status(real, absent);
  if (!absent) fs::permissions(draft, old.permissions(), absent);
  if (std::fwrite(contents.data(), 1, contents.size(), file.get()) != contents.size() ||
      std::fflush(file.get()) != 0 || fsync(fileno(file.get())) != 0 ||
      std::rename(draft.c_str(), real.c_str()) != 0) {
    const int error = errno;
    std::remove(draft.c_str());
    fail_on(path, error);
  }
}

void update_file(const fs::path& path,
                 const std::function<std::string(const std::string&)>& change) {
  const File folder = open_file(prepared(path).parent_path(), "r", path);
  if (flock(fileno(folder.get()), LOCK_EX) != 0) fail_on(path);
  const std::string before = fs::exists(path) ? read_file(path) : "";
  const std::string after = change(before);
  if (after != before) write_file(path, after);
}

ScratchFolder::ScratchFolder() {
  std::string name = (fs::temp_directory_path() / "stridewise-XXXXXX").string();
  if (mkdtemp(name.data()) == nullptr) fail_on(name);
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace stridewise::suite
