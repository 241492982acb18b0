// What elementwise operators share: PyTorch's broadcasting and type promotion, and their draws.
#include "oracles/specs/arithmetic/elementwise.h"

#include <memory>

#include "oracles/case/text.h"
#include "oracles/specs/broadcast.h"

namespace stridewise::suite::specs {
namespace {

constexpr Rule kSizesBroadcast{"inputs.sizes",
                               "the sizes of the inputs are equal or 1, aligned at the last"};
constexpr Rule kInputsPromote{"inputs.dtype",
                              "the inputs have a common dtype, on which the operator is defined"};
constexpr Rule kMaskIsBool{"mask.dtype", "the mask is of dtype bool"};
constexpr Rule kFormIsKnown{"form.unknown", "a string names one of the operator's forms"};

// The other Scalars, such as alpha, take the dtype that these settle.
bool is_promoted(const Parameter& parameter) {
  return contains(std::array{"self", "other", "exponent", "min", "max"}, parameter.name);
}

bool is_operand(const Parameter& parameter) {
  return parameter.role == Role::Tensor || parameter.role == Role::Scalar ||
         parameter.role == Role::Real;
}

std::optional<Dtype> operands_dtype(const Case& call) {
  Promotion promotion;
  for (size_t position = 0; position < call.arguments.size(); ++position) {
    const Parameter& parameter = call.schema->parameters[position];
    const Argument& argument = call.arguments[position];
    if (argument.kind == Argument::Kind::Tensors) {
      if (!parameter.is_mask) promotion.add(call.tensors[call.tensors_before(position)]);
    } else if (argument.kind != Argument::Kind::None && is_promoted(parameter)) {
      promotion.add(argument);
    }
  }
  return promotion.dtype();
}

// Too large, or too small to keep its digits.
bool is_far(const Argument& scalar, Dtype dtype) {
  return !fits(scalar, dtype) ||
         (is_float(dtype) && scalar.kind == Argument::Kind::Real && scalar.real != 0 &&
          std::fabs(scalar.real) < format_of(dtype).least_normal);
}

// Nothing unless the call has such a Scalar, and float32 holds it.
std::optional<Taken> far_other_of(const Elementwise& row, const Case& call, Dtype dtype) {
  if (!row.far_other || is_complex(dtype)) return std::nullopt;
  const Argument& other = call.argument("other");
  return is_far(other, dtype) && !is_far(other, Dtype::Float32) ? row.far_other : std::nullopt;
}

bool scalars_fit(const Case& call, Dtype dtype, bool excepts_other) {
  for (size_t position = 0; position < call.arguments.size(); ++position) {
    const Parameter& parameter = call.schema->parameters[position];
    const Argument& scalar = call.arguments[position];
    if (excepts_other && parameter.name == "other") continue;
    if (parameter.role == Role::Scalar && !fits(scalar, dtype)) return false;
    // A subtraction may be an addition with alpha negated.
    const Wide least = lowest(category(dtype) == Category::Signed ? dtype : Dtype::Int64);
    if (parameter.name == "alpha" && scalar.integer == least) return false;
  }
  return true;
}

struct Chosen {
  const Dtypes* dtypes;
  const ElementFormula<Interval>* formula;
};

std::optional<Chosen> form_of(const Elementwise& row, const Case& call) {
  const Parameter& last = call.schema->parameters.back();
  const Argument& argument = call.arguments.back();
  if (last.role != Role::String || argument == last.fallback.value_or(Argument::none()))
    return Chosen{&row.dtypes, &row.formula};
  const auto form = std::ranges::find(row.forms, argument.text, &Elementwise::Form::text);
  if (form == row.forms.end()) return std::nullopt;
  return Chosen{&form->dtypes, &form->formula};
}

template <class Value>
void put_elements(const ElementFormula<Value>& formula, Value (Reader::*next)(), Dtype dtype,
                  Taken how, const Ints& sizes, Evaluation& evaluation) {
  const Case& call = evaluation.call();
  std::array<std::optional<Reader>, kMostOperands> readers;
  size_t count = 0;
  for (size_t position = 0; position < call.arguments.size(); ++position) {
    const Parameter& parameter = call.schema->parameters[position];
    const Argument& argument = call.arguments[position];
    if (!is_operand(parameter)) continue;
    std::optional<Reader>& reader = readers[count++];
    if (argument.kind == Argument::Kind::Tensors) {
      reader = evaluation.read_broadcast(call.tensors[call.tensors_before(position)],
                                         parameter.is_mask ? Dtype::Bool : dtype, sizes, how);
    } else if (argument.kind != Argument::Kind::None) {
      reader = evaluation.read(argument, dtype, how);
    }
  }
  std::array<Value, kMostOperands> operands{};
  for (int64_t left = wrapped(product(sizes)); left > 0; --left) {
    for (size_t i = 0; i < count; ++i) {
      if (readers[i]) operands[i] = (*readers[i].*next)();
    }
    formula.put(operands.data(), evaluation);
  }
}

Expectation expect_elementwise(const Elementwise& row, const Case& call) {
  const std::optional<Chosen> form = form_of(row, call);
  if (!form) return refuse(kFormIsKnown);
  const Dtypes& dtypes = *form->dtypes;
  // PyTorch warns of a condition of bytes, and takes it.
  const bool has_old_mask = call.is_mask(0) && call.tensors[0].dtype == Dtype::UInt8;
  for (int64_t number = has_old_mask ? 1 : 0; number < call.input_count(); ++number) {
    if (call.tensors[number].dtype != Dtype::Bool && call.is_mask(number))
      return refuse(kMaskIsBool);
  }
  const std::optional<Ints> sizes = broadcast_sizes(call.inputs());
  if (!sizes) return refuse(kSizesBroadcast);
  const std::optional<Dtype> common = operands_dtype(call);
  const bool has_common = common && (dtypes.refuses == nullptr || !dtypes.refuses(*common));
  // An integer that has no common dtype with another can still be divided by it.
  if (!has_common && (common || dtypes.result != Dtypes::Floating)) return refuse(kInputsPromote);
  if (!common)
    return accept(shape_of(*sizes)).of_dtype(Dtype::Float32).undefined_if(true, kNoMeaning);

  const Dtype working =
      dtypes.result == Dtypes::Floating && is_whole(*common) ? Dtype::Float32 : *common;
  for (const Check& check : row.checks) {
    if (check.is_broken(call, working)) return refuse(check.rule);
  }

  const std::optional<Taken> far_other = far_other_of(row, call, working);
  const Taken how =
      far_other.value_or(dtypes.result == Dtypes::Compared ? Taken::Rounded : Taken::AsIsOrRounded);
  const auto formula = [&row, real = form->formula, working, how,
                        sizes = *sizes](Evaluation& evaluation) {
    if (is_complex(working)) {
      put_elements(row.on_complex, &Reader::next_complex, working, how, sizes, evaluation);
    } else {
      put_elements(*real, &Reader::next, working, how, sizes, evaluation);
    }
  };
  return accept(shape_of(*sizes))
      .of_dtype(dtypes.result == Dtypes::Compared ? Dtype::Bool : working)
      .computed_by(formula)
      .undefined_if(!dtypes.has(*common) || has_old_mask, kNoMeaning)
      .undefined_if(!scalars_fit(call, working, far_other.has_value()), kScalarFits)
      .or_refuse_if(far_other && !fits(call.argument("other"), working), kScalarFits);
}

// Kernels have paths of their own for equal sizes, and for an operand of one element.
std::vector<Ints> draw_operand_sizes(Draw& draw, int64_t count) {
  const Ints sizes = draw.sizes(draw.rank());
  std::vector<Ints> each(count, sizes);
  if (count == 1 || draw.rarely(3)) return each;
  const int64_t whole = draw.rarely(5) ? -1 : draw.between(0, count - 1);
  for (int64_t i = 0; i < count; ++i) {
    if (i == whole) continue;
    each[i] = draw.rarely(5) ? Ints(draw.position(0, std::ssize(sizes)), 1)
                             : draw_broadcastable(draw, sizes);
  }
  return each;
}

void draw_elementwise(const Elementwise& row, Draw& draw) {
  const std::vector<Parameter>& parameters = row.schema.parameters;
  draw.enumerate_two_orders();
  const std::vector<Ints> sizes =
      draw_operand_sizes(draw, std::ranges::count(parameters, Role::Tensor, &Parameter::role));
  // Of the bounds of a clamp, one may be left out.
  const int64_t left_out = draw.rarely(2) ? draw.between(1, 2) : -1;
  const bool takes_floats = row.dtypes.has(Dtype::Float32);
  for (auto next = sizes.begin(); const Parameter& parameter : parameters) {
    const bool is_left_out =
        &parameter - parameters.data() == left_out || draw.breaking(kSomeBound);
    if (parameter.is_optional && is_operand(parameter) && is_left_out) continue;
    if (parameter.is_mask) {
      draw.mask(parameter.name, *next++);
    } else if (parameter.role == Role::Tensor) {
      draw.tensor(parameter.name, *next++);
    } else if (parameter.role == Role::Real) {
      if (draw.maybe())
        draw.set(parameter.name, Argument::of_real(draw.one_of(std::array{1e-6, 0.25, 0.01, 0.0})));
    } else if (parameter.role == Role::String) {
      const int64_t form = draw.between(0, std::ssize(row.forms));
      if (form > 0) draw.set(parameter.name, Argument::of_text(row.forms[form - 1].text));
    } else if (!parameter.fallback || parameter.is_optional || draw.maybe(3)) {
      const bool is_free = is_promoted(parameter) && takes_floats && draw.rarely(3);
      draw.set(parameter.name, draw.number(is_free || !is_whole(draw.dtype())));
    }
  }
}

Spec spec_of(const std::shared_ptr<const Elementwise>& row) {
  const std::vector<Parameter>& parameters = row->schema.parameters;
  const int64_t tensors = std::ranges::count(parameters, Role::Tensor, &Parameter::role);
  const int64_t masks = std::ranges::count(parameters, true, &Parameter::is_mask);
  Spec spec{.schema = row->schema,
            .expect = [row](const Case& call) { return expect_elementwise(*row, call); },
            .draw = [row](Draw& draw) { draw_elementwise(*row, draw); },
            .scope = {.rank = tensors > 1 ? 2 : 3, .size = tensors > 2 ? 2 : 3},
            .deep_scope = {.rank = tensors > 2 ? 3 : 4, .size = tensors > 1 ? 2 : 3},
            .out_rank =
                [](const Case& call) {
                  return std::ranges::max(call.inputs(), {}, &Tensor::rank).rank();
                },
            .out_takes = row->out_takes,
            .converts = tensors - masks > 1,
            .computes = true,
            .broadcasts = tensors > 1,
            .has_dtype = row->dtypes.has};
  if (row->dtypes.result == Dtypes::Compared) spec.fixed_dtypes = {Dtype::Bool};
  if (tensors > 1) spec.rules.push_back(kSizesBroadcast);
  const bool may_lack_common =
      tensors - masks > 1 && (row->dtypes.result != Dtypes::Floating || !row->forms.empty());
  if (may_lack_common || row->dtypes.refuses != nullptr) spec.rules.push_back(kInputsPromote);
  if (masks > 0) spec.rules.push_back(kMaskIsBool);
  if (!row->forms.empty()) spec.rules.push_back(kFormIsKnown);
  for (const Check& check : row->checks) spec.rules.push_back(check.rule);
  return spec;
}

}  // namespace

std::vector<Spec> specs_of(std::vector<Elementwise> rows) {
  std::vector<Spec> specs;
  specs.reserve(rows.size());
  for (Elementwise& row : rows)
    specs.push_back(spec_of(std::make_shared<const Elementwise>(std::move(row))));
  return specs;
}

Schema on_self(std::string_view name, std::string_view parameters) {
  return concat("aten::", name, "(Tensor self", parameters.empty() ? "" : ", ", parameters,
                ") -> Tensor")
      .c_str();
}

}  // namespace stridewise::suite::specs
