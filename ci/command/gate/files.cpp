#include "ci/command/gate/files.h"

#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>
#include <set>

#include "ci/command/gate/progress.h"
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

// The path with its links followed, even to a file that is yet to be, in a folder that exists.
fs::path prepared(const fs::path& path) {
  constexpr int kMostLinks = 40;
  std::error_code error;
  fs::path real = fs::absolute(path);
  for (int links = 0; links < kMostLinks && fs::is_symlink(real, error); ++links) {
    real = real.parent_path() / fs::read_symlink(real);
  }
  real = fs::weakly_canonical(real, error);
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

void remove_file(const fs::path& path) {
  if (unlink(path.c_str()) != 0 && errno != ENOENT) fail_on(path);
}

void require_writable(const fs::path& folder) {
  if (access(folder.c_str(), W_OK | X_OK) != 0) fail_on(folder);
}

void try_each(const std::vector<std::function<void()>>& steps) {
  std::exception_ptr first;
  for (const auto& step : steps) {
    try {
      step();
    } catch (const std::exception& error) {
      if (first) tell("stridewise: {}\n", error.what());
      if (!first) first = std::current_exception();
    }
  }
  if (first) std::rethrow_exception(first);
}

// All jobs take their locks in one order, so no two wait for each other.
FolderLock::FolderLock(const std::vector<fs::path>& files) {
  std::set<fs::path> folders;
  for (const fs::path& file : files) folders.insert(prepared(file).parent_path());
  for (const fs::path& folder : folders) {
    const int descriptor = fileno(folders_.emplace_back(open_file(folder, "re", folder)).get());
    if (flock(descriptor, LOCK_EX | LOCK_NB) == 0) continue;
    if (errno == EWOULDBLOCK) tell("waiting for a job in {}\n", folder.string());
    if (flock(descriptor, LOCK_EX) != 0) fail_on(folder);
  }
}

// Under the lock the draft can have a fixed name, so the next write clears away what a kill left.
void FolderLock::write(const fs::path& path, std::string_view contents) const {
  const fs::path real = prepared(path);
  const fs::path draft = real.parent_path() / ".stridewise-draft";
  struct stat old{};
  const bool replaces = stat(real.c_str(), &old) == 0;
  if (replaces && !S_ISREG(old.st_mode)) {
    throw InputError(path.string() + ": is no file that can be rewritten");
  }
  std::remove(draft.c_str());
  const File file = open_file(draft, "wbx", path);
  if (replaces) {
    // Only root may give a file away, and a job in a container must not take it from its owner.
    std::ignore = fchown(fileno(file.get()), old.st_uid, old.st_gid);
    fchmod(fileno(file.get()), old.st_mode & ALLPERMS);
  }
  if (std::fwrite(contents.data(), 1, contents.size(), file.get()) != contents.size() ||
      std::fflush(file.get()) != 0 || fsync(fileno(file.get())) != 0 ||
      std::rename(draft.c_str(), real.c_str()) != 0) {
    const int error = errno;
    std::remove(draft.c_str());
    fail_on(path, error);
  }
  // The new name must outlast a power cut too. Some file systems cannot sync a folder.
  const File folder = open_file(real.parent_path(), "r", path);
  if (fsync(fileno(folder.get())) != 0 && errno != EINVAL) fail_on(path);
}

void write_file(const fs::path& path, std::string_view contents) {
  FolderLock({path}).write(path, contents);
}

void update_file(const fs::path& path,
                 const std::function<std::string(const std::string&)>& change) {
  const FolderLock lock({path});
  const std::string before = fs::exists(path) ? read_file(path) : "";
  const std::string after = change(before);
  if (after != before) lock.write(path, after);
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
