// The verb flags: the compiler's options for building a target.
#include <fmt/format.h>

#include "ci/command/cli/commands.h"
#include "ci/command/cli/installation.h"
#include "ci/command/gate/progress.h"

namespace stridewise::suite {
namespace {

// templates/project/stridewise/target.cmake gives the same. The suite accepts any result of a float
// that an integer cannot hold, so that is no error; g++ checks it only if asked.
constexpr std::string_view kClangInstrumentation =
    " -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize=float-cast-overflow"
    " -fno-sanitize-coverage=trace-cmp";

// With -shared, -static-libasan links no runtime at all, so the target finds the command's.
constexpr std::string_view kGccInstrumentation = " -fsanitize=address,undefined -static-libasan";

}  // namespace

int flags_command(const Request& request) {
  const std::string include = "-I" + bundled("include").string();
  const bool needs_quotes = include.find_first_of(" \t\n'\"\\*?[") != std::string::npos;
  fmt::print("{} -shared -fPIC -g -O1 -fno-omit-frame-pointer{}\n",
             needs_quotes ? shell_quoted(include) : include,
             request.no_sanitizers ? ""
             : request.for_gcc     ? kGccInstrumentation
                                   : kClangInstrumentation);
  if (needs_quotes) {
    tell(
        "the include path is quoted, and $(...) does not read quotes: save these flags in a file, "
        "and give the compiler @FILE\n");
  }
  return 0;
}

}  // namespace stridewise::suite
