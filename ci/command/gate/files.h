// Reads whole files, and writes them so that a kill or a full disk loses nothing.
#pragma once

#include <cstdio>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace stridewise::suite {

// These throw InputError, naming the path and the cause.
std::string read_file(const std::filesystem::path& path);
void make_folder(const std::filesystem::path& path);
void remove_file(const std::filesystem::path& path);
void require_writable(const std::filesystem::path& folder);

// Takes every step even if some throw, so that one result that cannot be written does not take the
// others with it. Then it throws the first error, and tells of the rest.
void try_each(const std::vector<std::function<void()>>& steps);

// While it lives, no other job of the suite writes in the folders of these files. It makes the
// folders if need be. The system ends the lock with the process, so a kill leaves none behind.
class FolderLock {
 public:
  explicit FolderLock(const std::vector<std::filesystem::path>& files);

  // `path` must be one of the files. Readers see the old contents or the new, never a part. A link
  // is followed, and the permissions stay. What is no regular file is never replaced.
  void write(const std::filesystem::path& path, std::string_view contents) const;

 private:
  std::vector<std::unique_ptr<std::FILE, int (*)(std::FILE*)>> folders_;
};

// One write under a lock of its own.
void write_file(const std::filesystem::path& path, std::string_view contents);

// Replaces the contents, which are "" for a new file, while other updates in the folder wait.
void update_file(const std::filesystem::path& path,
                 const std::function<std::string(const std::string&)>& change);

// A folder that is removed, with all in it, at the end of the scope.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace stridewise::suite
