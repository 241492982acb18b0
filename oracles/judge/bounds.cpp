#include "oracles/judge/bounds.h"

#include "oracles/judge/outside_bound.h"

namespace stridewise::suite {

namespace {

// So many draws of any float are the same again less than once in 10^30.
std::optional<Failure> lack_of_chance(const Computed& computed) {
  constexpr Wide kLeastTelling = 32;
  if (!computed.call.spec->is_random || !computed.call.inputs().empty() ||
      product(computed.expectation.results[0].sizes) < kLeastTelling) {
    return std::nullopt;
  }
  return Failure{.kind = Kind::WrongValues,
                 .message = "the same call, made twice, drew the same numbers",
                 .site = {.says = "that are the same in each call"}};
}

}  // namespace

bool admits(const Interval& bound, const std::byte* bytes) {
  const Dtype dtype = bound.arithmetic->dtype;
  if (!bound.is_exact()) return bound.contains(load_float(dtype, bytes));
  const auto bits = static_cast<int64_t>(load_bits(dtype, bytes));
  if (bound.may_be_nan) return true;
  const int64_t held =
      dtype == Dtype::Bool ? bits : Interval::integer(bits, *bound.arithmetic).whole;
  return static_cast<uint64_t>(held) - bound.whole <= static_cast<uint64_t>(bound.high);
}

bool is_vacuous(const Interval& bound) {
  if (bound.is_exact()) return bound.may_be_nan;
  // A small result may be flushed to zero, and that takes nothing from the verdict.
  const double small = std::max(format_of(bound.arithmetic->dtype).least_normal,
                                bound.arithmetic->format->least_normal * 0x1p24);
  return bound.has_zero() && bound.magnitude() > small;
}

const std::byte* Computed::bytes_of(const Bound& bound) const {
  const Observation::Out& out = seen.holder(bound.result);
  return &out.storage[bound.offset * element_bytes(out.dtype) +
                      bound.part * element_bytes(bound.values.arithmetic->dtype)];
}

Evaluation::Left Computed::left() const {
  Evaluation::Left storages;
  for (size_t result = 0; result < seen.outs.size() + seen.updated.size(); ++result)
    storages.push_back(seen.holder(static_cast<int64_t>(result)).storage.data());
  return storages;
}

void BoundsCheck::begin(const Manner& manner) {
  manner_ = &manner;
  tally_ = {};
  last_was_right_ = false;
}

bool BoundsCheck::keep_unless_same(const Computed& computed) {
  const Observation& seen = computed.seen;
  bool is_same = last_was_right_;
  size_t start = 0;
  for (size_t result = 0; result < seen.outs.size() + seen.updated.size(); ++result) {
    const Observation::Out& out = seen.holder(static_cast<int64_t>(result));
    const auto bytes =
        computed.call.schema->is_in_place
            ? out.storage
            : out.storage.first(wrapped(product(out.sizes) * element_bytes(out.dtype)));
    last_.resize(std::max(last_.size(), start + bytes.size()));
    is_same = is_same && std::ranges::equal(bytes, std::span(last_).subspan(start, bytes.size()));
    std::ranges::copy(bytes, last_.data() + start);
    start += bytes.size();
  }
  return is_same;
}

std::optional<Failure> BoundsCheck::differences(const Computed& computed, bool is_repeat) {
  if (keep_unless_same(computed)) return lack_of_chance(computed);
  const bool has_changed =
      is_repeat && last_was_right_ && !manner_->varies && !computed.call.spec->varies;
  Marks wrong;
  tally_ = {};
  computed.for_each_bound(*manner_, [&](size_t number, const Bound& bound) {
    ++tally_.compared;
    tally_.vacuous += is_vacuous(bound.values) ? 1 : 0;
    if (!admits(bound.values, computed.bytes_of(bound))) wrong.set(number);
    return true;
  });
  if (wrong.count() > 0) {
    // Hardware that flushes subnormal results takes such inputs for 0 as well.
    Manner flushing = *manner_;
    flushing.flushes_inputs = true;
    computed.for_each_bound(flushing, [&](size_t number, const Bound& bound) {
      if (wrong[number] && admits(bound.values, computed.bytes_of(bound))) wrong.clear(number);
      return number < wrong.last();
    });
  }
  last_was_right_ = wrong.count() == 0;
  if (!last_was_right_) return outside_bound(computed, *manner_, wrong, tally_.compared);
  if (auto flaw =
          Evaluation::flaw(computed.call, computed.expectation, computed.inputs, computed.left())) {
    last_was_right_ = false;
    return Failure{.kind = Kind::WrongValues,
                   .message = std::move(flaw->message),
                   .site = {.says = std::string(flaw->says)}};
  }
  if (!has_changed) return std::nullopt;
  return Failure{.kind = Kind::Imprecise,
                 .message =
                     "the same call, made twice, gave other bits the second time, though "
                     "both results are within the bound",
                 .effect = "gives other bits for the same call",
                 .site = {.says = "from call to call"}};
}

}  // namespace stridewise::suite
