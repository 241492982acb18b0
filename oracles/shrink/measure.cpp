#include "oracles/shrink/measure.h"

#include "oracles/draw/draw_outs.h"
#include "oracles/draw/generate.h"
#include "oracles/draw/perturb.h"
#include "oracles/shrink/dimensions.h"
#include "oracles/shrink/refit.h"
#include "oracles/spec/facts.h"
#include "oracles/spec/shared_rules.h"

namespace stridewise::suite {
namespace {

// Kernels have paths of their own for low ranks. A bug that shows at this many more shows at all.
constexpr int64_t kRanksTried = 2;
constexpr int64_t kHighestSpecialRank = 5;

constexpr uint64_t kDrawnNeighbours = 64;
constexpr int64_t kSpareElements = 32;

// The first completion of `edited` that has the rule and the traits of `model`, and that `suits`.
template <class Suits>
std::optional<Case> completed_like(Case edited, const Case& model, Suits suits) {
  const Profile wanted = Profile::of(model);
  std::optional<Case> found;
  offer_refitted(std::move(edited), model, {wanted.rule}, [&](Case call) {
    mend_attributes(call);
    const Expectation expectation = expect(call);
    const Profile profile = Profile::of(call, expectation);
    if (expectation.rule != kNoMeaning && profile.rule == wanted.rule &&
        profile.traits.includes(wanted.telling_traits()) && suits(profile)) {
      found = std::move(call);
    }
    return found.has_value();
  });
  return found;
}

// The dtype of the data may be named by an argument, and that of a result follow a side input's.
// Returns whether the call has changed.
bool retype_companions(Case& call, const std::function<Dtype(Dtype)>& other) {
  const Case before = call;
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    const Parameter& parameter = call.schema->parameters[i];
    Argument& argument = call.arguments[i];
    if (parameter.role == Role::Dtype && argument.kind != Argument::Kind::None) {
      argument.integer = static_cast<int64_t>(other(static_cast<Dtype>(argument.integer)));
    } else if (parameter.role == Role::Dtype && !call.outs().empty()) {
      argument = Argument::of_int(static_cast<int64_t>(call.outs()[0].dtype));
    } else if (parameter.is_side && argument.kind == Argument::Kind::Tensors) {
      Tensor& side = call.tensors[call.tensors_before(i)];
      side.dtype = other(side.dtype);
      side.offset_bytes = 0;
    }
  }
  return call != before;
}

// Each dtype of the data becomes another. Addresses keep their distance in elements.
std::optional<Case> retyped_by(const Case& call, const std::function<Dtype(Dtype)>& other) {
  Case edited = call;
  for (int64_t number = 0; number < std::ssize(call.tensors); ++number) {
    if (!is_data(call, number)) continue;
    Tensor& tensor = edited.tensors[number];
    const auto rescale = [&](int64_t& bytes, Dtype unit) {
      if (bytes % element_bytes(unit) != 0) return;
      bytes = wrapped(Wide{bytes} / element_bytes(unit) * element_bytes(other(unit)));
    };
    rescale(tensor.offset_bytes, tensor.dtype);
    tensor.offset_bytes %= kAlignmentBytes;
    if (tensor.alias) {
      const bool follows = tensor.alias->offset_bytes > 0;
      rescale(tensor.alias->offset_bytes,
              follows ? call.tensors[tensor.alias->tensor].dtype : tensor.dtype);
    }
    tensor.dtype = other(tensor.dtype);
  }
  const Profile wanted = Profile::of(edited);
  const auto completed = [&] {
    return completed_like(edited, call, [&](const Profile& profile) {
      return profile.dtype == wanted.dtype && profile.other_dtypes == wanted.other_dtypes;
    });
  };
  if (std::optional<Case> found = completed()) return found;
  return retype_companions(edited, other) ? completed() : std::nullopt;
}

std::optional<Case> exchanged(const Case& call, Dtype a, Dtype b) {
  return retyped_by(call, [=](Dtype dtype) { return dtype == a ? b : dtype == b ? a : dtype; });
}

// The highest rank up to which the call still fails when it is given more dimensions of size 1.
int64_t max_rank_of(Case call, const std::function<bool(const Case&)>& fails) {
  const Profile start = Profile::of(call);
  if (!start.is_valid() || start.traits.has(Trait::Extreme)) return kMaxRank;
  for (int64_t rank = start.rank; rank < start.rank + kRanksTried && rank <= kHighestSpecialRank;
       ++rank) {
    std::optional<Case> higher;
    for (const auto offer_grown : {offer_with_leading_dim, offer_with_extra_dim}) {
      bool was_tried = false;
      offer_grown(call, [&](Case edited) {
        const std::optional<Case> grown = completed_like(
            std::move(edited), call, [&](const Profile& each) { return each.rank == rank + 1; });
        was_tried |= grown.has_value();
        if (grown && fails(*grown)) higher = grown;
        return higher.has_value();
      });
      if (!was_tried) return kMaxRank;  // nothing shows that it stops here
      if (higher) break;
    }
    if (!higher) return rank;
    call = std::move(*higher);
  }
  return kMaxRank;
}

}  // namespace

