#include "properties/enumeration.h"

#include "oracles/draw/draw_outs.h"

namespace stridewise::suite {
namespace {

// Gives every sequence of answers in turn: draw once, then call advance().
class EveryChoice : public Choices {
 public:
  EveryChoice(Odometer& odometer, uint64_t seed) : odometer_(odometer), seed_(seed) {}

  uint32_t below(uint32_t count) override {
    if (used_ == odometer_.length) odometer_.answers.at(odometer_.length++) = 0;
    odometer_.counts[used_] = count;
    const auto answer =
        static_cast<uint32_t>((odometer_.answers[used_++] + mix(seed_, key_) % count) % count);
    key_ = mix(key_, answer);
    return answer;
  }

  uint64_t key() const { return key_; }

  void advance() {
    for (; odometer_.length > 0; --odometer_.length) {
      const size_t last = odometer_.length - 1;
      if (++odometer_.answers[last] < odometer_.counts[last]) return;
    }
    odometer_.finished = true;
  }

 private:
  Odometer& odometer_;
  uint64_t seed_;
  uint64_t key_ = 0;  // of the answers so far
  size_t used_ = 0;
};

}  // namespace

std::optional<Enumerated> enumerate_next(const Spec& spec, Spec::Scope scope, Odometer& odometer,
                                         uint64_t seed) {
  if (odometer.finished) return std::nullopt;
  const DrawOptions options;
  EveryChoice choices(odometer, seed);
  Draw draw(spec, choices, options, scope);
  spec.draw(draw);
  draw_outs(draw, draw.call());
  choices.advance();
  return {{std::move(draw.call()), choices.key()}};
}

}  // namespace stridewise::suite
