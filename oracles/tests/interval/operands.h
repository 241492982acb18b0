// Draws of numbers and intervals, and what a property may require of a result.
#pragma once

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "oracles/interval/interval.h"
#include "oracles/tests/interval/exact.h"

namespace stridewise::suite::interval_test {

// Both ends are included.
int64_t draw_between(int64_t low, int64_t high);
uint64_t draw_bits();

template <class List>
auto draw_from(const List& list) {
  return list[draw_between(0, std::ssize(list) - 1)];
}

Format draw_format();  // float32 or float64
Rounding draw_rounding(const Format& format);

// Of either sign, with all the format's bits, and an exponent from `least` to `most`.
double draw_ordinary(const Format& format, int least = -5, int most = 4);

// Any number of the format, and often a zero, a subnormal, a very large one, an infinity or NaN.
double draw_number(const Format& format);

// The same, or one that is at or beside `other` or its negative.
double draw_partner(const Format& format, double other);

// The usual arithmetic for data of a dtype.
const Arithmetic& arithmetic_of(Dtype dtype);

inline Interval point(double number, const Format& format) {
  return Interval::point(number, arithmetic_of(format.dtype));
}

// An interval, and the value that one kernel has there.
struct Operand {
  Interval interval;
  Exact member;
};

// A point, a narrow interval or a wide one, with `member` in it.
Operand draw_around(const Format& format, double member);

std::string text_of(const Interval& x);

// These tell -0 from +0. The last three fail the property, with `what` in the message.
bool has_member(const Interval& x, const Exact& value);
void require_member(const Interval& x, const Exact& value, std::string_view what);
void require_point(const Interval& x, double value, std::string_view what);
void require_within(const Interval& x, const Exact& centre, double radius, std::string_view what);

}  // namespace stridewise::suite::interval_test