std::optional<Case> in_dtype(const Case& call, Dtype dtype) {
  if (call.tensors.empty() || dtype_of(call) == dtype) return call;
  return exchanged(call, dtype_of(call), dtype);
}

std::vector<Case> in_every_dtype(const Case& call) {
  std::vector<Case> calls;
  for (const DtypeFacts& first : kDtypes) {
    const std::optional<Case> retyped = in_dtype(call, first.dtype);
    if (retyped) calls.push_back(*retyped);
    for (const Dtype partner : Profile::of(call).other_dtypes.list()) {
      for (const DtypeFacts& second : kDtypes) {
        const Dtype own = dtype_of(call);
        std::optional<Case> pair = retyped_by(call, [&](Dtype dtype) {
          return dtype == own ? first.dtype : dtype == partner ? second.dtype : dtype;
        });
        if (pair && pair != retyped) calls.push_back(std::move(*pair));
      }
    }
  }
  return calls;
}

std::vector<Case> neighbours_of(const Case& call, const DrawOptions& options) {
  std::vector<Case> calls;
  const auto add = [&](Case near) {
    mend_attributes(near);
    if (is_drawable(near) && near != call && !contains(calls, near))
      calls.push_back(std::move(near));
  };
  // What a bug does depends most on whether there is anything to read, and room to write.
  Case roomy = call;
  for (Tensor& out : roomy.outs()) {
    out.dynamic = true;
    out.spare += kSpareElements;
  }
  add(roomy);
  for (int64_t input = 0; input < call.input_count(); ++input) {
    for (int64_t dim = 0; dim < std::min(call.tensors[input].rank(), kHighestSpecialRank); ++dim) {
      Case emptied = call;
      emptied.tensors[input].sizes[dim] = 0;
      add(emptied);
      emptied.tensors[input].null = true;
      add(emptied);
    }
  }
  for (uint64_t seed = 0; seed < kDrawnNeighbours; ++seed) {
    SeededChoices choices(seed);
    Draw draw(*call.spec, choices, options);
    Case near = call;
    if (seed % 2 == 1 && expect_of_inputs(near).is_valid()) perturb(draw, near);
    draw_outs(draw, near);
    add(std::move(near));
  }
  return calls;
}

Extent measure_extent(const FailingCase& minimal, const std::vector<std::string>& variants,
                      const FailsAlike& fails) {
  const Case& call = minimal.call;
  const size_t own_variant = minimal.failure.variant;
  const Profile profile = Profile::of(call);
  Extent extent{.dtypes = profile.dtype, .mixed_with = profile.other_dtypes};
  std::vector<Case> failing{call};
  const auto take = [&](std::optional<Case> other) {
    if (!other || contains(failing, *other) || !fails(*other, own_variant)) return;
    const Profile its = Profile::of(*other);
    extent.dtypes = extent.dtypes | its.dtype;
    extent.mixed_with = extent.mixed_with | its.other_dtypes;
    failing.push_back(std::move(*other));
  };
  for (const DtypeFacts& each : kDtypes) {
    take(in_dtype(call, each.dtype));
    for (const Dtype partner : profile.other_dtypes.list())
      take(exchanged(call, partner, each.dtype));
  }
  // A variant in which only some of those fail has a symptom of its own.
  for (size_t variant = 0; variant < variants.size() && !variants[variant].empty(); ++variant) {
    if (variant == own_variant ||
        std::ranges::all_of(failing, [&](const Case& each) { return fails(each, variant); })) {
      extent.variants.push_back(variants[variant]);
    }
  }
  extent.max_rank = max_rank_of(call, [&](const Case& each) { return fails(each, own_variant); });
  return extent;
}

}  // namespace stridewise::suite
