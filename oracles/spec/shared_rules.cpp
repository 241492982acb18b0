#include "oracles/spec/shared_rules.h"

#include "oracles/spec/outs.h"
#include "oracles/specs/table.h"

namespace stridewise::suite {
namespace {

constexpr Rule kSharedRules[] = {
    {"tensor.dtype", "a tensor's dtype is a known one"},
    {"tensor.rank", "a tensor's rank is at most 16"},
    {"tensor.size", "a tensor's sizes are 0 or more"},
    {"tensor.order", "a tensor's dim order names each dimension once"},
    {"tensor.limit", "a tensor's sizes and strides fit int32"},
    {"tensor.null", "data is null only where there are no elements"},
    {"result.rank_limit", "the result's rank is at most 16"},
    {"result.size_limit", "the result's sizes fit int32"},
    {"result.stride_limit", "the result's strides, in the out's dim order, fit int32"},
    {"out.count", "there is one out for each result"},
    {"out.rank", "an out has the rank of its result"},
    {"out.dtype", "an out has a dtype that the operator can write its result in"},
    {"out.sizes", "a static out has the sizes of its result"},
    {"out.capacity", "a dynamic out has room for its result"},
    {"out.order", "the out has the layout asked for"},
    {"out.overlap", "a result shares no byte with an input or another result"},
};

bool applies(std::string_view rule, const Spec& spec) {
  if (rule == "result.rank_limit" || rule == "result.size_limit" || rule == "out.order") {
    return contains(spec.also_breaks, rule);
  }
  // A stride passes int32 only as the product of two sizes, with a third dimension outside them.
  if (rule == "result.stride_limit") return spec.ranks.max >= 3;
  if (rule == "out.count") return spec.out_is_list;
  if (rule == "out.dtype") return spec.out_takes != any_dtype && !spec.may_convert_to_outs;
  if (rule == "out.overlap") return is_tensor(spec.parameters.front().role);
  return true;
}

std::string_view out_fault(const Case& call, const Expectation& expectation, const Result& result,
                           const Tensor& out) {
  if (const auto fault = limit_fault(result); !fault.empty()) return fault;
  const Ints sizes = result.narrow_sizes();
  if (out.rank() != std::ssize(sizes)) return "out.rank";
  if (!call.spec->may_convert_to_outs &&
      !call.spec->out_takes(result_dtype(call, expectation), out.dtype)) {
    return "out.dtype";
  }
  if (!fits_int32(sizes, out.order)) return "result.stride_limit";
  if (!out.dynamic && out.sizes != sizes) return "out.sizes";
  if (product(sizes) > out.capacity()) return "out.capacity";
  if (expectation.order && !same_layout(sizes, *expectation.order, out.order)) return "out.order";
  if (out.null && product(sizes) > 0) return "tensor.null";
  return "";
}

std::string_view outs_fault(const Case& call, const Expectation& expectation) {
  const auto outs = call.outs();
  if (outs.size() != expectation.results.size()) return "out.count";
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
  return outs_overlap(call, bytes) ? "out.overlap" : "";
}

bool has_out_of_another_dtype(const Case& call, const Expectation& expectation) {
  const Dtype dtype = result_dtype(call, expectation);
  return std::ranges::any_of(call.outs(), [=](const Tensor& out) { return out.dtype != dtype; });
}

}  // namespace

std::string_view metadata_fault(const Tensor& tensor) {
  if (category(tensor.dtype) == Category::Unknown) return "tensor.dtype";
  if (tensor.rank() > kMaxRank) return "tensor.rank";
  if (any_negative(tensor.sizes)) return "tensor.size";
  if (!is_permutation(tensor.order, tensor.rank())) return "tensor.order";
  if (!fits_int32(tensor.sizes, tensor.order)) return "tensor.limit";
  return "";
}

std::string_view limit_fault(const Result& result) {
  if (std::ssize(result.sizes) > kMaxRank) return "result.rank_limit";
  const bool fits = std::ranges::all_of(result.sizes, [](Wide size) { return size <= INT32_MAX; });
  return fits ? "" : "result.size_limit";
}

Dtype result_dtype(const Case& call, const Expectation& expectation) {
  if (expectation.dtype) return *expectation.dtype;
  return call.inputs().empty() ? Dtype::Float32 : call.inputs().front().dtype;
}

Expectation expect_of_inputs(const Case& call) {
  for (const Tensor& input : call.inputs()) {
    if (const auto fault = metadata_fault(input); !fault.empty()) return refuse(fault);
    if (input.null && input.numel() > 0) return refuse("tensor.null");
  }
  return call.spec->expect(call);
}

Expectation expect(const Case& call) {
  for (const Tensor& out : call.outs()) {
    if (const auto fault = metadata_fault(out); !fault.empty()) return refuse(fault);
  }
  Expectation expectation = expect_of_inputs(call);
  if (!expectation.is_valid()) return expectation;
  const auto fault = call.has_out ? outs_fault(call, expectation)
                                  : outs_fault(with_default_outs(call), expectation);
  if (!fault.empty()) {
    // The results stay, for the draws and the classes of input to look at.
    expectation.verdict = Verdict::Refuse;
    expectation.rule = fault;
    return expectation;
  }
  if (call.spec->may_convert_to_outs && has_out_of_another_dtype(call, expectation)) {
    return std::move(expectation).or_refuse_if(true, "out.dtype");
  }
  const bool null_with_room = std::ranges::any_of(
      call.outs(), [](const Tensor& out) { return out.null && out.capacity() > 0; });
  return std::move(expectation).or_refuse_if(null_with_room, "tensor.null");
}

const std::vector<Rule>& rules_of(const Spec& spec) {
  static const auto kRules = [] {
    std::vector<std::vector<Rule>> table;
    for (const Spec& each : all_specs()) {
      table.push_back(each.rules);
      for (const Rule& rule : kSharedRules) {
        if (applies(rule.name, each)) table.back().push_back(rule);
      }
    }
    return table;
  }();
  return kRules[spec.number];
}

std::string_view demand_of(const Spec& spec, std::string_view rule) {
  for (const auto rules :
       {std::span<const Rule>(spec.rules), std::span<const Rule>(kSharedRules)}) {
    const auto found = std::ranges::find(rules, rule, &Rule::name);
    if (found != rules.end()) return found->demand;
  }
  return "PyTorch both accepts and refuses such calls";
}

Address address_of(const Case& call, int64_t number) {
  Address address{number, 0};
  while (const auto& alias = call.tensors[address.root].alias) {
    address = {alias->tensor, address.offset_bytes + alias->offset_bytes};
  }
  return address;
}

bool outs_overlap(const Case& call, std::span<const Wide> out_bytes) {
  const int64_t inputs = call.input_count();
  std::vector<Address> starts;
  std::vector<Wide> ends;
  for (int64_t number = 0; number < std::ssize(call.tensors); ++number) {
    const Address start = address_of(call, number);
    const Wide end = start.offset_bytes + (number < inputs ? call.tensors[number].capacity_bytes()
                                                           : out_bytes[number - inputs]);
    for (int64_t other = 0; other < number; ++other) {
      if (starts[other].root == start.root &&
          std::max(start.offset_bytes, starts[other].offset_bytes) < std::min(end, ends[other])) {
        return true;
      }
    }
    starts.push_back(start);
    ends.push_back(end);
  }
  return false;
}

}  // namespace stridewise::suite
