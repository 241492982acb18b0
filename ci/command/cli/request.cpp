#include <fmt/format.h>

#include <filesystem>
#include <random>

#include "ci/command/cli/commands.h"
#include "ci/command/cli/executorch.h"
#include "ci/command/cli/installation.h"
#include "ci/command/executors/python_host.h"
#include "ci/command/executors/sanitizer_options.h"
#include "oracles/case/case_file.h"
#include "oracles/case/parse.h"
#include "oracles/case/text.h"
#include "oracles/spec/registry.h"

namespace stridewise::suite {
namespace {

// The file of a target that is built with the suite, or nothing.
std::optional<std::string> built_target(const std::string& name) {
  if (name.find('/') != std::string::npos) return std::nullopt;
  for (const char* ending : {".so", ""}) {
    std::filesystem::path file = home_folder() / "targets" / (name + ending);
    if (std::error_code error; std::filesystem::is_regular_file(file, error)) return file;
  }
  return std::nullopt;
}

// A runner may lead to another machine, so it gets the path as it was typed. Only a file in this
// folder gains a "./", without which a runner would search for it.
std::string path_for_runner(const std::string& target) {
  std::error_code error;
  const bool is_bare = target.find('/') == std::string::npos;
  if (is_bare && std::filesystem::is_regular_file(target, error)) return "./" + target;
  return built_target(target).value_or(target);
}

}  // namespace

std::vector<const Spec*> Request::specs() const {
  std::vector<const Spec*> result;
  result.reserve(operators.size());
  for (const std::string& name : operators) result.push_back(&registry->named(name));
  return result;
}

std::vector<const Spec*> Request::specs_or_all() const {
  return operators.empty() ? registry->all_named("*") : specs();
}

uint64_t Request::seed_or_random() const {
  return seed ? *seed : std::random_device()() % 1'000'000'000;
}

std::string Request::python_or_usual() const {
  const char* usual = std::getenv("STRIDEWISE_PYTHON");
  return !python.empty() ? python : usual != nullptr && *usual != '\0' ? usual : "python3";
}

HostOptions Request::host_options() const {
  check_sanitizer_options();
  HostOptions host{.registry = *registry,
                   .target_path = target,
                   .valid_only = valid_only,
                   .shapes = shapes,
                   .memory_limit_bytes = memory_mib << 20,
                   .max_case_bytes = max_case_mib << 20,
                   .seed = seed_or_random()};
  host.timeout_seconds =
      timeout_seconds.value_or(python_host ? python_host->timeout_seconds() : host.timeout_seconds);
  if (python_host) {
    host.start_server = std::bind_front(&PythonHost::start_server, python_host);
    host.declaration = &python_host->declaration();
    host.memory_limit_bytes += python_host->idle_bytes();
    return host;
  }
  const bool needs_adapter =
      target == "executorch" && (!executorch.empty() || !built_target(target));
  const std::string path = needs_adapter    ? executorch_target(*this)
                           : runner.empty() ? target_path(target)
                                            : path_for_runner(target);
  if (!runner.empty() && path.ends_with(".so")) {
    throw InputError(concat("--runner starts a program, and ", printable(path),
                            " is a shared library; link the target with ",
                            (home_folder() / "server/server.c").string()));
  }
  const std::string starter = !runner.empty() ? runner : is_program(path) ? "exec" : "";
  host.target_path = path;
  if (!starter.empty()) host.start_server = shell_starter(concat(starter, " ", shell_quoted(path)));
  return host;
}

// Each word of a case after the first has an '='.
std::vector<std::string> Request::joined_words() const {
  std::vector<std::string> lines;
  for (const std::string& word : words) {
    const bool continues = !lines.empty() && word.find('=') < word.find_first_of(" /");
    if (continues) lines.back() += ' ' + word;
    if (!continues) lines.push_back(word);
  }
  return lines;
}

void Request::for_each_case(const std::function<void(const Case&)>& visit) const {
  for (const std::string& line : joined_words()) {
    if (line == "-") {
      CaseFile file(*registry, "/dev/stdin", "<stdin>");
      while (const std::optional<Case> call = file.next()) visit(*call);
      continue;
    }
    if (line.ends_with(".pte")) throw InputError(concat(printable(line), ": ", kModelIsNoCase));
    if (line.ends_with(".cases")) {
      throw InputError(concat("expected a case; to read a file, use: - < ", shell_quoted(line)));
    }
    try {
      visit(parse_case(line, *registry));
    } catch (const SyntaxError& error) {
      throw InputError(fmt::format("<argument>:1:{}: {}", error.column, error.what()));
    }
  }
}

std::string target_path(const std::string& name_or_path) {
  namespace fs = std::filesystem;
  const fs::path folder = home_folder() / "targets";
  std::error_code error;
  if (const std::optional<std::string> own = built_target(name_or_path)) return *own;
  if (name_or_path.ends_with(".pte"))
    throw InputError("--target takes kernels; give a program to --model");
  if (fs::is_regular_file(name_or_path, error)) return fs::absolute(name_or_path);
  if (name_or_path == "native") {
    throw InputError(fmt::format("there is no {}.so in {}; in a checkout, ci/stridewise builds it",
                                 name_or_path, folder.string()));
  }
  if (name_or_path == "pytorch") {
    throw InputError(fmt::format("there is no pytorch in {}; in a checkout, ci/stridewise makes it",
                                 folder.string()));
  }
  throw InputError(fmt::format(
      "--target takes native, binding, executorch, pytorch, onnxruntime or the path of a shared "
      "library, a "
      "server or a Python file; '{}' is not a file{}",
      printable(name_or_path),
      did_you_mean(name_or_path, {"native", "binding", "executorch", "pytorch", "onnxruntime"})));
}

std::string shell_quoted(std::string_view word) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("_-./+").find(char(letter)) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return std::string(word);
  std::string text = "'";
  for (const char letter : word) text += letter == '\'' ? "'\\''" : std::string(1, letter);
  return text + "'";
}

}  // namespace stridewise::suite
