// One way in which one call went wrong.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace stridewise::suite {

enum class Kind {
  WrongValues,
  Imprecise,  // outside the bound, as a narrower type or cancellation would be
  WrongShape,
  AcceptedInvalid,
  RefusedValid,
  SideEffect,
  MemoryError,
  UndefinedBehavior,
  Crash,
  Timeout,
};

inline constexpr std::array<std::string_view, 10> kKindNames{
    "wrong-values",  "imprecise",   "wrong-shape",  "accepted-invalid",
    "refused-valid", "side-effect", "memory-error", "undefined-behavior",
    "crash",         "timeout"};

constexpr std::string_view kind_name(Kind kind) { return kKindNames[static_cast<size_t>(kind)]; }

// Whether the call never returned an answer.
constexpr bool is_fatal(Kind kind) { return kind >= Kind::MemoryError; }

struct Frame {
  std::string module;
  uint64_t offset = 0;

  auto operator<=>(const Frame&) const = default;
};

// A stretch of one result as the target left it, around its first wrong element.
struct Excerpt {
  static constexpr int64_t kMostElements = 1024;

  int64_t out = 0;    // which of the outs
  int64_t first = 0;  // the row-major position at which it starts
  std::string hex;    // the bytes of its elements, in row-major order; empty if there is none
};

// What a report needs besides the case, to picture a failed call or to make it again.
struct Scene {
  static constexpr int64_t kMostErrors = 160;
  static constexpr double kFarthest = 1e9;  // stands also for an error that has no size

  std::vector<int64_t> addresses;  // of each tensor, modulo 64; empty if nothing was recorded
  int pass = 0;                    // of fill_inputs()
  int64_t read_padding_bytes = 0;
  Excerpt excerpt;

  // Of computed elements around a wrong one, in units that make the bound -1 to 1.
  std::vector<double> errors;
};

// Where a call failed, in terms that other calls which fail there share. Whoever hosts the target
// fills in what only it can know.
struct Site {
  std::string place;      // in the target's source or code; empty if it is not known
  std::string says;       // the target's message, less its numbers and dtypes
  bool is_exact = false;  // the message named the place, so the rest of it adds only what varies

  bool operator==(const Site&) const = default;
};

// What a stray access says of itself, where that is known.
constexpr std::string_view kReadSays = "a read";
constexpr std::string_view kWriteSays = "a write";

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
  Scene scene;

  std::string effect;  // for a title, such as "writes outside its result"; or empty for its kind's
  Site site;
  bool is_from_sanitizer = false;

  // Whether it can come about before the kernel has checked its arguments, whatever they are.
  bool may_precede_checks() const { return is_fatal(kind) || family == Kind::SideEffect; }

  // Whether both are of one family, and nothing shows that they happened at different places.
  bool is_like(const Failure& other) const {
    if (site.is_exact && other.site.is_exact)
      return family == other.family && site.place == other.site.place;
    return family == other.family && site.says == other.site.says &&
           (site.place == other.site.place || site.place.empty() || other.site.place.empty());
  }
};

// The effect of a death by abort().
constexpr std::string_view kAbortEffect = "aborts";

inline Failure side_effect(const std::string& effect, std::string message) {
  return {.kind = Kind::SideEffect,
          .message = std::move(message),
          .effect = effect,
          .site = {.says = effect}};
}

}  // namespace stridewise::suite
