#include "properties/laws/law.h"

#include <rapidcheck.h>
#include <rapidcheck/shrinkable/Operations.h>

#include "oracles/spec/registry.h"

namespace stridewise::suite {
namespace {

// A generator for each choice would cost more than the call under test, so RapidCheck generates
// one tape of words from which the choices are read.
using Tape = std::vector<uint32_t>;
constexpr size_t kTapeWords = 768;

Tape tape_from(uint64_t seed) {
  SeededChoices source(seed);
  Tape tape(kTapeWords);
  for (uint32_t& word : tape) word = source.word();
  return tape;
}

// Shorter tapes first; then each word at 0, which is the plainest answer, or halved.
rc::Seq<Tape> plainer_tapes(const Tape& tape) {
  const auto cut = [tape](size_t eighths) {
    return Tape(tape.begin(), tape.begin() + std::ssize(tape) * static_cast<int>(eighths) / 8);
  };
  const auto lowered = [tape](size_t step) {
    Tape plainer = tape;
    plainer[step / 2] = step % 2 == 0 ? 0 : plainer[step / 2] / 2;
    return plainer;
  };
  return rc::seq::filter(
      rc::seq::concat(rc::seq::map(rc::seq::range<size_t>(0, 8), cut),
                      rc::seq::map(rc::seq::range<size_t>(0, 2 * tape.size()), lowered)),
      [tape](const Tape& other) { return other != tape; });
}

rc::Gen<Tape> tapes() {
  return [](const rc::Random& random, int /*size*/) {
    return rc::shrinkable::shrinkRecur(tape_from(rc::Random(random).next()), &plainer_tapes);
  };
}

// Runs `property` on `trials` random tapes. If it throws a std::exception, gives what() for the
// plainest tape that still makes it throw.
std::optional<std::string> check_property(const std::function<void(Choices&)>& property,
                                          uint64_t seed, int trials) {
  std::optional<std::string> violation;
  const auto is_violated = [&](const Tape& tape) {
    TapeChoices choices(tape);
    try {
      property(choices);
    } catch (const std::exception& error) {
      violation = error.what();
      return true;
    }
    return false;
  };
  // rc::check() takes its seed from the environment, once for the process, and prints.
  const rc::Gen<Tape> generator = tapes();
  rc::Random random(seed);
  for (int i = 0; i < trials && !violation; ++i) {
    const rc::Shrinkable<Tape> tape = generator(random.split());
    // The last tape that the search accepts is the plainest, and its message is the one kept.
    if (is_violated(tape.value())) rc::shrinkable::findLocalMin(tape, is_violated);
  }
  return violation;
}

}  // namespace

LawResult check_law(const Law& law, Subject& subject, uint64_t seed, int trials) {
  const Spec& spec = subject.contract().registry().named(law.operators.front());
  LawResult result;
  result.violation = check_property(
      [&](Choices& choices) {
        try {
          Trial trial(spec, choices, subject);
          law.check(trial);
          ++result.held;
        } catch (const LawDoesNotApply&) {  // NOLINT(bugprone-empty-catch): `held` is not counted
        }
      },
      seed, trials);
  return result;
}

}  // namespace stridewise::suite
