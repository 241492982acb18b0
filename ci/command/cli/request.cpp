#include <fmt/format.h>

#include <filesystem>
#include <random>

#include "ci/command/cli/commands.h"
#include "ci/command/cli/installation.h"
#include "ci/command/executors/sanitizer_options.h"
#include "oracles/case/case_file.h"
#include "oracles/case/parse.h"
#include "oracles/case/text.h"
#include "oracles/spec/registry.h"

namespace stridewise::suite {

std::vector<const Spec*> Request::specs() const {
  std::vector<const Spec*> result;
  result.reserve(operators.size());
  for (const std::string& name : operators) result.push_back(&registry->named(name));
  return result;
}

uint64_t Request::seed_or_random() const {
  return seed ? *seed : std::random_device()() % 1'000'000'000;
}

HostOptions Request::host_options() const {
  check_sanitizer_options();
  return {.registry = *registry,
          .target_path = target_path(target),
          .valid_only = valid_only,
          .timeout_seconds = timeout_seconds,
          .memory_limit_bytes = memory_mib << 20,
          .max_case_bytes = max_case_mib << 20,
          .seed = seed_or_random()};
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
  const bool is_name = name_or_path.find('/') == std::string::npos;
  std::error_code error;
  if (const fs::path own = folder / (name_or_path + ".so"); is_name && fs::exists(own, error)) {
    return own;
  }
  if (fs::is_regular_file(name_or_path, error)) return fs::absolute(name_or_path);
  if (name_or_path == "native" || name_or_path == "executorch") {
    throw InputError(fmt::format("there is no {}.so in {}; in a checkout, ci/stridewise builds it",
                                 name_or_path, folder.string()));
  }
  throw InputError(fmt::format(
      "--target takes native, executorch or the path of a shared library; '{}' is not a file{}",
      printable(name_or_path), did_you_mean(name_or_path, {"native", "executorch"})));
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
