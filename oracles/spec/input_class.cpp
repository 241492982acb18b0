#include "oracles/spec/input_class.h"

#include <stridewise/target.h>

#include "oracles/case/text.h"
#include "oracles/spec/facts.h"
#include "oracles/specs/table.h"

namespace stridewise::suite {
namespace {

using Classes = std::vector<InputClass>;

// Adapts a question about some tensor of the case.
template <class Predicate>
auto some_tensor(Predicate predicate) {
  return [=](const Case& call, const Expectation&) { return any_tensor(call, predicate); };
}

// Adapts a question about some out and the element count of its result.
template <class Predicate>
auto some_out(Predicate predicate) {
  return [=](const Case& call, const Expectation& expectation) {
    const auto outs = call.outs();
    for (size_t i = 0; i < std::min(outs.size(), expectation.results.size()); ++i) {
      if (predicate(outs[i], expectation.results[i].sizes)) return true;
    }
    return false;
  };
}

bool has_role(const Spec& spec, bool (*is_role)(Role)) {
  return std::ranges::any_of(spec.parameters, is_role, &Parameter::role);
}

void add_layout_classes(const Spec& spec, Classes& classes) {
  if (has_role(spec, is_tensor)) {
    classes.push_back({"mixed-orders", [](auto& call, auto&) { return has_mixed_orders(call); }});
  }
  classes.push_back({"all-reordered", [](const Case& call, auto&) {
                       return !any_data_tensor(call,
                                               [](auto& t) { return is_contiguous(t.order); });
                     }});
  classes.push_back({"equivalent-order", some_out([](const Tensor& out, const Shape& result) {
                       return !is_contiguous(out.order) &&
                              same_layout({result.begin(), result.end()}, out.order,
                                          ascending(out.rank()));
                     })});
  for (const int64_t rank : {4, 5}) {
    if (rank < spec.ranks.min || rank > spec.ranks.max) continue;
    classes.push_back({concat("channels-last-", rank, "d"), [rank](const Case& call, auto&) {
                         return any_tensor(call, [&](auto& t) { return t.rank() == rank; }) &&
                                !any_tensor(call, [](const Tensor& t) {
                                  return (t.rank() == 4 || t.rank() == 5) &&
                                         !is_channels_last(t.order);
                                });
                       }});
  }
}

void add_size_classes(const Spec& spec, Classes& classes) {
  const auto with_size = [](auto predicate) {
    return some_tensor([=](const Tensor& t) { return std::ranges::any_of(t.sizes, predicate); });
  };
  const auto empty_at = [](bool first) {
    return some_tensor([=](const Tensor& t) {
      return t.rank() > 1 && (first ? t.sizes.front() : t.sizes.back()) == 0;
    });
  };
  classes.push_back({"empty-first", empty_at(true)});
  classes.push_back({"empty-last", empty_at(false), false});
  classes.push_back({"empty-null", some_tensor([](const Tensor& t) { return t.null; })});
  classes.push_back({"empty-huge", some_tensor([](const Tensor& t) {
                       return has_huge_size(t) && t.numel() == 0;
                     })});
  classes.push_back({"size-1", with_size([](int64_t size) { return size == 1; })});
  classes.push_back({"size-3", with_size([](int64_t size) { return size == 3; })});
  classes.push_back({"size-whole-tiles", with_size([](int64_t size) {
                       return size > 0 && size % 16 == 0 && !is_huge(size);
                     })});
  classes.push_back({"size-ragged-tiles", with_size([](int64_t size) {
                       return size > 16 && size % 4 != 0 && !is_huge(size);
                     })});
  classes.push_back({"distinct-sizes", some_tensor([](const Tensor& t) {
                       return t.rank() > 1 && t.numel() > 0 && !has_duplicate(t.sizes);
                     })});
  for (const int64_t rank : {int64_t{0}, kMaxRank - 1, kMaxRank}) {
    if (rank > spec.ranks.max) continue;
    classes.push_back({concat("rank-", rank),
                       some_tensor([rank](const Tensor& t) { return t.rank() == rank; }),
                       rank >= spec.ranks.min});
  }
}

void add_argument_classes(const Spec& spec, Classes& classes) {
  bool has_integers = false;
  for (const Parameter& parameter : spec.parameters) {
    const std::string_view name = parameter.name;
    if (parameter.role == Role::TensorList) {
      classes.push_back({"empty-in-list", [name](const Case& call, auto&) {
                           const auto list = call.tensor_list(name);
                           return list.size() > 1 &&
                                  std::ranges::count(list, 0, &Tensor::numel) > 0;
                         }});
    }
    if (!is_int(parameter.role) && !is_int_list(parameter.role) &&
        parameter.role != Role::IndexTensor) {
      continue;
    }
    has_integers = true;
    classes.push_back({concat("negative-", name),
                       [name](const Case& call, auto&) { return has_negative(call, name); },
                       parameter.role == Role::Dim || parameter.role == Role::Dims});
    if (!is_int_list(parameter.role)) continue;
    classes.push_back(
        {concat("no-", name),
         [name](const Case& call, auto&) { return !call.is_none(name) && call.ints(name).empty(); },
         false});
    classes.push_back(
        {concat("long-", name),
         [name](const Case& call, auto&) { return std::ssize(call.ints(name)) > kMaxRank; },
         false});
  }
  if (has_integers) {
    classes.push_back(
        {"extreme-integer", [](auto& call, auto&) { return has_huge_argument(call); }, false});
  }
}

void add_out_classes(const Spec& spec, Classes& classes) {
  classes.push_back({"out-static", some_out([](auto& out, auto&) { return !out.dynamic; })});
  classes.push_back({"out-exact", some_out([](const Tensor& out, const Shape& result) {
                       return out.dynamic && out.capacity() == product(result);
                     })});
  classes.push_back({"out-larger", some_out([](const Tensor& out, const Shape& result) {
                       return out.numel() > product(result);
                     })});
  classes.push_back({"out-reused", some_out([](auto& out, auto&) { return out.spare > 0; })});
  classes.push_back({"out-one-short", some_out([](const Tensor& out, const Shape& result) {
                       return out.capacity() + 1 == product(result);
                     }),
                     false});
  if (spec.can_grow) {
    classes.push_back({"out-for-wrapped-result",
                       some_out([](const Tensor& out, const Shape& result) {
                         uint32_t count = 1;
                         for (const Wide size : result) count *= static_cast<uint32_t>(size);
                         return count == out.capacity() && product(result) > UINT32_MAX;
                       }),
                       false});
  }
}

void add_dtype_classes(const Spec& spec, Classes& classes) {
  for (const DtypeFacts& entry : kDtypes) {
    classes.push_back({std::string(entry.name), [dtype = entry.dtype](const Case& call, auto&) {
                         return !call.tensors.empty() && call.tensors[0].dtype == dtype;
                       }});
  }
  if (!has_role(spec, is_tensor)) return;
  for (const bool equal : {true, false}) {
    classes.push_back({equal ? "mixed-dtypes-of-one-width" : "mixed-widths",
                       [equal](const Case& call, auto&) {
                         return any_data_tensor(call, [&](const Tensor& t) {
                           const Dtype first = call.tensors[0].dtype;
                           return t.dtype != first &&
                                  (element_bytes(t.dtype) == element_bytes(first)) == equal;
                         });
                       },
                       spec.converts});
  }
}

void add_placement_classes(const Spec& spec, Classes& classes) {
  classes.push_back({"offset", some_tensor([](auto& t) { return t.offset_bytes != 0; })});
  classes.push_back({"misaligned", [](auto& call, auto&) { return is_misaligned(call); }, true,
                     STRIDEWISE_TAKES_MISALIGNED});
  if (!has_role(spec, is_tensor)) return;
  classes.push_back({"adjacent", [](auto& call, auto&) { return has_alias(call); }});
  for (const bool identical : {true, false}) {
    classes.push_back({identical ? "overlap-identical" : "overlap-partial",
                       [identical](const Case& call, const Expectation& expectation) {
                         return expectation.rule == "out.overlap" &&
                                any_tensor(call, [&](const Tensor& t) {
                                  return t.alias && (t.alias->offset_bytes == 0) == identical;
                                });
                       },
                       false, STRIDEWISE_CHECKS_OVERLAP});
  }
}

}  // namespace

const std::vector<InputClass>& classes_of(const Spec& spec) {
  static const auto kClasses = [] {
    std::vector<Classes> table;
    for (const Spec& each : all_specs()) {
      Classes& classes = table.emplace_back();
      for (const auto add : {add_layout_classes, add_size_classes, add_argument_classes,
                             add_out_classes, add_dtype_classes, add_placement_classes}) {
        add(each, classes);
      }
    }
    return table;
  }();
  return kClasses[spec.number];
}

ClassSet classify(const Case& call, const Expectation& expectation) {
  ClassSet reached;
  const Classes& classes = classes_of(*call.spec);
  for (size_t i = 0; i < classes.size(); ++i) {
    if (classes[i].valid_only && !expectation.is_valid()) continue;
    reached.set(i, classes[i].holds(call, expectation));
  }
  return reached;
}

}  // namespace stridewise::suite
