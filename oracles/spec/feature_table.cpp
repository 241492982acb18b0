// The table of features: the traits of bugs, and the kinds of input that kernels get wrong.
#include "oracles/case/text.h"
#include "oracles/case/values.h"
#include "oracles/spec/facts.h"
#include "oracles/spec/features.h"
#include "oracles/spec/inputs.h"

namespace stridewise::suite {
namespace {

using enum Feature::Reach;

Feature::Reach reach_if(bool condition, Feature::Reach otherwise = Optional) {
  return condition ? ByValidCall : otherwise;
}

// These adapt a question about the call alone, about some tensor, about some size, and about some
// out and the sizes of its result.
template <class Predicate>
auto the_call(Predicate predicate) {
  return [=](const Case& call, const Expectation&) { return predicate(call); };
}

template <class Predicate>
auto some_tensor(Predicate predicate) {
  return [=](const Case& call, const Expectation&) {
    return any_tensor(call, [&](const Tensor& t) { return !t.absent && predicate(t); });
  };
}

template <class Predicate>
auto some_size(Predicate predicate) {
  return some_tensor([=](const Tensor& t) { return std::ranges::any_of(t.sizes, predicate); });
}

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

bool is_extreme(const Case& call, const Expectation& expectation) {
  if (!has_huge_argument(call) && std::ranges::none_of(call.inputs(), has_huge_size)) return false;
  return volume_of(call, expectation) >= kExtreme ||
         any_integer(call, [](int64_t value, auto&) { return magnitude(value) >= kExtreme; });
}

bool is_resized(const Case& call, const Expectation& expectation) {
  if (!expectation.is_valid()) return std::ranges::any_of(call.outs(), &Tensor::dynamic);
  return some_out([](const Tensor& out, const Shape& result) {
    return out.dynamic && (out.spare > 0 || !std::ranges::equal(out.sizes, result));
  })(call, expectation);
}

bool is_empty(const Case& call, const Expectation& expectation) {
  const auto has_zero = [](const auto& each) { return contains(each.sizes, 0); };
  // Batch norm has two results that are empty unless it trains.
  const size_t results = call.schema->out_count > 1
                             ? std::min<size_t>(expectation.results.size(), 1)
                             : expectation.results.size();
  return std::ranges::any_of(call.inputs(), [&](auto& t) { return !t.absent && has_zero(t); }) ||
         std::ranges::any_of(std::span(expectation.results).first(results), has_zero);
}

bool is_at_rank_limit(const Case& call) {
  const auto is_long = [](const Ints& list) { return std::ssize(list) >= kMaxRank - 1; };
  return std::ranges::any_of(call.arguments, is_long, &Argument::ints) ||
         std::ranges::any_of(call.tensors, is_long, &Tensor::sizes);
}

bool is_expanded(const Tensor& tensor) {
  for (size_t dim = 0; dim < tensor.strides.size(); ++dim) {
    if (tensor.strides[dim] == 0 && tensor.sizes[dim] > 1) return true;
  }
  return false;
}

bool has_other_index_dtype(const Case& call) {
  return any_tensor(call, [&](const Tensor& t) {
    return t.dtype != Dtype::Int64 && call.is_index(&t - call.tensors.data());
  });
}

bool is_broadcast(const Case& call) {
  return std::ranges::any_of(call.inputs(),
                             [&](auto& t) { return t.sizes != call.tensors[0].sizes; });
}

// A 16-bit sum of so many ones has gone wrong.
bool has_long_row(const Case& call) {
  constexpr int64_t kLongRow = 2049;
  const auto is_long = [](const Tensor& input) { return input.numel() > kLongRow; };
  const auto input = std::ranges::find_if(call.inputs(), is_long);
  if (input == call.inputs().end()) return false;
  const Ints dims = row_dims_of(call, input - call.inputs().begin());
  Wide length = 1;
  for (int64_t dim = 0; dim < input->rank(); ++dim)
    length *= contains(dims, dim) ? input->sizes[dim] : 1;
  return length > kLongRow;
}

bool suits_any_shape(const Feature& feature) {
  return dtype_named(feature.name) || feature.name.starts_with("values-") ||
         feature.name == "inner-start";
}

class FeatureTable {
 public:
  explicit FeatureTable(const Spec& spec) : spec_(spec), rows_(kMaxTraits) {
    for (const Parameter& parameter : spec.schema.parameters) {
      if (!is_tensor(parameter.role) || parameter.holds_indices || parameter.is_mask ||
          parameter.is_side)
        continue;
      data_inputs_ += parameter.role == Role::TensorList ? 2 : 1;
    }
    add_layouts();
    add_views();
    add_sizes();
    add_arguments();
    add_outs();
    add_dtypes();
    add_placement();
    if (spec.computes && data_inputs_ > 0) add_numbers();
    for (Feature& feature : rows_) {
      if (contains(spec.lacks, feature.name) || (spec.is_composed() && !suits_any_shape(feature)))
        feature.reach = Optional;
    }
  }

