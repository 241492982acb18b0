#include "oracles/judge/wrong_number.h"

#include "oracles/case/text.h"
#include "oracles/judge/bounds.h"

namespace stridewise::suite {
namespace {

constexpr std::array<std::string_view, 9> kInputWords{
    "on ordinary inputs", "on negative inputs", "on a zero",
    "on large inputs",    "on small inputs",    "on huge inputs",
    "on an infinity",     "on a NaN",           "in the sign of a zero"};
constexpr size_t kSignOfZero = kInputWords.size() - 1;
constexpr std::array<std::string_view, 3> kErrorWords{"", ", not finite", ", slightly"};

struct Said {
  WrongNumber number;
  std::string_view form;  // what follows its words
};

// A failure that was read from a report or a baseline has only what it says.
std::optional<Said> said_by(const Failure& failure) {
  if (failure.family != Kind::WrongValues) return std::nullopt;
  std::string_view rest = failure.site.says;
  const auto* inputs =
      std::ranges::find_if(kInputWords, [&](auto words) { return rest.starts_with(words); });
  if (inputs == kInputWords.end()) return std::nullopt;
  rest.remove_prefix(inputs->size());
  size_t error = kErrorWords.size() - 1;
  while (!rest.starts_with(kErrorWords[error])) --error;
  rest.remove_prefix(kErrorWords[error].size());
  return Said{
      {static_cast<size_t>(inputs - kInputWords.begin()), static_cast<WrongNumber::Error>(error)},
      rest};
}

}  // namespace

WrongNumber WrongNumber::of(const Interval& bound, const std::byte* bytes) {
  constexpr double kMostSlightShare = 1.0 / 16;
  if (admits(either_zero(bound), bytes)) return {kSignOfZero, Error::Slight};
  const auto inputs = static_cast<size_t>(least_plain_origin(bound));
  if (bound.is_exact()) return {inputs};
  const double got = load_float(bound.arithmetic->dtype, bytes);
  if (!std::isfinite(got)) return {inputs, Error::NotFinite};
  if (bound.is_nan()) return {inputs};
  const double end = std::clamp(got, bound.low, bound.high);
  const bool is_slight = std::fabs(got - end) < kMostSlightShare * std::fabs(end);
  return {inputs, is_slight ? Error::Slight : Error::Gross};
}

std::string WrongNumber::words() const {
  return concat(kInputWords[inputs],
                inputs == kSignOfZero ? "" : kErrorWords[static_cast<size_t>(error)]);
}

bool is_plainer(const Failure& failure, const Failure& other) {
  const std::optional<Said> one = said_by(failure);
  const std::optional<Said> two = said_by(other);
  return one && two && one->number.inputs <= two->number.inputs &&
         (one->number.error == two->number.error ? one->number.inputs < two->number.inputs
                                                 : one->number.error == WrongNumber::Error::Gross);
}

std::string about_numbers(const Failure& failure) {
  if (const std::optional<Said> said = said_by(failure)) {
    const size_t inputs = said->number.inputs;
    return concat(inputs == 0 ? "" : concat(" ", kInputWords[inputs]), said->form);
  }
  const bool is_about_them =
      failure.family == Kind::WrongValues || failure.family == Kind::Imprecise;
  return is_about_them && !failure.site.says.empty() ? " " + failure.site.says : "";
}

std::string broadly_about_numbers(const Failure& failure) {
  const std::optional<Said> said = said_by(failure);
  if (!said || said->number.inputs == kSignOfZero) return about_numbers(failure);
  const bool is_finite = said->number.inputs < static_cast<size_t>(ValueKind::Infinite);
  return concat(is_finite ? "" : " on a NaN or an infinity", said->form);
}

}  // namespace stridewise::suite
