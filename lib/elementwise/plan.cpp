#include "elementwise/plan.h"

#include <algorithm>
#include <cstring>

#include "convert/convert.h"
#include "convert/promotion.h"
#include "copy/copy.h"
#include "copy/probe.h"

namespace stridewise::internal {
namespace {

// The dtype that holds all of this one's values, and has scalar loops.
ScalarType widened(ScalarType type) {
  if (type == ScalarType::Half || type == ScalarType::BFloat16) return ScalarType::Float;
  return category(type) <= Category::Integer && type != ScalarType::UInt64 ? ScalarType::Long
                                                                           : type;
}

ElementwiseLoop find_loop([[maybe_unused]] const KernelRuntimeContext& ctx, Formula formula,
                          ScalarType type) {
#if STRIDEWISE_SIMD
  if (const int64_t target = target_of(ctx); target != 0) {
    const ElementwiseLoop loop = elementwise_loops(target).find(formula, type);
    if (loop.run != nullptr) return loop;
  }
#endif
  return find_scalar_loop(formula, type);
}

// As in PyTorch, the four basic operations do not round a lone number to 16 bits first.
bool keeps_digits(const Mapping& mapping) {
  return mapping.formula >= Formula::Add && mapping.formula <= Formula::Divide &&
         category(mapping.common) == Category::Floating && element_size(mapping.common) == 2;
}

bool would_round(const Operand& single, ScalarType narrow) {
  float exact = 0;
  float rounded = 0;
  uint16_t code = 0;
  convert_one(&exact, ScalarType::Float, single.view.data(), single.type);
  convert_one(&code, narrow, &exact, ScalarType::Float);
  convert_one(&rounded, ScalarType::Float, &code, narrow);
  return rounded != exact;
}

void convert_along(Route route, std::byte* to, const std::byte* from) {
  std::byte common[sizeof(ComplexDouble)];
  if (route.own != route.common && route.common != route.working) {
    convert_one(common, route.common, from, route.own);
    return convert_one(to, route.working, common, route.common);
  }
  convert_one(to, route.working, from, route.own);
}

// Whether all its elements are 0 or 1 in the dtype `common`, as far as that is quick to see.
bool holds_truths(const Operand& input, ScalarType common) {
  if (input.type == ScalarType::Bool) return true;
  if (input.count() != 1) return false;
  std::byte number[sizeof(ComplexDouble)];
  std::byte truth[sizeof(ComplexDouble)];
  convert_one(number, common, input.view.data(), input.type);
  convert_along({input.type, ScalarType::Bool, common}, truth, input.view.data());
  return std::memcmp(number, truth, element_size(common)) == 0;
}

}  // namespace

Mapping narrowest(Mapping mapping, ArrayRef<const Operand*> inputs) {
  const auto is_mask = [](const Operand* input) { return input->type == ScalarType::Bool; };
  const auto fits = [&](const Operand* input) { return holds_truths(*input, mapping.common); };
  if (gives_bools(mapping.formula) && std::ranges::any_of(inputs, is_mask) &&
      std::ranges::all_of(inputs, fits))
    mapping.common = ScalarType::Bool;
  return mapping;
}

bool can_map(const Mapping& mapping) {
  return mapping.is_logical ||
         find_scalar_loop(mapping.formula, widened(mapping.common)).run != nullptr;
}

MapPlan::MapPlan(const KernelRuntimeContext& ctx, const Mapping& mapping,
                 ArrayRef<const Operand*> inputs, const Operand& out)
    : count_(inputs.size() + 1) {
  ScalarType working = mapping.is_logical ? ScalarType::Bool : mapping.common;
  for (const Operand* input : inputs) {
    if (keeps_digits(mapping) && input->count() == 1 && would_round(*input, mapping.common))
      working = ScalarType::Float;
  }
  loop_ = find_loop(ctx, mapping.formula, working);
  if (loop_.run == nullptr) {
    working = widened(working);
    loop_ = find_loop(ctx, mapping.formula, working);
  }

  operands_[0] = &out;
  routes_[0] = mapping.is_logical || gives_bools(mapping.formula)
                   ? Route{out.type, ScalarType::Bool, ScalarType::Bool}
                   : Route{out.type, mapping.common, working};
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Operand& input = *inputs[i];
    Route& route = routes_[i + 1] = {input.type, mapping.common, working};
    if (i == 0 && mapping.formula == Formula::Select) route = {input.type, input.type, input.type};
    // The common dtype holds every value of a bool.
    if (input.type == ScalarType::Bool && mapping.is_logical) route.common = ScalarType::Bool;
    operands_[i + 1] = &input;
    if (route.is_direct() || input.count() != 1) continue;

    if (keeps_digits(mapping)) route.common = ScalarType::Float;
    convert_along(route, constant_bytes_[i], input.view.data());
    operands_[i + 1] = &converted_[i].emplace(constant_bytes_[i], working);
    route = {working, working, working};
  }
}

Index MapPlan::widest() const {
  Index bytes = 1;
  for (size_t i = 0; i < count_; ++i) bytes = std::max(bytes, routes_[i].widest());
  return bytes;
}

void MapPlan::move_into_stage(const KernelRuntimeContext& ctx, size_t operand, Stage& stage) {
  const Operand& input = *operands_[operand];
  Route& route = routes_[operand];
  const std::byte* const data = stage.gather(ctx, input.start().append(input.count(), 1), route);
  Operand& converted = converted_[operand - 1].emplace(data, route.working);
  for (size_t dim = 0; dim < input.view.rank(); ++dim)
    converted.view.append(input.view.size(dim), input.view.stride(dim));
  operands_[operand] = &converted;
  route = {route.working, route.working, route.working};
}

void MapPlan::move_into_out(const KernelRuntimeContext& ctx, size_t operand) {
  const View& out = operands_[0]->view;
  View from(operands_[operand]->view);
  copy(ctx, out, from.broadcast_to(out));
  operands_[operand] = operands_[0];
  in_out_ = operand;
}

}  // namespace stridewise::internal
