// Comparisons, selections and operations on bits. None of them rounds.
//
// A truth is an interval of bool arithmetic, and is undefined where its operands leave it open.
#pragma once

#include "oracles/interval/interval.h"

namespace stridewise::suite {

Interval operator<(const Interval& a, const Interval& b);
Interval operator<=(const Interval& a, const Interval& b);
Interval equal(const Interval& a, const Interval& b);
inline Interval operator>(const Interval& a, const Interval& b) { return b < a; }
inline Interval operator>=(const Interval& a, const Interval& b) { return b <= a; }

Interval is_nan(const Interval& x);
Interval is_infinite(const Interval& x);

Interval where(const Interval& truth, const Interval& a, const Interval& b);

// A NaN wins. Of two zeros, either may.
Interval max(const Interval& a, const Interval& b);
Interval min(const Interval& a, const Interval& b);

// `x`, where the sign of a zero is not fixed.
Interval either_zero(Interval x);

// On bools these are the logical operations. On floats they are undefined.
Interval operator&(const Interval& a, const Interval& b);
Interval operator|(const Interval& a, const Interval& b);
Interval operator^(const Interval& a, const Interval& b);
Interval operator~(const Interval& x);

// As in PyTorch, a count that is negative or past the width shifts all bits out.
Interval operator<<(const Interval& a, const Interval& count);
Interval operator>>(const Interval& a, const Interval& count);

}  // namespace stridewise::suite
