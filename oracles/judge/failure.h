// One way in which one call went wrong.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace stridewise::suite {

enum class Kind {
  WrongValues,
  WrongShape,
  AcceptedInvalid,
  RefusedValid,
  SideEffect,
  MemoryError,
  UndefinedBehavior,
  Crash,
  Timeout,
};

inline constexpr std::array<std::string_view, 9> kKindNames{
    "wrong-values",       "wrong-shape", "accepted-invalid",
    "refused-valid",      "side-effect", "memory-error",
    "undefined-behavior", "crash",       "timeout"};

constexpr std::string_view kind_name(Kind kind) { return kKindNames[static_cast<size_t>(kind)]; }

// Whether the call never returned an answer.
constexpr bool is_fatal(Kind kind) { return kind >= Kind::MemoryError; }

struct Frame {
  std::string module;
  uint64_t offset = 0;

  bool operator==(const Frame&) const = default;
};

struct Failure {
  Kind kind = Kind::Crash;
  std::string message;

  // The kind under which it is grouped. One stray write is a memory error or a side effect by where
  // the buffer happens to lie, and one runaway loop a timeout or a crash by which limit comes
  // first.
  Kind family = kind;

  // The process cannot go on after it, so each one costs a restart.
  bool costly = false;

  size_t variant = 0;
  std::vector<Frame> stack;  // the target's frames, innermost first
  std::string log;           // the last that the target or a sanitizer printed

  // Whether two fatal failures happened at one place. Two with no stack count as one.
  bool has_site_of(const Failure& other) const {
    constexpr size_t kFrames = 3;
    for (size_t i = 0; i < kFrames && i < stack.size() && i < other.stack.size(); ++i) {
      if (stack[i] != other.stack[i]) return false;
    }
    return family == other.family && stack.empty() == other.stack.empty();
  }
};

}  // namespace stridewise::suite
