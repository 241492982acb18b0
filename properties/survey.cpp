#include "properties/survey.h"

#include "oracles/draw/draw_outs.h"
#include "oracles/draw/generate.h"
#include "oracles/spec/facts.h"
#include "oracles/spec/outs.h"

namespace stridewise::suite {
namespace {

// Chance alone gives few long tensors, since they are slow.
constexpr int64_t kDrawsPerLongTensor = 250;

// Enough for the fill to include the values on which conversions differ.
constexpr Wide kElementsToConvert = 8;

// A last input that has rank 0 more often in a row can have no other.
constexpr int kMostScalarsByChance = 16;

struct Mixture {
  int64_t pair;
  bool is_empty;
  bool between_inputs;
  std::optional<Dtype> out{};
};

Mixture mixture_at(int64_t position) {
  if (position < kSurveyWithPairs) {
    const int64_t number = position - kSurveyDraws;
    return {.pair = number / 4, .is_empty = number % 2 == 1, .between_inputs = number / 2 % 2 == 1};
  }
  const int64_t number = position - kSurveyWithPairs;
  return {.pair = number % kDtypePairs,
          .is_empty = false,
          .between_inputs = true,
          .out = kDtypeOfEachKind[number / kDtypePairs]};
}

Case mixed_case(const Spec& spec, const Mixture& mixture, Choices& choices,
                const DrawOptions& options) {
  const bool is_empty = mixture.is_empty;
  const Dtype first = kDtypes[mixture.pair % std::ssize(kDtypes)].dtype;
  const Dtype second = kDtypes[mixture.pair / std::ssize(kDtypes)].dtype;
  const auto& parameters = spec.schema.parameters;
  const bool can_have_two = parameters[0].role == Role::TensorList ||
                            (parameters.size() > 1 && parameters[1].role == Role::Tensor);
  const auto aim = [=](Draw& draw) {
    draw.settle(is_empty ? Draw::Sizing::Empty : Draw::Sizing::Small);
    draw.settle(Draw::Layout::Contiguous);
  };
  int scalars_seen = 0;
  return draw_steered(spec, choices, options, aim, [&](Draw& draw, Case& call) {
    scalars_seen = call.inputs().back().rank() == 0 ? scalars_seen + 1 : 0;
    const Tensor& sized =
        scalars_seen > kMostScalarsByChance ? call.tensors[0] : call.inputs().back();
    const bool mixes_inputs = (mixture.between_inputs || call.schema->is_in_place) && can_have_two;
    const Wide most = scalars_seen > kMostScalarsByChance
                          ? sized.numel()
                          : std::ranges::max(call.inputs(), {}, &Tensor::numel).numel();
    if ((mixes_inputs && call.input_count() < 2) ||
        (is_empty ? most > 0 : sized.numel() < kElementsToConvert)) {
      return false;
    }
    for (Tensor& input : call.inputs().subspan(lead_of(call))) input.dtype = first;
    if (mixes_inputs) call.inputs().back().dtype = second;
    for (Tensor& out : call.outs()) out.dtype = first;
    draw_outs(draw, call);
    for (Tensor& out : call.outs())
      out.dtype = mixture.out.value_or(mixes_inputs ? out.dtype : second);
    ask_for_out_dtype(call);
    const bool is_misaligned = draw.options().has(STRIDEWISE_TAKES_MISALIGNED) && draw.maybe(3);
    for (Tensor& tensor : call.tensors) {
      tensor.offset_bytes = is_misaligned && !tensor.null ? draw.between(1, 7) : 0;
      tensor.alias.reset();
      if (!spec.computes) tensor.fill.reset();
    }
    return true;
  });
}

constexpr std::array kNarrowDtypes{Dtype::Float16, Dtype::BFloat16, Dtype::Int8, Dtype::UInt8,
                                   Dtype::Int16};

bool is_on_single_elements(const Spec& spec) {
  return spec.computes && has_input(kOutOverlap, spec) && spec.row_dims == nullptr &&
         !spec.broadcasts && !spec.is_composed();
}

// The plainest call, on each value of a dtype in turn.
Case every_value_case(const Spec& spec, Dtype dtype, const DrawOptions& options) {
  TapeChoices plainest;
  Case call = draw_valid(spec, plainest, options);
  if (!contains(options.dtypes(spec), dtype)) return call;
  Case every = call;
  every.tensors.resize(call.input_count());
  every.has_out = false;
  every = with_data_in(std::move(every), dtype);
  every.tensors[0] = Tensor::of(dtype, {int64_t{1} << (8 * element_bytes(dtype))});
  every.tensors[0].fill = {Fill::Ascending};
  return with_default_outs(std::move(every));
}

}  // namespace

Case survey_case(const Spec& spec, int64_t position, DrawOptions options) {
  options.may_refuse = nullptr;  // it must reach every class, the restricted ones too
  TapeChoices plainest;
  if (position == 0) return draw_valid(spec, plainest, options);
  SeededChoices choices(mix(hash_text(spec.schema.name), position));
  if (position >= kSurveyDraws) return mixed_case(spec, mixture_at(position), choices, options);
  if (position <= std::ssize(kNarrowDtypes) && is_on_single_elements(spec))
    return every_value_case(spec, kNarrowDtypes[position - 1], options);
  if (position % kDrawsPerLongTensor != 0) return draw_case(spec, choices, options);
  return draw_steered(
      spec, choices, options, [](Draw& draw) { draw.settle_at_limit(1 << 16, 2, kMaxDrawnBytes); },
      [](Draw&, Case&) { return true; });
}

}  // namespace stridewise::suite
