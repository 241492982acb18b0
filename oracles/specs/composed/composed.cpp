#include "oracles/specs/composed/composed.h"

#include "oracles/case/text.h"
#include "oracles/interval/logic.h"
#include "oracles/spec/shared_rules.h"
#include "oracles/specs/arithmetic/dtypes.h"
#include "oracles/specs/composed/draws.h"
#include "oracles/specs/composed/interpreter.h"
#include "oracles/specs/index/index_tensor.h"
#include "oracles/specs/table.h"

namespace stridewise::suite {
namespace specs::composed {
namespace {

constexpr Rule kShapesAgree{"inputs.shapes",
                            "the tensors have the shapes that the operator declares"};
constexpr std::string_view kBelowBound = "each integer is 0 or more, and below its declared bound";

// A float may have any ordinary value of a sign that is listed, so that a finding can be shrunk.
bool is_declared(const Slot& slot, const Argument& value) {
  if (value.kind != Argument::Kind::Real) {
    return slot.choices.empty() ? value.integer >= slot.least && value.integer <= slot.most
                                : contains(slot.choices, value);
  }
  const double size = std::fabs(value.real);
  return std::ranges::any_of(slot.choices, [&](const Argument& each) {
    return each == value || (each.real * value.real > 0 && size >= 0x1p-40 && size <= 0x1p40);
  });
}

bool is_within_declarations(const Definition& definition, const Case& call,
                            const NamedSizes& sizes) {
  for (size_t i = 0; i < definition.slots.size(); ++i) {
    const Slot& slot = definition.slots[i];
    const bool holds =
        slot.form ? call.tensors[call.tensors_before(i)].dtype ==
                        slot.form->dtype.value_or(call.tensors.front().dtype)
                  : slot.step || is_declared(slot, slot.is_size ? Argument::of_int(sizes.values[i])
                                                                : call.arguments[i]);
    if (!holds) return false;
  }
  return is_float(call.tensors.front().dtype);
}

int64_t bound_of(const TensorForm& form, const NamedSizes& sizes) {
  return form.below ? wrapped(std::min<Wide>(sizes.of(*form.below), INT32_MAX)) : 0;
}

struct Composition {
  Definition definition;
  const Registry& registry;

  std::vector<Array> shapes(const Case& call, const NamedSizes& sizes) const {
    Stepper stepper(registry);
    return results_of(definition, call, sizes, stepper);
  }

  void put_results(const NamedSizes& sizes, bool computes, Evaluation& evaluation) const {
    Stepper stepper(registry, evaluation, computes);
    std::vector<Array> results;
    try {
      results = results_of(definition, evaluation.call(), sizes, stepper);
    } catch (const NoVerdict&) {
      return;
    } catch (const StepError&) {
      return;  // an index that a step worked out is out of range
    }
    for (int64_t result = 0; result < std::ssize(results); ++result) {
      for (const Interval& each : *results[result].elements)
        evaluation.put(result, computes ? either_zero(each) : each);
    }
  }

  Expectation without_meaning() const {
    return accept_each(definition.schema.out_count, [](int64_t) { return Result(); })
        .undefined_if(true, kNoMeaning);
  }

  Expectation expect(const Case& call) const {
    const std::optional<NamedSizes> sizes = sizes_in(definition, call);
    if (!sizes) return refuse(kShapesAgree);
    if (!is_within_declarations(definition, call, *sizes)) return without_meaning();
    for (const Slot& slot : definition.parameters()) {
      if (slot.form && slot.form->below &&
          !all_values_below(call.tensor(slot.name), bound_of(*slot.form, *sizes)))
        return refuse(slot.form->range_rule);
    }
    Stepper stepper(registry);
    std::vector<Array> results;
    try {
      results = results_of(definition, call, *sizes, stepper);
    } catch (const StepError&) {
      return without_meaning();
    }
    Expectation expectation =
        accept_each(std::ssize(results),
                    [&](int64_t i) { return Result{shape_of(results[i].sizes)}; })
            .computed_by([this, sizes = *sizes, computes = stepper.computes()](Evaluation& it) {
              put_results(sizes, computes, it);
            })
            .in_steps(stepper.cost() * 4);
    if (!call.spec->fixed_dtypes.front() && results.front().dtype != call.tensors.front().dtype)
      expectation.dtype = results.front().dtype;
    for (size_t i = 0; i < results.size(); ++i) {
      if (result_dtype(call, expectation, i) != results[i].dtype) return without_meaning();
    }
    return expectation;
  }

