#include "ci/workers/autopsy.h"

#include <fmt/format.h>
#include <unistd.h>

#include <charconv>
#include <ranges>

#include "oracles/case/text.h"
#include "oracles/judge/protected_call.h"

namespace stridewise::suite {
namespace {

constexpr size_t kMostFrames = 12;
constexpr std::string_view kAsanMarker = "ERROR: AddressSanitizer: ";
constexpr std::string_view kUbsanMarker = "runtime error: ";

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  for (const auto line : std::views::split(text, '\n'))
    lines.emplace_back(line.begin(), line.end());
  return lines;
}

std::string_view before(std::string_view text, std::string_view end) {
  return text.substr(0, text.find(end));
}

// The first stack of a report, whose frames read "    #0 0x55d0  (/path/target.so+0x1a2b) ...".
std::vector<Frame> stack_in(std::string_view report) {
  std::vector<Frame> stack;
  for (const std::string_view line : lines_of(before(report, "\n\n"))) {
    const size_t open = line.find('(');
    const size_t plus = line.rfind("+0x");
    if (!line.starts_with("    #") || plus == line.npos || open > plus) continue;
    Frame frame{std::string(line.substr(open + 1, plus - open - 1))};
    std::from_chars(line.data() + plus + 3, line.data() + line.size(), frame.offset, 16);
    if (is_target_module(frame.module)) stack.push_back(std::move(frame));
  }
  return stack;
}

Failure asan_failure(std::string_view report) {
  std::string what(before(before(report, "\n"), " on "));
  for (const std::string_view line : lines_of(report)) {
    if (line.starts_with("READ of") || line.starts_with("WRITE of")) {
      // The suite fences its buffers by poisoning.
      if (what == "use-after-poison" || what == "unknown-crash") what = "access outside a tensor";
      what = concat(what, ", ", before(line, " at "));
      break;
    }
  }
  const bool is_allocation =
      what.find("allocation size") != what.npos || what.find("out of memory") != what.npos;
  return {is_allocation ? Kind::Crash : Kind::MemoryError, "AddressSanitizer: " + printable(what)};
}

std::optional<Failure> sanitizer_failure(std::string_view output) {
  const size_t asan = output.rfind(kAsanMarker);
  const size_t ubsan = output.rfind(kUbsanMarker);
  if (asan == output.npos && ubsan == output.npos) return std::nullopt;
  const size_t marker = asan != output.npos ? asan : ubsan;
  const std::string_view report = output.substr(output.rfind('\n', marker) + 1);
  Failure failure = asan != output.npos
                        ? asan_failure(output.substr(asan + kAsanMarker.size()))
                        : Failure{Kind::UndefinedBehavior, printable(before(report, "\n"))};
  failure.stack = stack_in(report);
  failure.log = printable(before(report, "Shadow bytes around").substr(0, 8192), true);
  return failure;
}

}  // namespace

std::string last_lines(std::string_view output) {
  constexpr size_t kMostBytes = 600;
  constexpr size_t kMostLines = 4;
  while (output.ends_with('\n')) output.remove_suffix(1);
  output.remove_prefix(output.size() - std::min(output.size(), kMostBytes));
  while (std::ranges::count(output, '\n') >= std::ptrdiff_t{kMostLines}) {
    output.remove_prefix(output.find('\n') + 1);
  }
  return printable(output, true);
}

Failure failure_of(Worker& worker) {
  const Ending ending = worker.ending().value();
  const std::string output = worker.take_output();
  Failure failure{Kind::Crash, "got " + signal_name(ending.number)};
  if (ending.cause == Ending::TimedOut) {
    failure = {Kind::Timeout,
               fmt::format("gave no answer in {:.2g} s", worker.mailbox().limit_seconds.load())};
  } else if (ending.cause == Ending::OutOfMemory) {
    failure = {Kind::Crash, "used more memory than --memory-mib allows", Kind::Timeout};
  } else if (auto reported = sanitizer_failure(output)) {
    failure = std::move(*reported);
  } else if (ending.cause == Ending::Exited) {
    failure = {Kind::Crash, fmt::format("exited with status {}", ending.number)};
  }
  if (failure.log.empty()) failure.log = last_lines(output);
  failure.costly = true;
  failure.variant = worker.mailbox().variant;
  return failure;
}

std::vector<std::string> symbolize(const std::vector<Frame>& stack, Crew& crew, Worker& helper) {
  std::vector<std::string> raw;
  std::vector<std::string> words{"llvm-symbolizer", "--pretty-print", "--basenames",
                                 "--functions=short", "--no-debuginfod"};
  for (const Frame& frame : stack | std::views::take(kMostFrames)) {
    raw.push_back(fmt::format("{}+{:#x}", printable(frame.module), frame.offset));
    words.push_back(fmt::format("\"{}\" {:#x}", frame.module, frame.offset));
  }
  if (stack.empty()) return raw;
  helper.start([&] {
    std::vector<char*> arguments;
    arguments.reserve(words.size() + 1);
    for (std::string& word : words) arguments.push_back(word.data());
    arguments.push_back(nullptr);
    for (const char* name : {"llvm-symbolizer-19", "llvm-symbolizer"})
      execvp(name, arguments.data());
    return "";
  });
  crew.await(helper);
  if (helper.ending() && helper.ending()->cause == Ending::Left) {
    raw.emplace_back("(these would have names if llvm-symbolizer were on the PATH)");
  }
  if (!helper.ending() || helper.ending()->cause != Ending::Exited) return raw;

  // An empty line ends each frame's answer, which has a line for each inlined call.
  const std::string output = helper.take_output();
  std::vector<std::string> lines;
  size_t frame = 0;
  for (std::string_view line : lines_of(output)) {
    if (line.empty()) {
      ++frame;
    } else if (frame < raw.size() && lines.size() < kMostFrames) {
      if (line.starts_with(" (inlined by) ")) line.remove_prefix(line.find(')') + 2);
      lines.push_back(line.starts_with("??") ? raw[frame] : printable(before(line, " at ??")));
    }
  }
  return lines.empty() ? raw : lines;
}

}  // namespace stridewise::suite
