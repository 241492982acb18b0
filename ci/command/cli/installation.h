// What came with this copy of the command: its version, and the files that lie beside it.
#pragma once

#include <filesystem>

namespace stridewise::suite {

// That the command was built from: 12 digits, with "-dirty" if tracked files differed from it, or
// "unknown" outside a git checkout. The build writes its definition.
extern const char* const kCommit;

// The folder of the executable itself, with links followed.
std::filesystem::path home_folder();

// "corpus", "include" or "templates". Throws std::runtime_error if it is not there.
std::filesystem::path bundled(std::string_view name);

// The folder of the Python package. In a wheel that is the home folder itself.
std::filesystem::path python_package();

}  // namespace stridewise::suite
