// Reads whole files, and writes them so that a kill or a full disk loses nothing.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

namespace stridewise::suite {

// These throw InputError, naming the path and the cause.
std::string read_file(const std::filesystem::path& path);
void make_folder(const std::filesystem::path& path);

// Makes the folder if need be. Readers see the old contents or the new, never a part.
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
