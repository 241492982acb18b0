// Sums, products and moments hold what any order of the terms gives, and little else.
#include "oracles/interval/rows.h"

#include <random>
#include <ranges>

#include "oracles/case/row_fill.h"
#include "oracles/tests/interval/operands.h"

namespace stridewise::suite::interval_test {
namespace {

using Numbers = std::vector<Exact>;

struct Terms {
  void add(const Operand& term) {
    intervals.push_back(term.interval);
    members.push_back(term.member);
  }
  void add(double term) { add({point(term, format), term}); }
  Row row() const { return {&arithmetic_of(format.dtype), intervals}; }
  double count() const { return static_cast<double>(members.size()); }

  // For a failure's message.
  void log() const {
    for (const Interval& term : intervals | std::views::take(8)) RC_LOG() << text_of(term) << "\n";
    RC_LOG() << "of " << members.size() << " terms\n";
  }

  Format format;
  std::vector<Interval> intervals;
  Numbers members;
};

int64_t draw_length() {
  const int64_t kind = draw_between(0, 31);
  return draw_between(1, kind < 20 ? 5 : kind < 31 ? 24 : 300);
}

// A row of one of the suite's own fills, of one repeated number, or of any operands.
Terms draw_terms(const Format& format, int64_t length) {
  Terms terms{format};
  const int64_t kind = draw_between(0, 5);
  if (kind < 3) {
    const Fill family{static_cast<Fill::Family>(draw_between(Fill::Plain, Fill::Near)),
                      draw_between(0, 1 << 20)};
    RowFill fill(family, format.dtype, length);
    fill.start_row(0);
    for (int64_t place = 0; place < length; ++place) {
      std::byte bytes[8];
      fill.write(place, bytes);
      terms.add(load_float(format.dtype, bytes));
    }
  } else {
    const double first = draw_number(format);
    for (int64_t place = 0; place < length; ++place) {
      const double term =
          kind == 3 || place == 0 || place > 8 ? first : draw_partner(format, first);
      terms.add(kind == 5 && place < 3 ? draw_around(format, term)
                                       : Operand{point(term, format), term});
    }
  }
  terms.log();
  return terms;
}

Terms draw_terms() {
  const Format format = draw_format();
  return draw_terms(format, draw_length());
}

// Joins the values from first to last, in a shuffled order, or in a random tree.
template <class Value, class Join>
Value in_any_order(std::vector<Value> values, Join join) {
  const int64_t shape = draw_between(0, 2);
  std::minstd_rand random(draw_between(1, 1 << 30));
  std::ranges::reverse(values);
  const auto take = [&](bool is_any) {
    if (is_any) std::swap(values.back(), values[random() % values.size()]);
    Value taken = values.back();
    values.pop_back();
    return taken;
  };
  while (values.size() > 1) {
    const Value left = take(shape == 2);
    const Value right = take(shape >= 1);
    values.push_back(join(left, right));
  }
  return values[0];
}

Exact summed(const Numbers& terms, const Rounding& r) {
  return in_any_order(terms, [&](const Exact& a, const Exact& b) { return r(a + b); });
}

template <class Function>
Numbers mapped(Numbers numbers, Function function) {
  for (Exact& each : numbers) each = function(each);
  return numbers;
}

struct Spread {
  double count;
  Exact mean;
  Exact squares;
};

Spread by_two_passes(const Terms& x, const Rounding& r) {
  const Exact mean = r(summed(x.members, r) / x.count());
  const auto squared = [&](const Exact& each) { return r(r(each - mean) * r(each - mean)); };
  return {x.count(), mean, summed(mapped(x.members, squared), r)};
}

Spread by_welford(const Terms& x, const Rounding& r) {
  Spread so_far{0, 0, 0};
  for (const Exact& each : x.members) {
    const Exact step = r(each - so_far.mean);
    so_far.mean = r(so_far.mean + r(step / ++so_far.count));
    so_far.squares = r(so_far.squares + r(step * r(each - so_far.mean)));
  }
  return so_far;
}

// Chan's formula, by which parallel kernels merge the results of Welford's.
Spread by_merging(const Terms& x, const Rounding& r) {
  std::vector<Spread> parts;
  parts.reserve(x.members.size());
  for (const Exact& each : x.members) parts.push_back({1, each, each * 0 + 0});
  return in_any_order(parts, [&](const Spread& a, const Spread& b) {
    const Exact step = r(b.mean - a.mean);
    const Exact share = r(Exact(b.count) / (a.count + b.count));
    return Spread{a.count + b.count, r(a.mean + r(step * share)),
                  r(r(a.squares + b.squares) + r(r(r(step * step) * a.count) * share))};
  });
}

RC_GTEST_PROP(Sums, HoldTheResultOfAnyOrderAndTree, ()) {
  const Terms x = draw_terms();
  for (const Rounding::Kind kind : {Rounding::Nearest, Rounding::Flushed, Rounding::None})
    require_member(sum(x.row()), summed(x.members, {x.format, kind}), "the sum");
}

RC_GTEST_PROP(Sums, HoldKahansResultUnlessItMeetsAnInfinity, ()) {
  const Terms x = draw_terms();
  const Rounding r{x.format, Rounding::Nearest};
  Exact total;
  Exact excess;
  for (const Exact& term : x.members) {
    const Exact corrected = r(term - excess);
    const Exact next = r(total + corrected);
    excess = r(r(next - total) - corrected);
    total = next;
    if (!excess.is_finite()) return;
  }
  require_member(sum(x.row()), total, "the sum");
}

RC_GTEST_PROP(Means, HoldTheSumDividedAndTheSumOfTheTermsDivided, ()) {
  const Terms x = draw_terms();
  const Rounding r = draw_rounding(x.format);
  const Interval result = mean(x.row());
  const Exact share = r(1 / Exact(x.count()));
  const auto divided = [&](const Exact& each) { return r(each / x.count()); };
  const auto scaled = [&](const Exact& each) { return r(each * share); };
  require_member(result, divided(summed(x.members, r)), "sum / count");
  require_member(result, scaled(summed(x.members, r)), "sum * (1 / count)");
  require_member(result, summed(mapped(x.members, divided), r), "the sum of x / count");
  require_member(result, summed(mapped(x.members, scaled), r), "the sum of x * (1 / count)");
}

RC_GTEST_PROP(Dots, HoldRoundedAndFusedProductsInAnyOrderWithABias, ()) {
  const Terms a = draw_terms();
  const Terms b = draw_terms(a.format, std::ssize(a.members));
  const Rounding r = draw_rounding(a.format);
  const double bias = draw_between(0, 1) == 0 ? 0 : draw_number(a.format);
  Total total = dot(a.row(), b.row());
  total.add(point(bias, a.format));
  Numbers products{bias};
  Exact fused = bias;
  for (size_t place = 0; place < a.members.size(); ++place) {
    products.push_back(r(a.members[place] * b.members[place]));
    fused = r(Exact::of(mpfr_fma, a.members[place], b.members[place], fused));
  }
  require_member(total.value(), summed(products, r), "with a bias of " + text_of(bias) + ", it");
  require_member(total.value(), fused, "fused, with a bias of " + text_of(bias) + ", it");
}

RC_GTEST_PROP(Products, HoldTheResultOfAnyOrderAndTree, ()) {
  const Terms x = draw_terms();
  const Rounding r = draw_rounding(x.format);
  const auto multiply = [&](const Exact& a, const Exact& b) { return r(a * b); };
  require_member(product(x.row()), in_any_order(x.members, multiply), "the product");
}

RC_GTEST_PROP(MeansAndSquares, HoldTheResultsOfTwoPassesOfWelfordAndOfMerging, ()) {
  const Terms x = draw_terms();
  const Rounding r = draw_rounding(x.format);
  const Moments result = moments(x.row());
  for (const auto& [name, method] : {std::pair{"two passes", &by_two_passes},
                                     {"Welford", by_welford},
                                     {"merging", by_merging}}) {
    const Spread spread = method(x, r);
    require_member(result.mean, spread.mean, std::string("for ") + name + ", the mean");
    require_member(result.squares, spread.squares, std::string("for ") + name + ", the squares");
  }
}

RC_GTEST_PROP(Extremes, AreAtTheFirstNaNOrElseTheFirstOfTheirValue, ()) {
  const Terms x = draw_terms();
  const auto nan = std::ranges::find_if(x.members, &Exact::is_nan);
  const bool are_points = std::ranges::all_of(
      x.intervals, [](const Interval& each) { return each.is_point() || each.is_nan(); });
  for (auto [value, place] :
       {std::pair{max(x.row()), std::max_element(x.members.begin(), x.members.end())},
        {min(x.row()), std::min_element(x.members.begin(), x.members.end())}}) {
    if (nan != x.members.end()) place = nan;
    require_member(value, *place, "the extreme");
    const Interval found = first_place_of(value, x.row());
    RC_ASSERT((found.may_be_nan ? !are_points : found.whole == place - x.members.begin()));
  }
}

RC_GTEST_PROP(SumsOfMultiplesThatFit, AreOneValue, ()) {
  Terms x{draw_format()};
  const int64_t length = draw_between(0, 12);
  const int64_t most = ((int64_t{1} << x.format.bits) - 1) / std::max<int64_t>(length, 1);
  const auto exponent = static_cast<int>(draw_between(-40, 40));
  const int64_t least = draw_between(0, 1) == 0 ? most / 2 : -most;
  Exact total;
  for (int64_t place = 0; place < length; ++place) {
    x.add(std::ldexp(static_cast<double>(draw_between(least, most)), exponent));
    total = total + x.members.back();
  }
  require_within(sum(x.row()), total, 0, "the sum");
}

RC_GTEST_PROP(RowsOfOrdinaryNumbers, AllowNoMoreThanAboutOneRoundingATerm, ()) {
  Terms x{draw_format()};
  for (int64_t left = draw_between(1, 16); left > 0; --left) x.add(draw_ordinary(x.format, -2, 1));
  const Rounding exactly{x.format, Rounding::None};
  const double n = x.count();
  // The bounds are worked out in double, whose own roundings show against float64.
  const double unit = x.format.ulp() / 2 * (x.format.bits == kDouble.bits ? 5 : 1.01);
  const Exact total = summed(x.members, exactly);
  const double sizes = summed(mapped(x.members, size_of), exactly).above();
  const double side = (sizes + size_of(total).above()) / 2;
  require_within(sum(x.row()), total, ((n - 0.99) * unit + 0x1p-50) * side, "the sum");
  require_within(mean(x.row()), total / n, (n + 10) * unit * side / n, "the mean");

  const Exact raw = summed(mapped(x.members, [](const Exact& a) { return a * a; }), exactly);
  require_within(dot(x.row(), x.row()).value(), raw, (n + 1) * unit * raw.above(), "the dot");

  const Exact all = in_any_order(x.members, std::multiplies<>());
  require_within(product(x.row()), all, 2 * n * unit * size_of(all).above(), "the product");

  const Spread spread = by_two_passes(x, exactly);
  const Moments result = moments(x.row());
  require_within(result.mean, spread.mean, (n + 13) * unit * side / n, "the running mean");
  require_within(result.squares, spread.squares, (3 * n + 37) * unit * raw.above(), "the squares");
}

RC_GTEST_PROP(ALargeMean, LeavesTheSquaresWithinAFifth, ()) {
  Terms x{kSingle};
  const auto centre = static_cast<double>(draw_between(5000, 10000));
  for (int64_t left = 2 * draw_between(1, 8); left > 0; --left)
    x.add(centre + static_cast<double>(left % 2));
  require_within(moments(x.row()).squares, x.count() / 4, x.count() / 20, "the squares");
}

}  // namespace
}  // namespace stridewise::suite::interval_test
