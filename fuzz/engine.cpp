#include "fuzz/engine.h"

namespace stridewise::suite {
namespace {

// NOLINTNEXTLINE(bugprone-reserved-identifier): libFuzzer reads the section of this name.
__attribute__((used, section("__libfuzzer_extra_counters"))) uint8_t class_counters[1 << 13];

std::optional<Mutator> the_mutator;
bool mutating = false;

}  // namespace

void use_mutator(Mutator mutator) { the_mutator = std::move(mutator); }

const Mutator& current_mutator() { return the_mutator.value(); }

bool has_begun_mutating() { return mutating; }

void steer_by(const Case& call, const Expectation& expectation, const FeatureSet& classes,
              bool accepted) {
  const auto mark = [&](uint64_t feature) {
    class_counters[mix(call.spec->number, feature) % sizeof class_counters] = 1;
  };
  mark(hash_text(expectation.rule) + (accepted ? 1 : 0));
  if (accepted) for_each_feature(*call.spec, classes, mark);
}

}  // namespace stridewise::suite

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size,
                                          unsigned seed) {
  stridewise::suite::mutating = true;
  return stridewise::suite::current_mutator().mutate({data, size}, {data, max_size}, seed);
}

extern "C" size_t LLVMFuzzerCustomCrossOver(const uint8_t* first, size_t first_size,
                                            const uint8_t* second, size_t second_size, uint8_t* out,
                                            size_t max_size, unsigned seed) {
  return stridewise::suite::current_mutator().cross({first, first_size}, {second, second_size},
                                                    {out, max_size}, seed);
}
