#include "ci/command/cli/operators.h"

#include <set>

#include "ci/command/cli/installation.h"
#include "ci/command/executors/python_host.h"
#include "ci/command/gate/files.h"
#include "oracles/case/text.h"
#include "oracles/specs/composed/composed.h"

namespace stridewise::suite {
namespace {

namespace fs = std::filesystem;

std::shared_ptr<PythonHost> python_loading(const std::string& file, const Request& request) {
  if (std::error_code error; !fs::is_regular_file(file, error))
    throw InputError(concat(printable(file), ": no such file"));
  return std::make_shared<PythonHost>(request.python_or_usual(), python_package() / "_boot.py",
                                      file);
}

// A script that does not use the package is a server.
bool holds_python_kernels(const Request& request) {
  const std::string& file = request.target;
  return file.ends_with(".py") && request.runner.empty() &&
         (!is_program(file) || read_file(file).find("import stridewise") != std::string::npos ||
          read_file(file).find("from stridewise import") != std::string::npos);
}

std::shared_ptr<PythonHost> python_target(const Request& request) {
  if (request.python_socket >= 0)
    return std::make_shared<PythonHost>(request.python_socket, request.target);
  if (request.target == "onnxruntime")
    return python_loading(bundled("onnxruntime") / "kernels.py", request);
  return holds_python_kernels(request) ? python_loading(request.target, request) : nullptr;
}

std::set<std::string> operator_files_at(const std::string& path) {
  if (std::error_code error; !fs::is_directory(path, error)) return {path};
  std::set<std::string> files;
  for (const auto& entry : fs::recursive_directory_iterator(path)) {
    if (entry.path().extension() == ".ops" && !entry.path().filename().string().starts_with("._"))
      files.insert(entry.path());
  }
  if (files.empty()) throw InputError(concat(printable(path), ": it holds no .ops file"));
  return files;
}

}  // namespace

void load_operators(Request& request, Registry& registry) {
  std::vector<OperatorFile> files;
  for (const std::string& path : request.operator_paths) {
    for (const std::string& file : operator_files_at(path)) {
      files.push_back({printable(file), file.ends_with(".py")
                                            ? python_loading(file, request)->operators()
                                            : read_file(file)});
    }
  }
  request.python_host = python_target(request);
  if (request.python_host && !request.python_host->operators().empty())
    files.push_back(
        {"the trace of " + printable(request.target), request.python_host->operators()});
  add_composed_operators(registry, files);
  if (request.python_host) request.python_host->bind(registry, fs::path(request.target).filename());
}

}  // namespace stridewise::suite
