#include "ci/command/executors/symbolizer.h"

#include <fmt/format.h>
#include <unistd.h>

#include <filesystem>
#include <nlohmann/json.hpp>
#include <ranges>

#include "ci/command/executors/sections.h"
#include "oracles/case/text.h"

namespace stridewise::suite {
namespace {

constexpr size_t kMostFrames = 12;

// Enough to get past the frames of the standard library's headers, in a build that inlines none.
constexpr size_t kFramesSearched = 6;

std::string file_name(const std::string& path) {
  return printable(std::filesystem::path(path).filename().string());
}

std::string address_text(const Frame& frame) {
  return fmt::format("{}+{:#x}", file_name(frame.module), frame.offset);
}

bool is_system_header(const std::string& path) {
  const std::string plain = std::filesystem::path(path).lexically_normal();
  return plain.starts_with("/usr/include/") || plain.starts_with("/usr/lib/") ||
         plain.find("/include/c++/") != std::string::npos;
}

}  // namespace

void Symbolizer::look_up(const std::vector<Frame>& frames) {
  for (const Frame& frame : frames) {
    if (is_missing_) lines_.try_emplace(frame);
    if (lines_.contains(frame)) continue;
    helper_.start([&] {
      const std::string address = fmt::format("{:#x}", frame.offset);
      for (const char* name : {"llvm-symbolizer-19", "llvm-symbolizer"}) {
        execlp(name, name, "--output-style=JSON", "--functions=short", "--no-debuginfod", "--obj",
               frame.module.c_str(), address.c_str(), nullptr);
      }
      return "";
    });
    pool_.await(helper_);
    is_missing_ = helper_.ending() && helper_.ending()->cause == Ending::Left;
    std::vector<Line>& lines = lines_[frame];
    const auto answer = nlohmann::json::parse(helper_.take_output(), nullptr, false);
    if (!answer.is_array() || answer.empty()) continue;
    for (const nlohmann::json& symbol : answer.front().value("Symbol", nlohmann::json::array())) {
      const std::string function = printable(symbol.value("FunctionName", ""));
      const std::string path = symbol.value("FileName", "");
      const int64_t line = symbol.value("Line", 0);
      if (path.empty() && !function.empty()) lines.push_back({function});
      if (path.empty()) continue;
      // Code that the compiler has merged from several lines has none. A template's instances have
      // several names, and one line.
      const std::string spot = concat(file_name(path), line > 0 ? concat(":", line) : "");
      const std::string text = concat(function, function.empty() ? "" : " at ", spot);
      lines.push_back({text, is_system_header(path) ? "" : line > 0 ? spot : text});
    }
  }
}

bool Symbolizer::has_lines(const std::string& module) const {
  const auto [entry, is_new] = modules_with_lines_.try_emplace(module);
  if (is_new) entry->second = find_section(module, ".debug_line").has_value();
  return entry->second;
}

std::vector<std::string> Symbolizer::describe(const std::vector<Frame>& stack) {
  std::vector<std::string> texts;
  for (const Frame& frame : stack) {
    if (texts.size() >= kMostFrames) break;
    look_up({frame});
    for (const Line& line : lines_[frame]) texts.push_back(line.text);
    if (lines_[frame].empty()) texts.push_back(address_text(frame));
  }
  if (is_missing_ && !texts.empty())
    texts.emplace_back("(these would have names if llvm-symbolizer were on the PATH)");
  return texts;
}

void Symbolizer::locate(Failure& failure) {
  if (!failure.site.place.empty()) return;
  for (const Frame& frame : failure.stack | std::views::take(kFramesSearched)) {
    if (!has_lines(frame.module)) break;
    look_up({frame});
    if (std::ranges::any_of(lines_[frame], &Line::has_place)) break;
  }
  locate_as_known(failure);
}

void Symbolizer::locate_as_known(Failure& failure) const {
  std::string& place = failure.site.place;
  if (!place.empty() || failure.stack.empty()) return;
  for (const Frame& frame : failure.stack | std::views::take(kFramesSearched)) {
    if (!has_lines(frame.module)) break;
    const auto known = lines_.find(frame);
    if (known == lines_.end()) {
      place = address_text(frame);
      return;
    }
    const auto own = std::ranges::find_if(known->second, &Line::has_place);
    if (own == known->second.end()) continue;
    place = own->place;
    return;
  }
  // A bare address splits one bug of a template into one for each dtype. That is worth it only for
  // a sanitizer's report, which is of a place and not of what came of it later.
  if (failure.is_from_sanitizer) place = address_text(failure.stack.front());
}

}  // namespace stridewise::suite
