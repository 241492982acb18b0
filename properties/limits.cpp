#include "properties/limits.h"

#include "oracles/draw/draw_outs.h"
#include "oracles/draw/generate.h"
#include "oracles/spec/facts.h"
#include "oracles/spec/outs.h"
#include "oracles/spec/shared_rules.h"

namespace stridewise::suite {
namespace {

constexpr int64_t kPositionsPerRound = 96;
constexpr int64_t kPastInt32 = int64_t{1} << 31;
constexpr int kLargeRounds = 20;

// A bound costs as much as comparing a hundred copies.
constexpr int kMostComputedBits = 18;

using Suits = std::function<bool(const Case&, const Expectation&)>;

// `edit` comes before the question whether a case suits.
std::optional<Case> draw_suitable(const Spec& spec, Choices& choices, const DrawOptions& options,
                                  const std::function<void(Draw&)>& aim, const Suits& suits,
                                  const std::function<void(Draw&, Case&)>& edit = {}) {
  bool is_found = false;
  Case found = draw_steered(spec, choices, options, aim, [&](Draw& draw, Case& call) {
    if (edit) edit(draw, call);
    const Expectation expectation = expect(call);
    is_found = expectation.verdict == Verdict::Accept && is_drawable(call, draw.most_bytes()) &&
               !(options.may_refuse && options.may_refuse(call)) && suits(call, expectation);
    return is_found;
  });
  return is_found ? std::optional(std::move(found)) : std::nullopt;
}

Wide result_elements(const Expectation& expectation) {
  Wide total = 0;
  for (const Result& result : expectation.results) total += product(result.sizes);
  return total;
}

Suits has_elements(int64_t count) {
  return [=](const Case& call, const Expectation& expectation) {
    return result_elements(expectation) > 0 &&
           std::ranges::any_of(call.tensors, [=](const Tensor& t) { return t.numel() >= count; });
  };
}

// A bool tells few elements apart, and takes several passes.
Dtype narrowest_dtype(const DrawOptions& options) {
  return std::ranges::min(options.dtypes(), {}, [](Dtype dtype) {
    return std::pair(dtype == Dtype::Bool, element_bytes(dtype));
  });
}

// Every value of a dtype of up to 16 bits, and of a wider one those beside the ties of the others.
std::optional<Case> conversion_case(const Spec& spec, uint64_t pair, Choices& choices,
                                    const DrawOptions& options, int64_t most_bytes) {
  const std::vector<Dtype> dtypes = options.dtypes();
  const Dtype from = dtypes[pair % dtypes.size()];
  const Dtype to = dtypes[(pair / dtypes.size() + pair) % dtypes.size()];
  const bool takes_all = element_bytes(from) <= 2;
  const int64_t count = takes_all ? int64_t{1} << (8 * element_bytes(from)) : 1 << 14;
  const auto aim = [&](Draw& draw) {
    draw.settle(from);
    draw.settle_at_limit(count, 2, most_bytes);
  };
  const auto edit = [&](Draw& draw, Case& call) {
    const bool outs_convert =
        (spec.out_follows_dtype || spec.out_takes(from, to)) && !spec.schema.is_in_place;
    if (!outs_convert) call.tensors[0].dtype = to;
    for (Tensor& input : call.inputs()) {
      input.alias.reset();
      input.strides.clear();
      input.offset_bytes = 0;
      input.fill = {takes_all ? Fill::Ascending : Fill::Rounding, draw.between(0, kMostDrawnSeed)};
      if (input.dtype == Dtype::Bool && options.has(STRIDEWISE_TAKES_ANY_BOOL))
        input.fill->family = Fill::Bytes;
    }
    draw_outs(draw, call);
    for (Tensor& out : call.outs()) {
      out.alias.reset();
      out.offset_bytes = 0;
      if (outs_convert) out.dtype = to;
    }
    ask_for_out_dtype(call);
  };
  const auto suits = [&](const Case& call, auto&) {
    return call.inputs().back().dtype == from && call.inputs().back().numel() >= count;
  };
  return draw_suitable(spec, choices, options, aim, suits, edit);
}

// Whether many elements come from far into an input. A few spread over each result are looked at.
bool reads_past_int32(const Expectation& expectation) {
  constexpr uint64_t kSamples = 64;
  for (const Result& result : expectation.results) {
    const Wide count = result.source ? product(result.sizes) : 0;
    for (uint64_t sample = 0; count > 0 && sample < kSamples; ++sample) {
      const Element from =
          result.source(Index::at_position(wrapped(mix(sample, 1) % count), result.sizes));
      if (from.tensor != nullptr && from.tensor->offset_of(from.at) > kPastInt32) return true;
    }
  }
  return false;
}

// By enough that whole rows start there.
bool writes_past_int32(const Expectation& expectation) {
  return std::ranges::any_of(expectation.results, [](const Result& result) {
    return product(result.sizes) > kPastInt32 + kPastInt32 / 32;
  });
}

}  // namespace

std::optional<Case> limit_case(const Spec& spec, int64_t position, uint64_t seed,
                               const DrawOptions& options, int64_t most_bytes) {
  // Each operator starts elsewhere in a round, so that a short run has its share of every kind.
  const uint64_t own_seed = mix(seed, hash_text(spec.schema.name));
  const uint64_t place = position + own_seed % (kPositionsPerRound << 16);
  SeededChoices choices(mix(own_seed, position));
  if (spec.converts && !spec.computes && place % 4 == 1)
    return conversion_case(spec, place / 4, choices, options, most_bytes);

  const bool is_largest = place % kPositionsPerRound == 0;
  const int bits = is_largest       ? (spec.computes ? kMostComputedBits : 24)
                   : place % 8 == 2 ? 15
                   : place % 8 == 6 ? 16
                                    : 12 + static_cast<int>(choices.below(3));
  const int64_t limit = int64_t{1} << bits;
  const auto aim = [&](Draw& draw) {
    if (is_largest && !spec.computes) draw.settle(narrowest_dtype(options));
    draw.settle_at_limit(limit, is_largest ? 2 : 4, most_bytes);
  };
  const Suits is_large = has_elements(limit - 1);
  return draw_suitable(
      spec, choices, options, aim, [&](const Case& call, const Expectation& expectation) {
        return is_large(call, expectation) && !(is_largest && has_mixed_dtypes(call));
      });
}

std::optional<Case> large_case(const Spec& spec, int64_t position, uint64_t seed,
                               const DrawOptions& options, int64_t most_bytes) {
  SeededChoices choices(mix(mix(seed, hash_text(spec.schema.name)), position));
  const auto aim = [&](Draw& draw) {
    draw.settle(narrowest_dtype(options));
    draw.settle_at_limit(kPastInt32, 1, most_bytes);
  };
  // The first rounds ask for no more memory than two tensors of that size need.
  const Wide frugal_bytes = Wide{kPastInt32} * element_bytes(narrowest_dtype(options)) * 21 / 8;
  for (int round = 0; round < 4 * kLargeRounds; ++round) {
    const bool must_write = (position % 2 == 0) == (round / kLargeRounds % 2 == 0);
    const auto suits = [=](const Case& call, const Expectation& expectation) {
      return !has_mixed_dtypes(call) && !has_shared_inputs(call) &&
             (round >= 2 * kLargeRounds || call.bytes() <= frugal_bytes) &&
             (must_write ? writes_past_int32(expectation) : reads_past_int32(expectation));
    };
    if (std::optional<Case> call = draw_suitable(spec, choices, options, aim, suits)) return call;
  }
  return std::nullopt;
}

}  // namespace stridewise::suite