  std::vector<Feature> rows() && { return std::move(rows_); }

 private:
  void add(Feature feature) { rows_.push_back(std::move(feature)); }

  void add(Trait trait, std::string phrase, Feature feature) {
    feature.phrase = std::move(phrase);
    rows_[static_cast<size_t>(trait)] = std::move(feature);
  }

  void add_about_outs(Feature feature) {
    feature.is_about_outs = true;
    if (!spec_.schema.is_in_place) add(std::move(feature));
  }

  void add_layouts() {
    add(Trait::Reordered, "a tensor is not contiguous",
        {"reordered", some_tensor([](auto& t) { return !is_contiguous(t.order); }), Optional});
    add(Trait::ChannelsLast, "a tensor is channels-last",
        {"channels-last", some_tensor([](auto& t) { return is_channels_last(t.order); }),
         Optional});
    add({"mixed-orders", the_call(has_mixed_orders), reach_if(data_inputs_ > 0)});
    add({"all-reordered", [](const Case& call, auto&) {
           // A weight, or the result of a reduction, may have no other order.
           return !any_data_tensor(call, [&](const Tensor& t) {
             return is_contiguous(t.order) &&
                    (t.rank() > 1 || !call.spec->computes || &t == call.tensors.data());
           });
         }});
    add_about_outs({"equivalent-order", some_out([](const Tensor& out, const Shape& result) {
                      return !is_contiguous(out.order) && out.rank() == std::ssize(result) &&
                             same_layout({result.begin(), result.end()}, out.order,
                                         ascending(out.rank()));
                    })});
    for (const int64_t rank : {4, 5}) {
      if (rank < spec_.ranks.min || rank > spec_.ranks.max) continue;
      add({concat("channels-last-", rank, "d"), [rank](const Case& call, auto&) {
             return any_tensor(call, [&](auto& t) { return t.rank() == rank; }) &&
                    !any_tensor(call, [](const Tensor& t) {
                      return (t.rank() == 4 || t.rank() == 5) && !is_channels_last(t.order);
                    });
           }});
    }
  }

  void add_views() {
    const Feature::Reach reach = reach_if(data_inputs_ > 0 && !spec_.reads_storage);
    const bool is_all_written = spec_.schema.is_in_place && data_inputs_ == 1;
    add(Trait::Strided, "an input is a strided view",
        {"strided", some_tensor([](auto& t) { return !t.strides.empty(); }), reach,
         STRIDEWISE_TAKES_STRIDES});
    add(Trait::Expanded, "an input has a stride of 0",
        {"expanded", some_tensor(is_expanded), is_all_written ? Optional : reach,
         STRIDEWISE_TAKES_STRIDES});
    add(Trait::Start, "an input starts inside its storage",
        {"inner-start", some_tensor([](auto& t) { return t.start != 0; }), reach,
         STRIDEWISE_TAKES_STRIDES});
    add(Trait::Shared, "inputs share a storage",
        {"shared-storage", the_call(has_shared_inputs),
         reach_if(data_inputs_ > 1 &&
                  std::ranges::none_of(spec_.schema.parameters, &Parameter::is_updated))});
    add({"any-bool", some_tensor(has_other_trues),
         reach_if(data_inputs_ > 0 && spec_.has_dtype(Dtype::Bool)), STRIDEWISE_TAKES_ANY_BOOL});
    if (spec_.computes) rows_.back().needs_dtype = Dtype::Bool;
    // A wrong number says itself what is unusual about the inputs that it was made of.
    if (spec_.computes) return;
    add(Trait::Contents, "the data has certain values",
        {"given-contents",
         [](const Case& call, auto&) {
           return any_data_tensor(call, std::mem_fn(&Tensor::has_contents));
         },
         Optional});
  }

  void add_numbers() {
    const bool has_rows = spec_.row_dims != nullptr;
    for (const Fill::Family family :
         has_rows ? std::vector{Fill::Sparse, Fill::Special, Fill::Offset, Fill::Ties, Fill::Logits}
                  : std::vector{Fill::Edges, Fill::Wide, Fill::Near}) {
      add({concat("values-", Fill::kNames[family]),
           some_tensor([=](const Tensor& t) { return t.fill && t.fill->family == family; })});
    }
    if (has_rows) add({"long-row", the_call(has_long_row)});
    if (!spec_.broadcasts) return;
    add(Trait::Broadcast, "an input is broadcast", {"broadcast", the_call(is_broadcast)});
    add({"one-element-operand", [](const Case& call, const Expectation& expectation) {
           return std::ranges::count(call.inputs(), 1, &Tensor::numel) > 0 &&
                  !expectation.results.empty() && product(expectation.results[0].sizes) > 1;
         }});
  }

