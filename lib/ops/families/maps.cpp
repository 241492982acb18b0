#include "ops/families/maps.h"

#include "ops/checks/outs.h"
#include "ops/families/views.h"

namespace stridewise::internal {
namespace {

void promote_with(const MapArgument& argument, Promotion& promotion) {
  if (const Tensor* tensor = argument.tensor()) {
    return promotion.add(tensor->rank() > 0 ? Promotion::Dimensioned : Promotion::RankZero,
                         tensor->scalar_type());
  }
  const Category kind = category(argument.type());
  promotion.add(Promotion::Number, kind == Category::Floating  ? ScalarType::Float
                                   : kind == Category::Integer ? ScalarType::Long
                                                               : ScalarType::Bool);
}

// What the operator takes, if not this.
const char* demand_of(Domain domain, Category kind) {
  if (domain == Domain::Real && kind == Category::Complex) return "a real dtype";
  if (domain == Domain::Whole && kind > Category::Integer) return "an integer dtype or Bool";
  return domain == Domain::NoBools && kind == Category::Boolean ? "another dtype" : nullptr;
}

bool check_domain(KernelRuntimeContext& ctx, Domain domain, const MapArgument& argument) {
  const char* const demand = demand_of(domain, category(argument.type()));
  if (demand == nullptr) return true;
  if (argument.tensor() != nullptr)
    return refuse_dtype(ctx, argument.name(), *argument.tensor(), demand);
  return refuse(ctx, {argument.name(), Rule::Representable},
                {" is a ", argument.type(), ", but must have ", demand});
}

const MapArgument& last_promoted_tensor(MapArguments arguments) {
  const MapArgument* last = arguments.begin();
  for (const MapArgument& each : arguments) {
    if (each.tensor() != nullptr && each.is_promoted()) last = &each;
  }
  return *last;
}

// Bools have loops of their own only for logic.
Formula on_bools(Formula formula) {
  if (formula == Formula::Add || formula == Formula::Maximum) return Formula::Or;
  return formula == Formula::Multiply || formula == Formula::Minimum ? Formula::And : formula;
}

}  // namespace

std::optional<MapCall> check_map(KernelRuntimeContext& ctx, Domain domain, MapArguments arguments) {
  MapCall call{domain, {}, ScalarType::Float};
  Promotion promotion;
  bool are_whole = true;
  for (const MapArgument& each : arguments) {
    const Tensor* const tensor = each.tensor();
    if (tensor != nullptr && !(check_input(ctx, each.name(), *tensor) &&
                               broadcast_sizes(ctx, each.name(), Shape(*tensor), call.sizes))) {
      return std::nullopt;
    }
    if (!each.is_promoted()) continue;
    if (!check_domain(ctx, domain, each)) return std::nullopt;
    promote_with(each, promotion);
    are_whole &= category(each.type()) <= Category::Integer;
  }
  if (domain == Domain::Fractions && are_whole) return call;

  const std::optional<ScalarType> common = promotion.result();
  if (!common) {
    const MapArgument& last = last_promoted_tensor(arguments);
    refuse_dtype(ctx, last.name(), *last.tensor(), "one that can be promoted with the others");
    return std::nullopt;
  }
  call.common = *common;
  return call;
}

Tensor& run_map(KernelRuntimeContext& ctx, const MapCall& call, Formula formula, OutDtype out_dtype,
                MapArguments arguments, Tensor& out) {
  const Mapping mapping{call.common == ScalarType::Bool ? on_bools(formula) : formula, call.common,
                        call.domain == Domain::Truths};
  if (!can_map(mapping)) {
    refuse_unsupported(ctx, last_promoted_tensor(arguments).name(), call.common);
    return out;
  }
  if (out_dtype == OutDtype::Castable && !check_castable(ctx, call.common, out)) return out;

  TensorsOf<kMaxInputs> tensors;
  for (const MapArgument& each : arguments) {
    if (each.tensor() != nullptr) tensors.push_back(*each.tensor());
  }
  const ScalarType dtype = out_dtype == OutDtype::Same ? call.common : out.scalar_type();
  if (!prepare_out(ctx, out, call.sizes, dtype, tensors) || out.numel() == 0) return out;

  const auto operand_at = [&](size_t i) {
    return arguments.begin()[i % arguments.size()].operand();
  };
  const Operand a = operand_at(0);
  const Operand b = operand_at(1);
  const Operand c = operand_at(2);
  const Operand* const inputs[] = {&a, &b, &c};
  map(ctx, mapping, {inputs, arguments.size()}, Operand(out));
  return out;
}

Tensor& map_row(KernelRuntimeContext& ctx, const MapRow& row, MapArguments arguments, Tensor& out) {
  const std::optional<MapCall> call = check_map(ctx, row.domain, arguments);
  return call ? run_map(ctx, *call, row.formula, row.out_dtype, arguments, out) : out;
}

}  // namespace stridewise::internal
