#include "oracles/tests/interval/exact.h"

#include <array>

namespace stridewise::suite::interval_test {

constexpr mpfr_prec_t kPrecision = 192;

Exact::Exact(double number) {
  mpfr_init2(value_, kPrecision);
  mpfr_set_d(value_, number, MPFR_RNDN);
}

Exact::Exact(const Exact& other) : Exact() { *this = other; }

Exact& Exact::operator=(const Exact& other) {
  if (this != &other) mpfr_set(value_, other.value_, MPFR_RNDN);
  return *this;
}

Exact::~Exact() { mpfr_clear(value_); }

void Exact::make_odd() {
  if (mpfr_min_prec(value_) == kPrecision) return;
  (mpfr_signbit(value_) ? mpfr_nextbelow : mpfr_nextabove)(value_);
}

double Exact::nearest(const Format& format) const {
  mpfr_t narrow;
  mpfr_init2(narrow, format.bits);
  const int direction = mpfr_set(narrow, value_, MPFR_RNDN);

  // MPFR's significands are below 1, so its exponents are one more than IEEE 754's.
  const mpfr_exp_t usual_least = mpfr_get_emin();
  const mpfr_exp_t usual_most = mpfr_get_emax();
  mpfr_set_emin(3 - format.most_exponent - format.bits);
  mpfr_set_emax(format.most_exponent + 1);
  mpfr_subnormalize(narrow, mpfr_check_range(narrow, direction, MPFR_RNDN), MPFR_RNDN);
  mpfr_set_emin(usual_least);
  mpfr_set_emax(usual_most);

  const double result = mpfr_get_d(narrow, MPFR_RNDN);
  mpfr_clear(narrow);
  return result;
}

Exact Rounding::operator()(const Exact& x) const {
  if (kind == None) return x;
  const double near = x.nearest(kind == Wider ? kDouble : format);
  return kind == Flushed && std::fabs(near) < format.least_normal() ? near * 0 : near;
}

std::string text_of(const Exact& x) {
  std::array<char, 96> text{};
  mpfr_snprintf(text.data(), text.size(), "%.20Rg", x.get());
  return text.data();
}

}  // namespace stridewise::suite::interval_test
