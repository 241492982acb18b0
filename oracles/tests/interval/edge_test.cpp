// The meetings of zeros, infinities and the ends of the range, which draws seldom bring about.
#include "oracles/interval/rows.h"
#include "oracles/tests/interval/operations.h"

namespace stridewise::suite::interval_test {
namespace {

std::vector<Operand> edge_operands(const Format& format) {
  std::vector<Operand> operands{{point(NAN, format), NAN}};
  for (const double size : {0.0, format.least(), 1.0, 2.5, format.largest(), HUGE_VAL}) {
    for (const double edge : {size, -size}) operands.push_back({point(edge, format), edge});
  }
  const Arithmetic& arithmetic = arithmetic_of(format.dtype);
  for (const double member : {-1.0, -0.0, 0.0})
    operands.push_back({Interval::between(-1, 1, arithmetic), member});
  const double tiny = format.least();
  operands.push_back({Interval::between(tiny, 2 * tiny, arithmetic), tiny});
  return operands;
}

// Runs the requirements outside a property, so that one failure does not hide the next.
template <class Check>
void expect_in_each_format(Check check) {
  for (const Format& format : {kSingle, kDouble}) {
    try {
      check(format);
    } catch (const rc::detail::CaseResult& failure) {
      ADD_FAILURE() << failure.description;
    }
  }
}

TEST(Operations, HoldTheResultOfEachPairOfEdges) {
  for (const Operation& operation : operations()) {
    expect_in_each_format([&](const Format& format) {
      const std::vector<Operand> operands = edge_operands(format);
      for (const Operand& a : operands) {
        for (const Operand& b : operands) {
          for (const Rounding::Kind kind : {Rounding::None, Rounding::Nearest, Rounding::Flushed})
            operation.checked(a, b, {format, kind});
        }
      }
    });
  }
}

TEST(ASumThatOverflows, HoldsTheFiniteResultOfAnotherOrderOrAWiderFormat) {
  expect_in_each_format([](const Format& format) {
    for (const double large : {std::ldexp(1, format.most_exponent), format.largest()}) {
      const std::array terms{point(large, format), point(large, format), point(-large, format)};
      const Interval total = sum({&arithmetic_of(format.dtype), terms});
      require_member(total, HUGE_VAL, "the sum");
      require_member(total, large, "the sum");
      require_member(sum({total.arithmetic, std::span(terms).first(2)}), Exact(large) * 2,
                     "the sum of two");
    }
  });
}

TEST(NoTerms, HaveASumOf0AProductOf1AndAMeanOfNaN) {
  expect_in_each_format([](const Format& format) {
    const Row none{&arithmetic_of(format.dtype), {}};
    require_within(sum(none), 0, 0, "the sum");
    require_point(product(none), 1, "the product");
    require_point(mean(none), NAN, "the mean");
  });
}

TEST(SumsAndMeansWithAnInfinityOrNaN, AreJustWhatIeee754Gives) {
  expect_in_each_format([](const Format& format) {
    for (const double special : std::array<double, 3>{HUGE_VAL, -HUGE_VAL, NAN}) {
      for (const double other : {1.5, -2.0, HUGE_VAL, -HUGE_VAL}) {
        const std::array terms{point(other, format), point(special, format)};
        const Row row{&arithmetic_of(format.dtype), terms};
        require_point(sum(row), other + special, "the sum");
        require_point(mean(row), other + special, "the mean");
      }
    }
  });
}

}  // namespace
}  // namespace stridewise::suite::interval_test
