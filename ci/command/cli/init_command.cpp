// The verb init: a small project from which to start judging one's own kernels.
#include <fmt/format.h>

#include "ci/command/cli/commands.h"
#include "ci/command/cli/installation.h"
#include "ci/command/gate/files.h"
#include "oracles/case/scanner.h"

namespace stridewise::suite {

int init_command(const Request& request) {
  namespace fs = std::filesystem;
  const fs::path folder = request.words.front();

  // The project gets its own copy of the headers, and so builds with no checkout at hand.
  std::vector<std::pair<fs::path, fs::path>> copies;
  const auto sources = request.for_python
                           ? std::vector{bundled("templates") / "python"}
                           : std::vector{bundled("templates") / "project", bundled("include")};
  for (const fs::path& source : sources) {
    for (const auto& entry : fs::recursive_directory_iterator(source)) {
      if (entry.is_directory() || entry.path().extension() == ".pyc") continue;
      copies.emplace_back(entry.path(), folder / entry.path().lexically_relative(source));
    }
  }
  for (const auto& [from, to] : copies) {
    if (fs::exists(to)) throw InputError(to.string() + " is there already; nothing was written");
  }
  for (const auto& [from, to] : copies) {
    write_file(to, read_file(from));
    constexpr fs::perms kRunnable =
        fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec;
    fs::permissions(to, fs::status(from).permissions() & kRunnable, fs::perm_options::add);
  }

  if (request.for_python) {
    fmt::print(
        "Wrote sample kernels and their tests to {}. To judge them:\n\n  pytest {}\n  {} gate "
        "--target {} --budget 5s\n",
        folder.string(), shell_quoted(folder.string()), shell_quoted(request.command),
        shell_quoted((folder / "kernels.py").string()));
    return 0;
  }
  const std::string build = shell_quoted((folder / "build").string());
  fmt::print(
      "Wrote a sample kernel and its adapter to {}. To build and judge them:\n\n"
      "  cmake -S {} -B {} -DCMAKE_CXX_COMPILER=clang++-19\n"
      "  cmake --build {}\n"
      "  {} gate --target {} --no-corpus --budget 5s\n\n"
      "Its GitHub workflows need a .deb named in stridewise/package.txt: see docs/ci.md.\n",
      folder.string(), shell_quoted(folder.string()), build, build, shell_quoted(request.command),
      shell_quoted((folder / "build/my_kernels.so").string()));
  return 0;
}

}  // namespace stridewise::suite
