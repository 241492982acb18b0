// The elementary functions, each with the error that OpenCL allows a float32 one, and the roundings
// and remainders, which have none.
#pragma once

#include "oracles/interval/interval.h"

namespace stridewise::suite {

Interval sqrt(const Interval& x);
Interval rsqrt(const Interval& x);
Interval exp(const Interval& x);
Interval expm1(const Interval& x);
Interval log(const Interval& x);
Interval log2(const Interval& x);
Interval log10(const Interval& x);
Interval log1p(const Interval& x);
Interval sin(const Interval& x);
Interval cos(const Interval& x);
Interval tan(const Interval& x);
Interval asin(const Interval& x);
Interval acos(const Interval& x);
Interval atan(const Interval& x);
Interval atan2(const Interval& y, const Interval& x);
Interval sinh(const Interval& x);
Interval cosh(const Interval& x);
Interval tanh(const Interval& x);
Interval asinh(const Interval& x);
Interval acosh(const Interval& x);
Interval atanh(const Interval& x);
Interval erf(const Interval& x);
Interval sigmoid(const Interval& x);

// The rest take exact arithmetic too.

// An integer to a negative power is 0, unless it is 1 or -1.
Interval pow(const Interval& base, const Interval& exponent);

Interval floor(const Interval& x);
Interval ceil(const Interval& x);
Interval trunc(const Interval& x);
Interval round(const Interval& x);  // a half goes to the even neighbour

// What is left of `a`, with the sign of `a` and with that of `b`.
Interval fmod(const Interval& a, const Interval& b);
Interval remainder(const Interval& a, const Interval& b);

Interval floor_quotient(const Interval& a, const Interval& b);

}  // namespace stridewise::suite