  // Those of the plainest call in a dtype, with one dimension for `...`.
  std::vector<Array> plainest_results(const Spec& spec, Dtype dtype) const {
    Spec with_leading = spec;
    with_leading.ranks.min = std::min(spec.ranks.min + 1, spec.ranks.max);
    TapeChoices plainest;
    const DrawOptions options;
    Draw draw(with_leading, plainest, options);
    draw.settle(dtype);
    draw_call(definition, registry, draw);
    try {
      const std::optional<NamedSizes> sizes = sizes_in(definition, draw.call());
      if (!sizes || !is_within_declarations(definition, draw.call(), *sizes))
        throw StepError("its steps need sizes that it does not declare");
      return shapes(draw.call(), *sizes);
    } catch (const StepError& error) {
      throw InputError(concat(definition.place, ": ", spec.schema.name, " cannot be worked out; ",
                              error.what()));
    }
  }
};

void add_rules(const Definition& definition, Spec& spec) {
  int tensors = 0;
  for (const Slot& slot : definition.parameters()) {
    if (!slot.form) continue;
    ++tensors;
    if (slot.form->below) spec.rules.push_back({slot.form->range_rule, kBelowBound});
    if (slot.form->dtype && is_float(*slot.form->dtype)) spec.side_inputs.push_back(slot.name);
  }
  const TensorForm& first = *definition.slots.front().form;
  if (tensors > 1 || !first.has_leading || !first.sizes.empty()) spec.rules.push_back(kShapesAgree);
}

void describe_results(const Composition& it, Spec& spec) {
  const std::vector<Array> in_half = it.plainest_results(spec, Dtype::Float16);
  const std::vector<Array> in_double = it.plainest_results(spec, Dtype::Float64);
  for (size_t i = 0; i < in_half.size(); ++i) {
    const bool is_fixed = in_half[i].dtype == in_double[i].dtype;
    const Dtype usual = i == 0 || !spec.fixed_dtypes.front() ? in_half[0].dtype : Dtype::Float16;
    if (!is_fixed && in_half[i].dtype != usual) {
      throw InputError(
          concat(it.definition.place, ": result ", i + 1, " of ", spec.schema.name,
                 " is widened unlike the first; name its dtype, as in to(x, float32)"));
    }
    spec.fixed_dtypes.push_back(is_fixed ? std::optional(in_half[i].dtype) : std::nullopt);
  }
  spec.lacks = {kResultStrideLimit};
  if (in_half.front().sizes.empty()) spec.lacks.insert(spec.lacks.end(), {kOutSizes, kOutCapacity});
}

Spec spec_of(const std::shared_ptr<const Composition>& it) {
  const Definition& definition = it->definition;
  const TensorForm& first = *definition.slots.front().form;
  const auto rank = std::ssize(first.sizes);
  Spec spec{.schema = definition.schema,
            .expect = [it](const Case& call) { return it->expect(call); },
            .draw = [it](Draw& draw) { draw_call(it->definition, it->registry, draw); },
            .ranks = {rank, rank + (first.has_leading ? kMostLeading : 0)},
            .scope = {.rank = rank + 1, .size = 2},
            .deep_scope = {.rank = rank + 2, .size = 3},
            .index_bound =
                [it](const Case& call, int64_t input) {
                  const std::optional<NamedSizes> sizes = sizes_in(it->definition, call);
                  const size_t position = call.position_of(call.tensor_name(input));
                  return sizes ? bound_of(*it->definition.slots[position].form, *sizes) : 0;
                },
            .computes = true,
            .has_dtype = is_float,
            .definition = definition.text,
            .file_stem = "composed"};
  if (std::ranges::none_of(spec.schema.parameters, &Parameter::holds_indices))
    spec.index_bound = nullptr;
  if (definition.has_rows)
    spec.row_dims = [](const Case& call, int64_t input) {
      return Ints{call.tensors[input].rank() - 1};
    };
  add_rules(definition, spec);
  describe_results(*it, spec);
  return spec;
}

}  // namespace
}  // namespace specs::composed

void add_composed_operators(Registry& registry, std::span<const OperatorFile> files) {
  using namespace specs::composed;
  const auto add = [&](Definition definition) {
    registry.add(
        spec_of(std::make_shared<const Composition>(Composition{std::move(definition), registry})));
  };
  for (const OperatorFile& file : files) {
    for (Definition& each : read_definitions(file.text, file.name, registry)) {
      const Spec* other = registry.find(each.schema.name);
      if (other != nullptr && other->definition == each.text) continue;
      if (other != nullptr) {
        throw InputError(concat(each.place, ": ",
                                other->is_composed() ? "another operator" : "an operator of ATen",
                                " is named '", each.schema.name, "'; give this one another name"));
      }
      add(std::move(each));
    }
  }
  for (Definition& each : read_definitions(ready_operators(), "ready", registry)) {
    if (registry.find(each.schema.name) == nullptr) add(std::move(each));
  }
}

// The others have sizes that follow from the data, leave room for chance, or take their inputs for
// points.
bool is_step(const Spec& spec) {
  constexpr std::string_view kFamilies[] = {
      "unary",       "binary",       "comparison", "reduction", "along_dim", "norm",      "matmul",
      "convolution", "plain_copies", "constants",  "arange",    "indexing",  "scattering"};
  return (has_own_harness(spec) || contains(kFamilies, spec.file_stem)) && !spec.reads_storage &&
         !spec.schema.is_in_place && spec.out_dtype == nullptr &&
         std::ranges::none_of(spec.schema.parameters, &Parameter::is_updated);
}

}  // namespace stridewise::suite
