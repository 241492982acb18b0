// Mutates and crosses cases as cases, so that a fuzzer's every input is a readable line.
#pragma once

#include <span>

#include "oracles/draw/draw.h"
#include "oracles/spec/registry.h"

namespace stridewise::suite {

// The cases of the chosen operators in a fuzzer's input, which may be a whole case file. Lines that
// are not cases, and cases too large for fuzzing, are passed over. Each has its outs.
std::vector<Case> cases_in(std::span<const uint8_t> input, const Registry& registry,
                           const std::vector<const Spec*>& specs);

class Mutator {
 public:
  using OptionsFor = std::function<const DrawOptions&(const Spec&)>;

  Mutator(const Registry& registry, std::vector<const Spec*> specs, const DrawOptions& options)
      : Mutator(registry, std::move(specs), [options](const Spec&) -> auto& { return options; }) {}
  Mutator(const Registry& registry, std::vector<const Spec*> specs, OptionsFor options)
      : registry_(&registry), specs_(std::move(specs)), options_(std::move(options)) {}

  const std::vector<const Spec*>& specs() const { return specs_; }

  // As LLVMFuzzerCustomMutator and LLVMFuzzerCustomCrossOver: they write into `buffer`, and
  // return the length. An input may lie in the buffer, and while a crash is minimised it is longer.
  size_t mutate(std::span<const uint8_t> input, std::span<uint8_t> buffer, uint64_t seed) const;
  size_t cross(std::span<const uint8_t> first, std::span<const uint8_t> second,
               std::span<uint8_t> buffer, uint64_t seed) const;

 private:
  std::optional<Case> pick(std::span<const uint8_t> input, Choices& choices) const;
  size_t write(const std::optional<Case>& call, std::span<uint8_t> buffer, Choices& choices) const;

  const Registry* registry_;
  std::vector<const Spec*> specs_;
  OptionsFor options_;
};

}  // namespace stridewise::suite