  void add_sizes() {
    add(Trait::Extreme, "", {"extreme", is_extreme, Optional});  // it shows in the next one's words
    add(Trait::LargeSize, "a size",
        {"large-size",
         [](const Case& call, auto&) { return std::ranges::any_of(call.inputs(), has_huge_size); },
         Optional});
    add(Trait::Empty, "a tensor is empty", {"empty", is_empty, Optional});
    add(Trait::Null, "data is null", {"empty-null", some_tensor([](auto& t) { return t.null; })});
    add(Trait::RankLimit, "a rank or a list is at the limit",
        {"rank-limit", the_call(is_at_rank_limit), Optional});
    const auto of_rank = [&](int64_t rank) -> Feature {
      return {concat("rank-", rank),
              some_tensor([rank](const Tensor& t) { return t.rank() == rank; }),
              rank > spec_.ranks.max ? Optional : reach_if(rank >= spec_.ranks.min, ByAnyCall)};
    };
    Feature rank_zero = of_rank(0);
    // A reduction of a vector has a result of rank 0, and is the plainest there is.
    if (spec_.computes && data_inputs_ > 0) {
      rank_zero.holds = [](const Case& call, auto&) {
        return std::ranges::count(call.inputs(), 0, &Tensor::rank) > 0;
      };
    }
    add(Trait::RankZero, "a tensor has rank 0", std::move(rank_zero));
    add(of_rank(kMaxRank - 1));
    add(of_rank(kMaxRank));
    add({"empty-first", some_tensor([](auto& t) { return t.rank() > 1 && t.sizes.front() == 0; })});
    add({"empty-last", some_tensor([](auto& t) { return t.rank() > 1 && t.sizes.back() == 0; }),
         ByAnyCall});
    add({"empty-huge", some_tensor([](auto& t) { return has_huge_size(t) && t.numel() == 0; })});
    add({"size-1", some_size([](int64_t size) { return size == 1; })});
    add({"size-3", some_size([](int64_t size) { return size == 3; })});
    add({"size-whole-tiles",
         some_size([](int64_t size) { return size > 0 && size % 16 == 0 && !is_huge(size); })});
    add({"size-ragged-tiles",
         some_size([](int64_t size) { return size > 16 && size % 4 != 0 && !is_huge(size); })});
    add({"distinct-sizes", some_tensor([](auto& t) {
           return t.rank() > 1 && !has_duplicate(t.sizes) && t.numel() > 0;
         })});
  }

  void add_argument(size_t position, const Parameter& parameter) {
    const auto trait = [=](Trait first) {
      return static_cast<Trait>(static_cast<size_t>(first) + position);
    };
    const auto argument = [=](const auto& predicate) {
      return
          [=](const Case& call, const Expectation&) { return predicate(call.arguments[position]); };
    };
    const auto integer = [&parameter](auto predicate) {
      return [=, own = &parameter](const Case& call, const Expectation&) {
        return any_integer(
            call, [&](int64_t value, auto& each) { return &each == own && predicate(value); });
      };
    };
    const std::string& name = parameter.name;
    const Role role = parameter.role;
    if (role == Role::Dtype && spec_.out_follows_dtype) return;  // the out's dtype tells of it
    if (role == Role::Bool) {
      add(trait(Trait::Argument), name + " is true",
          {"true-" + name, argument([](auto& value) { return value.integer != 0; }), Optional});
    } else if (role == Role::MemoryFormat) {
      add(trait(Trait::Argument), name + " is given",
          {"given-" + name,
           argument([](auto& value) { return value.kind != Argument::Kind::None; }), Optional});
    } else if (is_int(role) || is_int_list(role) || parameter.holds_indices) {
      has_integers_ = true;
      add(trait(Trait::Argument), name + " is negative",
          {"negative-" + name, integer([](int64_t value) { return value < 0; }),
           reach_if(role == Role::Dim || role == Role::Dims, ByAnyCall)});
      add(trait(Trait::LargeArgument), name, {"large-" + name, integer(is_huge), Optional});
    } else if (spec_.computes && (parameter.is_optional || parameter.fallback)) {
      add(trait(Trait::Argument), name + " is given",
          {"given-" + name, argument([usual = parameter.fallback.value_or(Argument::none())](
                                         auto& value) { return value != usual; })});
    } else if (role == Role::TensorList) {
      add({"empty-in-list", [name](const Case& call, auto&) {
             const auto list = call.tensor_list(name);
             return list.size() > 1 && std::ranges::count(list, 0, &Tensor::numel) > 0;
           }});
    }
    if (!is_int_list(role)) return;
    add({"no-" + name, argument([](auto& list) {
           return list.kind != Argument::Kind::None && list.ints.empty();
         }),
         ByAnyCall});
    // Where the list gives the result its rank, a long one may break no rule but the outs' limit.
    add({"long-" + name, argument([](auto& list) { return std::ssize(list.ints) > kMaxRank; }),
         ByAnyCall, 0, /*is_about_outs=*/is_listed_by(kResultRankLimit, spec_)});
  }

