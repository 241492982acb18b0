#include "ci/command/executors/death.h"

#include <fmt/format.h>

#include <charconv>
#include <csignal>
#include <ranges>

#include "ci/command/executors/undefined_behavior.h"
#include "oracles/case/text.h"
#include "oracles/target/protected_call.h"
#include "oracles/target/site.h"

namespace stridewise::suite {
namespace {

constexpr std::string_view kAsanMarker = "ERROR: AddressSanitizer: ";
constexpr std::string_view kMsanMarker = "WARNING: MemorySanitizer: ";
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
  std::string effect;
  std::string says;
  for (const std::string_view line : lines_of(report)) {
    if (line.starts_with("READ of") || line.starts_with("WRITE of")) {
      // The suite fences its buffers by poisoning.
      if (what == "use-after-poison" || what == "unknown-crash") what = "access outside a tensor";
      effect = concat(
          line.starts_with("READ") ? "reads " : "writes ",
          what.find("use-after") != what.npos ? "memory whose life has ended" : "out of bounds");
      says = line.starts_with("READ") ? kReadSays : kWriteSays;
      what = concat(what, ", ", before(line, " at "));
      break;
    }
  }
  const bool is_allocation =
      what.find("allocation size") != what.npos || what.find("out of memory") != what.npos;
  return {.kind = is_allocation ? Kind::Crash : Kind::MemoryError,
          .message = "AddressSanitizer: " + printable(what),
          .effect = is_allocation ? "asks for too much memory" : effect,
          .site = {.says = says}};
}

Failure msan_failure(std::string_view report) {
  return {.kind = Kind::MemoryError,
          .message = "MemorySanitizer: " + printable(before(report, "\n")),
          .effect = "uses memory that was never set",
          .site = {.says = "memory that was never set"}};
}

std::optional<Failure> sanitizer_failure(std::string_view output) {
  const size_t asan = output.rfind(kAsanMarker);
  const size_t msan = output.rfind(kMsanMarker);
  const size_t ubsan = output.rfind(kUbsanMarker);
  const size_t marker = asan != output.npos ? asan : msan != output.npos ? msan : ubsan;
  if (marker == output.npos) return std::nullopt;
  const std::string_view report = output.substr(output.rfind('\n', marker) + 1);
  Failure failure = marker == asan   ? asan_failure(output.substr(asan + kAsanMarker.size()))
                    : marker == msan ? msan_failure(output.substr(msan + kMsanMarker.size()))
                                     : ubsan_failure(before(report, "\n"));
  failure.is_from_sanitizer = true;
  failure.stack = stack_in(report);
  failure.log = printable(before(report, "Shadow bytes around").substr(0, 8192), true);
  return failure;
}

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

}  // namespace

void add_output(Failure& failure, std::string_view output) {
  if (failure.log.empty()) failure.log = last_lines(output);
  // The C library aborts when it finds its own guards overwritten.
  for (const char* sign :
       {"*** stack smashing detected", "*** buffer overflow detected",
        "malloc(): ", "free(): ", "realloc(): ", "double free or corruption",
        "corrupted size vs. prev_size", "corrupted double-linked list", "munmap_chunk(): "}) {
    const std::string last_line = failure.log.substr(failure.log.rfind('\n') + 1);
    if (failure.effect != kAbortEffect || !last_line.starts_with(sign)) continue;
    failure.kind = failure.family = Kind::MemoryError;
    failure.message = "corrupted its stack or heap: " + last_line;
    failure.effect = "corrupts its stack or heap";
    failure.site.says = kWriteSays;
    failure.costly = true;
  }
  // An abort or an exit has no other message. A Rust panic ends in advice that is always the same.
  if (failure.family != Kind::Crash || failure.is_from_sanitizer || failure.site != Site{}) return;
  for (const std::string_view line : lines_of(output)) {
    if (!line.empty() && !line.starts_with("note: ")) failure.site = site_in(printable(line));
  }
}

Failure failure_of(Ending ending, std::string_view output) {
  if (std::optional<Failure> reported = sanitizer_failure(output)) return std::move(*reported);
  if (ending.cause != Ending::Exited) return death_by_signal(ending.number);
  return {.message = fmt::format("exited with status {}", ending.number),
          .effect = "ends the process"};
}

Failure failure_of(Worker& worker) {
  const Ending ending = worker.ending().value();
  const std::string output = worker.take_output();
  Failure failure;
  if (ending.cause == Ending::TimedOut) {
    failure = {Kind::Timeout,
               fmt::format("gave no answer in {:.2g} s", worker.mailbox().limit_seconds.load())};
  } else if (ending.cause == Ending::OutOfMemory) {
    failure = {Kind::Crash, "used more memory than --memory-mib allows", Kind::Timeout};
    failure.effect = "uses memory without end";
  } else {
    failure = failure_of(ending, output);
  }
  add_output(failure, output);
  failure.costly = true;
  failure.variant = worker.mailbox().variant;
  return failure;
}

}  // namespace stridewise::suite
