#include "ci/command/cli/executorch.h"

#include <cstdio>

#include "ci/command/cli/installation.h"
#include "oracles/case/scanner.h"
#include "oracles/case/text.h"

namespace stridewise::suite {
namespace {

// The script says itself what went wrong.
std::string path_from_installation(std::string_view what, const Request& request) {
  const std::string command =
      concat("STRIDEWISE_PYTHON=", shell_quoted(request.python_or_usual()), " bash ",
             shell_quoted((bundled("executorch") / "installation").string()), " ", what, " ",
             shell_quoted(request.executorch), " </dev/null");
  std::FILE* output = popen(command.c_str(), "re");
  if (output == nullptr) throw std::system_error(errno, std::generic_category(), "popen");
  std::string path;
  for (int letter = 0; (letter = std::getc(output)) != EOF;) path += static_cast<char>(letter);
  if (pclose(output) != 0 || path.empty())
    throw std::runtime_error(concat("ExecuTorch's ", what, " is not to be had"));
  path.pop_back();
  return path;
}

}  // namespace

std::string executorch_target(const Request& request) {
  return path_from_installation("target", request);
}

Model model_named_by(const Request& request, uint64_t seed) {
  return read_model(request.model, ProgramSchema(path_from_installation("schema", request)),
                    *request.registry, seed);
}

}  // namespace stridewise::suite
