#include "ci/command/cli/installation.h"

namespace stridewise::suite {

namespace fs = std::filesystem;

fs::path home_folder() { return fs::read_symlink("/proc/self/exe").parent_path(); }

// In a build folder these are links into the checkout, whose paths a report should give.
fs::path bundled(std::string_view name) {
  const fs::path path = home_folder() / name;
  if (fs::exists(path)) return fs::canonical(path);
  throw std::runtime_error(path.string() +
                           " is missing; link to the command, or move its whole folder with it");
}

fs::path python_package() {
  return fs::exists(home_folder() / "__init__.py") ? home_folder()
                                                   : home_folder() / "python/stridewise";
}

}  // namespace stridewise::suite
