#include <algorithm>
#include <cmath>

#include "convert/element.h"
#include "convert/fill_value.h"
#include "convert/promotion.h"
#include "ops/kernel.h"
#include "tiles/stage.h"

namespace stridewise {
namespace {

bool counts_exactly(const Scalar& number) {
  return number.type() != ScalarType::Double && is_within_range(ScalarType::Long, number);
}

// How many steps start before `end`, or INT64_MAX if that is more; nothing if they lead away.
std::optional<int64_t> count_steps(const Scalar& start, const Scalar& end, const Scalar& step) {
  if (counts_exactly(start) && counts_exactly(end) && counts_exactly(step)) {
    const auto stride = value_as<int64_t>(step);
    const auto low = value_as<int64_t>(stride > 0 ? start : end);
    const auto high = value_as<int64_t>(stride > 0 ? end : start);
    if (high <= low) return high == low ? std::optional(0) : std::nullopt;
    const auto span = static_cast<uint64_t>(plus(high, negated(low)));
    const uint64_t later =
        (span - 1) / static_cast<uint64_t>(stride > 0 ? stride : negated(stride));
    return static_cast<int64_t>(std::min<uint64_t>(later, INT64_MAX - 1) + 1);
  }
  const double span = value_as<double>(end) - value_as<double>(start);
  if (value_as<double>(step) > 0 ? span < 0 : span > 0) return std::nullopt;
  const double count = std::ceil(span / value_as<double>(step));
  return count < 0x1p62 ? static_cast<int64_t>(count) : INT64_MAX;
}

template <typename T>
void write_steps(const KernelRuntimeContext& ctx, T start, T step, const Tensor& out) {
  const Route route{out.scalar_type(), kScalarTypeOf<T>, kScalarTypeOf<T>};
  Stage stage;
  for (int64_t done = 0; done < out.numel();) {
    const int64_t count = std::min<int64_t>(kBufferBytes / route.widest(), out.numel() - done);
    for (int64_t i = 0; i < count; ++i) {
      const T number = plus(start, times(static_cast<T>(done + i), step));
      write_element(number, stage.data() + i * Index{sizeof(T)});
    }
    // The first is `start` even if the step is infinite.
    if (done == 0) write_element(start, stage.data());
    stage.scatter(ctx, View(out).slice(0, done, count), route);
    done += count;
  }
}

}  // namespace

Tensor& arange_start_out(KernelRuntimeContext& ctx, const Scalar& start, const Scalar& end,
                         const Scalar& step, Tensor& out) {
  if (!check_well_formed(ctx, "out", out)) return out;
  if (out.scalar_type() == ScalarType::Bool) {
    refuse_dtype(ctx, "out", out, "one that counts");
    return out;
  }
  if (!(std::fabs(value_as<double>(step)) > 0))
    return refuse(ctx, out, {"step", Rule::NonZero}, {" must be neither 0 nor NaN"});
  const bool has_start = std::isfinite(value_as<double>(start));
  if (!has_start || !std::isfinite(value_as<double>(end)))
    return refuse(ctx, out, {has_start ? "end" : "start", Rule::Representable},
                  {" must be finite"});
  const auto count = count_steps(start, end, step);
  if (!count)
    return refuse(ctx, out, {"end", Rule::Sizes}, {" must lie in the direction of the steps"});
  if (!prepare_out(ctx, out, {*count}, out.scalar_type(), {})) return out;

  const auto is_whole = [&](const Scalar& number) {
    return counts_exactly(number) || (category(out.scalar_type()) == Category::Integer &&
                                      is_within_range(ScalarType::Long, number));
  };
  const bool stays_in_range =
      counts_exactly(end) || category(out.scalar_type()) == Category::Integer;
  if (is_whole(start) && is_whole(step) && stays_in_range) {
    write_steps(ctx, value_as<int64_t>(start), value_as<int64_t>(step), out);
  } else {
    write_steps(ctx, value_as<double>(start), value_as<double>(step), out);
  }
  return out;
}

Tensor& arange_out(KernelRuntimeContext& ctx, const Scalar& end, Tensor& out) {
  return arange_start_out(ctx, 0, end, 1, out);
}

}  // namespace stridewise
