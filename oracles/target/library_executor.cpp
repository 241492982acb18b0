#include "oracles/target/library_executor.h"

#include "oracles/case/text.h"
#include "oracles/target/protected_call.h"

namespace stridewise::suite {

Failure changed_float_mode(bool when_loaded) {
  return side_effect(
      "changes the floating-point mode",
      concat(when_loaded ? "changed the floating-point mode when it was loaded, as -ffast-math does"
                         : "left the floating-point mode changed",
             ": its rounding, flush-to-zero or traps"));
}

Observation LibraryExecutor::run(const Case& call, const Contents& inputs, Setting setting) {
  StridewiseCall& boxed = frame_.prepare(call, inputs, setting);
  frame_.set_sealed(true);
  if (options_.observer != nullptr) options_.observer->entering(setting.variant);
  const FloatMode own_mode = FloatMode::current();
  if (options_.target_mode) options_.target_mode->apply();
  auto returned = protected_call(target_, boxed, frame_.memory());
  const bool changed_mode = own_mode.restore();

  Observation observation;
  if (const auto* answer = std::get_if<StridewiseAnswer>(&returned)) {
    observation.answer = *answer;
    observation.path = boxed.path;
    if (changed_mode)
      observation.other_failures.push_back(changed_float_mode(options_.target_mode.has_value()));
  } else {
    observation.death = std::get<Failure>(std::move(returned));
    observation.death->costly |= options_.cut_off_call_is_costly;
  }
  if (options_.observer != nullptr) options_.observer->left(observation);
  frame_.set_sealed(false);
  frame_.observe(observation);
  return observation;
}

}  // namespace stridewise::suite