  void add_arguments() {
    for (size_t i = 0; i < spec_.schema.parameters.size(); ++i)
      add_argument(i, spec_.schema.parameters[i]);
    if (has_integers_) add({"extreme-integer", the_call(has_huge_argument), ByAnyCall});
  }

  void add_outs() {
    add(Trait::Resized, "an out is resized", {"out-resized", is_resized, Optional});
    add_about_outs({"out-static", some_out([](auto& out, auto&) { return !out.dynamic; })});
    add_about_outs({"out-exact", some_out([](auto& out, auto& result) {
                      return out.dynamic && out.capacity() == product(result);
                    })});
    add_about_outs({"out-larger", some_out([](auto& out, auto& result) {
                      return out.numel() > product(result);
                    })});
    add_about_outs({"out-reused", some_out([](auto& out, auto&) { return out.spare > 0; })});
    add_about_outs({"out-one-short", some_out([](auto& out, auto& result) {
                      return out.capacity() + 1 == product(result);
                    }),
                    ByAnyCall});
    if (!spec_.can_grow) return;
    add_about_outs({"out-for-wrapped-result", some_out([](const Tensor& out, const Shape& result) {
                      uint32_t count = 1;
                      for (const Wide size : result) count *= static_cast<uint32_t>(size);
                      return count == out.capacity() && product(result) > UINT32_MAX;
                    }),
                    ByAnyCall});
  }

  void add_dtypes() {
    add(Trait::MixedDtypes, "dtypes are mixed",
        {"mixed-dtypes", the_call(has_mixed_dtypes), Optional});
    add(Trait::OtherDtype, "the dtype is not " + dtype_name(usual_dtype(spec_)),
        {"other-dtype",
         [](const Case& call, auto&) {
           return any_data_tensor(call,
                                  [&](auto& t) { return t.dtype != usual_dtype(*call.spec); });
         },
         Optional});
    if (spec_.index_bound != nullptr) {
      add(Trait::OtherIndexDtype, "the index is not int64",
          {"other-index-dtype", the_call(has_other_index_dtype), Optional});
    }
    for (const DtypeFacts& entry : kDtypes) {
      add({std::string(entry.name),
           [dtype = entry.dtype](const Case& call, auto&) {
             return !call.tensors.empty() && dtype_of(call) == dtype;
           },
           reach_if(spec_.has_dtype(entry.dtype))});
      if (spec_.computes) rows_.back().needs_dtype = entry.dtype;
    }
    if (data_inputs_ == 0) return;
    for (const bool equal : {true, false}) {
      add({equal ? "mixed-dtypes-of-one-width" : "mixed-widths",
           [equal](const Case& call, auto&) {
             return any_data_tensor(call, [&](const Tensor& t) {
               const Dtype first = dtype_of(call);
               return t.dtype != first && (element_bytes(t.dtype) == element_bytes(first)) == equal;
             });
           },
           reach_if(spec_.converts, spec_.computes ? Optional : ByAnyCall), 0, !spec_.converts});
    }
  }

  void add_placement() {
    add(Trait::Offset, "data is off its usual alignment",
        {"offset", some_tensor([](auto& t) { return t.offset_bytes != 0; })});
    add({"misaligned", the_call(is_misaligned), ByValidCall, STRIDEWISE_TAKES_MISALIGNED});
    const bool has_both = data_inputs_ > 0 && !spec_.schema.is_in_place;
    add(Trait::Adjacent, "an out is adjacent to another tensor",
        {"adjacent", the_call(has_placed_out), reach_if(has_both), 0, true});
    if (!has_both) return;
    for (const bool identical : {true, false}) {
      add_about_outs({identical ? "overlap-identical" : "overlap-partial",
                      [identical](const Case& call, const Expectation& expectation) {
                        return expectation.rule == kOutOverlap &&
                               std::ranges::any_of(call.outs(), [&](const Tensor& t) {
                                 return t.alias && (t.alias->offset_bytes == 0) == identical;
                               });
                      },
                      ByAnyCall, STRIDEWISE_CHECKS_OVERLAP});
    }
  }

  const Spec& spec_;
  std::vector<Feature> rows_;
  int data_inputs_ = 0;  // a list counts as 2
  bool has_integers_ = false;
};

}  // namespace

std::vector<Feature> list_features(const Spec& spec) { return FeatureTable(spec).rows(); }

}  // namespace stridewise::suite
