// Takes the steps of one call of a composed operator, on shapes alone or on intervals too.
#pragma once

#include "oracles/specs/composed/binding.h"

namespace stridewise::suite::specs::composed {

// No call has a meaning whose steps hold more elements, at 32 bytes each, or take more products.
constexpr Wide kMostElements = 1 << 22;
constexpr Wide kMostProducts = 1 << 27;

// Right kernels differ too much on these inputs for any result to be judged.
struct NoVerdict {};

// Its methods throw StepError and NoVerdict.
class Stepper {
 public:
  // It works out only shapes.
  explicit Stepper(const Registry& registry) : registry_(registry) {}

  // Where the steps compute, inputs that are far from 1 get no sharp verdict.
  Stepper(const Registry& registry, Evaluation& evaluation, bool steps_compute)
      : registry_(registry), evaluation_(&evaluation), computes_(steps_compute) {}

  Array input(const Tensor& tensor);

  Value take(std::span<const Spec* const> overloads, const Operands& operands);

  // For the operator of exactly this name.
  Value take(std::string_view name, const Operands& operands) {
    return take(std::array{&registry_.named(name)}, operands);
  }

  // Each element as `formula` makes it of the one that a kernel may have there.
  Array map(const Array& array, Dtype dtype, Array::Rounding rounding,
            Interval (*formula)(const Interval&));

  // What the steps so far have cost, in elements.
  Wide cost() const { return elements_ + products_ / 2; }

  // Whether some step has done more with floats than to move them.
  bool computes() const { return computes_; }

 private:
  void charge(Wide elements, Wide products);
  std::shared_ptr<const Intervals> elements_for(const Value& value, Dtype dtype, bool rounds) const;
  std::vector<Intervals> results_of(BoundStep& step, const Expectation& expectation,
                                    std::span<const Intervals* const> inputs) const;

  const Registry& registry_;
  Evaluation* evaluation_ = nullptr;
  bool computes_ = false;
  Wide elements_ = 0;
  Wide products_ = 0;
};

}  // namespace stridewise::suite::specs::composed
