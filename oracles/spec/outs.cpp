#include "oracles/spec/outs.h"

#include "oracles/case/scanner.h"
#include "oracles/case/text.h"
#include "oracles/case/values.h"
#include "oracles/interval/interval.h"
#include "oracles/spec/facts.h"
#include "oracles/spec/inputs.h"
#include "oracles/spec/shared_rules.h"

namespace stridewise::suite {
namespace {

// In bytes, of which a step counts as one.
Wide cost_of_bounds(const Case& call) {
  const Expectation expectation = expect_of_inputs(call);
  if (!expectation.formula || !expectation.has_elements()) return 0;
  if (call.spec->row_dims == nullptr) return expectation.steps;
  Wide row = 1;
  for (const int64_t dim : row_dims_of(call, 0)) {
    if (dim >= 0 && dim < call.tensors[0].rank()) row *= call.tensors[0].sizes[dim];
  }
  return std::max(expectation.steps, row * Wide{sizeof(Interval)});
}

}  // namespace

Tensor exact_out(const Case& call, const Expectation& expectation, const Result& result) {
  Tensor out = Tensor::of(result_dtype(call, expectation, &result - expectation.results.data()),
                          result.narrow_sizes());
  if (expectation.order) out.order = *expectation.order;
  return out;
}

Tensor roomy_out(const Case& call, Dtype dtype, int64_t rank) {
  constexpr Wide kLeastRoom = 64;
  constexpr Wide kMostRoom = 4096;
  Wide elements = 0;
  for (const Tensor& input : call.inputs()) elements += input.numel();
  Ints sizes(std::clamp<int64_t>(rank, 0, kMaxRank), 1);
  if (!sizes.empty()) sizes.back() = wrapped(std::clamp(4 * elements, kLeastRoom, kMostRoom));
  Tensor out = Tensor::of(category(dtype) == Category::Unknown ? Dtype::Float32 : dtype, sizes);
  out.dynamic = true;
  return out;
}

int64_t likely_out_rank(const Case& call) {
  if (call.spec->out_rank != nullptr) return call.spec->out_rank(call);
  return call.inputs().empty() ? 1 : call.inputs().front().rank();
}

void ask_for_out_dtype(Case& call) {
  if (!call.spec->out_follows_dtype || call.outs().empty()) return;
  const Dtype dtype = call.outs()[0].dtype;
  if (category(dtype) != Category::Unknown && dtype != result_dtype(call, expect_of_inputs(call)))
    call.set("dtype", Argument::of_int(static_cast<int64_t>(dtype)));
}

Case with_default_outs(Case call) {
  if (call.spec->out_follows_dtype && call.is_none("dtype")) ask_for_out_dtype(call);
  if (call.has_out) return call;
  const Expectation expectation = expect_of_inputs(call);
  Pooled<Tensor> outs;
  const auto dtype = [&] { return result_dtype(call, expectation, outs.size()); };
  while (!expectation.is_valid() && std::ssize(outs) < call.schema->out_count)
    outs.push_back(roomy_out(call, dtype(), likely_out_rank(call)));
  for (const Result& result : expectation.results) {
    Tensor out = roomy_out(call, dtype(), std::ssize(result.sizes));
    if (limit_fault(result).empty()) {
      Tensor exact = exact_out(call, expectation, result);
      out.order = exact.order;
      if (fits_int32(exact.sizes, exact.order)) out = std::move(exact);
    }
    outs.push_back(std::move(out));
  }
  call.set_outs(std::move(outs));
  return call;
}

Case with_data_in(Case call, Dtype dtype) {
  const Dtype old = call.tensors.empty() ? dtype : dtype_of(call);
  for (int64_t number = 0; number < std::ssize(call.tensors); ++number) {
    if (is_data(call, number)) call.tensors[number].dtype = dtype;
  }
  ask_for_out_dtype(call);
  if (!call.spec->computes) return call;
  for (Tensor& input : call.inputs()) mend_values(input);
  // An argument may have to name the data's dtype.
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    if (call.schema->parameters[i].role == Role::Dtype &&
        call.arguments[i] == Argument::of_int(static_cast<int64_t>(old)) &&
        expect_of_inputs(call).verdict != Verdict::Accept)
      call.arguments[i].integer = static_cast<int64_t>(dtype);
  }
  const Expectation expectation = expect_of_inputs(call);
  for (size_t out = 0; out < call.outs().size(); ++out)
    call.outs()[out].dtype = result_dtype(call, expectation, out);
  return call;
}

Wide cost_in_bytes(const Case& call) {
  return std::max(call.bytes(), call.spec->computes ? cost_of_bounds(call) : 0);
}

Case ready_to_run(Case call, Wide max_bytes) {
  // No out was written down, so the count can be wrong only by being past the limit.
  if (!call.has_out && expect_of_inputs(call).rule == kOutCount) {
    throw InputError(concat("a case may have at most ", kMaxListEntries,
                            " outs, and this call has more results"));
  }
  call = with_default_outs(std::move(call));
  if (call.bytes() > max_bytes) {
    throw InputError(concat("the tensors of a case may take at most ", wrapped(max_bytes >> 20),
                            " MiB; --max-case-mib raises the limit"));
  }
  if (call.spec->computes && cost_of_bounds(call) > max_bytes) {
    throw InputError(concat("the bounds of a case may cost at most ", wrapped(max_bytes >> 20),
                            " MiB, at 32 bytes for each element of a row or one for each product "
                            "of a matmul; --max-case-mib raises the limit"));
  }
  return call;
}

}  // namespace stridewise::suite
