#include "oracles/spec/shared_rules.h"

#include "oracles/spec/facts.h"
#include "oracles/spec/output_mask.h"
#include "oracles/spec/outs.h"
#include "oracles/spec/overlap.h"

namespace stridewise::suite {
namespace {

std::string_view out_fault(const Case& call, const Expectation& expectation, const Result& result,
                           const Tensor& out) {
  if (!is_asked_for(call, &result - expectation.results.data()))
    return out.null && out.numel() > 0 ? kTensorNull.name : "";
  if (const auto fault = limit_fault(result); !fault.empty()) return fault;
  const Ints sizes = result.narrow_sizes();
  if (out.rank() != std::ssize(sizes)) return kOutRank;
  if (!call.spec->may_convert_to_outs &&
      !call.spec->out_takes(result_dtype(call, expectation, &result - expectation.results.data()),
                            out.dtype)) {
    return kOutDtype;
  }
  if (!fits_int32(sizes, out.order)) return kResultStrideLimit;
  if (!out.dynamic && out.sizes != sizes) return kOutSizes;
  if (product(sizes) > out.capacity()) return kOutCapacity;
  if (expectation.order && !same_layout(sizes, *expectation.order, out.order)) return kOutOrder;
  if (out.null && product(sizes) > 0) return kTensorNull;
  return "";
}

std::string_view outs_fault(const Case& call, const Expectation& expectation) {
  const auto outs = call.outs();
  if (outs.size() != expectation.results.size()) return kOutCount;
  for (size_t i = 0; i < outs.size(); ++i) {
    const auto fault = out_fault(call, expectation, expectation.results[i], outs[i]);
    if (!fault.empty()) return fault;
  }
  if (std::ranges::none_of(outs, [](const Tensor& out) { return out.alias.has_value(); }))
    return "";
  std::vector<Wide> bytes;
  bytes.reserve(outs.size());
  for (size_t i = 0; i < outs.size(); ++i) {
    bytes.push_back(times(product(expectation.results[i].sizes), element_bytes(outs[i].dtype)));
  }
  return outs_overlap(call, bytes) ? kOutOverlap.name : "";
}

bool has_out_of_another_dtype(const Case& call, const Expectation& expectation) {
  const Dtype dtype = result_dtype(call, expectation);
  return std::ranges::any_of(call.outs(), [=](const Tensor& out) { return out.dtype != dtype; });
}

// What an input that is updated shares with another would change while it is read.
bool lacks_meaning(const Case& call) {
  for (int64_t number = 0; number < call.input_count(); ++number) {
    if (!call.spec->has_dtype(call.tensors[number].dtype) && is_data(call, number)) return true;
  }
  return std::ranges::any_of(call.updated_inputs(), [&](int64_t number) {
    return call.tensors[number].is_view() || has_shared_inputs(call);
  });
}

}  // namespace

std::string_view metadata_fault(const Tensor& tensor) {
  if (category(tensor.dtype) == Category::Unknown) return kTensorDtype;
  if (tensor.rank() > kMaxRank) return kTensorRank;
  if (any_negative(tensor.sizes)) return kTensorSize;
  if (!is_permutation(tensor.order, tensor.rank())) return kTensorOrder;
  if (!fits_int32(tensor.sizes, tensor.order)) return kTensorLimit;
  return "";
}

std::string_view limit_fault(const Result& result) {
  if (std::ssize(result.sizes) > kMaxRank) return kResultRankLimit;
  const bool fits = std::ranges::all_of(result.sizes, [](Wide size) { return size <= INT32_MAX; });
  return fits ? "" : kResultSizeLimit.name;
}

Dtype result_dtype(const Case& call, const Expectation& expectation, size_t result) {
  const auto& fixed = call.spec->fixed_dtypes;
  if (result < fixed.size() && fixed[result] && (result > 0 || !expectation.dtype))
    return *fixed[result];
  if (expectation.dtype) return *expectation.dtype;
  if (call.spec->out_dtype != nullptr) return call.spec->out_dtype(dtype_of(call));
  return call.inputs().empty() ? Dtype::Float32 : dtype_of(call);
}

Expectation expect_of_inputs(const Case& call) {
  for (const Tensor& input : call.inputs()) {
    if (const auto fault = metadata_fault(input); !fault.empty()) return refuse(fault);
    if (input.null && input.numel() > 0) return refuse(kTensorNull);
  }
  Expectation expectation = call.spec->expect(call);
  if (call.spec->computes && lacks_meaning(call))
    return std::move(expectation).undefined_if(true, kNoMeaning);
  if (!call.schema->is_in_place || !expectation.is_valid()) return expectation;
  const InPlaceOverlap overlap = in_place_overlap(call);
  if (overlap == InPlaceOverlap::Harmful) return refuse(kSelfOverlap);
  return std::move(expectation).or_refuse_if(overlap == InPlaceOverlap::Harmless, kSelfOverlap);
}

Expectation expect(const Case& call) {
  for (const Tensor& out : call.outs()) {
    if (const auto fault = metadata_fault(out); !fault.empty()) return refuse(fault);
  }
  Expectation expectation = expect_of_inputs(call);
  if (call.spec->is_composed() && expectation.rule == kNoMeaning) return expectation;
  // PyTorch then takes the out's dtype, and another kernel may as well hold to the inferred one.
  if (call.spec->out_follows_dtype && call.is_none("dtype") && expectation.dtype &&
      has_out_of_another_dtype(call, expectation))
    return {.verdict = Verdict::Either, .rule = kNoMeaning};
  if (!expectation.is_valid() || call.schema->is_in_place) return expectation;
  const auto fault = call.has_out ? outs_fault(call, expectation)
                                  : outs_fault(with_default_outs(call), expectation);
  if (!fault.empty()) {
    // The results stay, for the draws and the classes of input to look at.
    expectation.verdict = Verdict::Refuse;
    expectation.rule = fault;
    return expectation;
  }
  if (expectation.formula && !std::ranges::all_of(call.outs(), has_arithmetic, &Tensor::dtype))
    return std::move(expectation).undefined_if(true, kNoMeaning);
  if (call.spec->may_convert_to_outs && has_out_of_another_dtype(call, expectation)) {
    return std::move(expectation).or_refuse_if(true, kOutDtype);
  }
  const bool null_with_room = std::ranges::any_of(
      call.outs(), [](const Tensor& out) { return out.null && out.capacity() > 0; });
  return std::move(expectation).or_refuse_if(null_with_room, kTensorNull);
}

}  // namespace stridewise::suite
