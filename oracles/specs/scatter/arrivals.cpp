#include "oracles/specs/scatter/arrivals.h"

#include "oracles/case/values.h"

namespace stridewise::suite::specs {
namespace {

using Part = Interval Complex::*;

// The arithmetic must outlive the sum.
Interval sum_in(const Arithmetic& arithmetic, Part part, std::span<const Complex> terms) {
  Total total(arithmetic, std::ssize(terms));
  for (const Complex& term : terms) {
    Interval value = term.*part;
    value.arithmetic = &arithmetic;
    total.add(value);
  }
  return total.value();
}

void put_accumulated(const Tensor& self, const Tensor& terms, const Arrivals& arrivals,
                     PartialSums partial_sums, Evaluation& evaluation) {
  Manner manner = *evaluation.arithmetic(self.dtype).manner;
  manner.keeps_dtype |= partial_sums == PartialSums::Stored && !is_integer(self.dtype);
  const Arithmetic arithmetic(part_dtype(self.dtype), manner);
  const bool is_complex = category(self.dtype) == Category::Complex;
  const bool may_keep_other_trues = has_other_trues(self);

  std::vector<Complex> sent(static_cast<size_t>(terms.numel()));
  Reader reader = evaluation.read(terms, self.dtype);
  for (Complex& term : sent) term = reader.next_complex();

  reader = evaluation.read(self, self.dtype);
  std::vector<Complex> row;
  Index at(self.rank());
  for (Wide left = self.numel(); left > 0; --left, at.advance(self.sizes)) {
    Complex value = reader.next_complex();
    row.assign(1, value);
    for (const Element& each : arrivals(at)) row.push_back(sent[each.at.position_in(terms.sizes)]);
    if (row.size() > 1) {
      value.real = sum_in(arithmetic, &Complex::real, row);
      if (is_complex) value.imaginary = sum_in(arithmetic, &Complex::imaginary, row);
    } else if (may_keep_other_trues && value.real.whole != 0) {
      value.real = value.real.unknown();
    }
    is_complex ? evaluation.put(0, value) : evaluation.put(0, value.real);
  }
}

}  // namespace

std::span<const Writes::Write> Writes::to(int64_t place) {
  if (std::ssize(by_place_) < count_) {
    by_place_.reserve(count_);
    for (int64_t number = 0; number < count_; ++number)
      by_place_.push_back({place_of_(number), number});
    std::sort(by_place_.begin(), by_place_.end(), [](const Write& a, const Write& b) {
      return a.place != b.place ? a.place < b.place : a.number < b.number;
    });
  }
  return std::ranges::equal_range(by_place_, place, {}, &Write::place);
}

Expectation accept_overwritten(const Tensor& self, Arrivals arrivals) {
  Source last = [&self, arrivals](const Index& at) {
    const std::vector<Element> all = arrivals(at);
    return all.empty() ? element(self, at) : all.back();
  };
  return accept(shape_of(self.sizes), std::move(last)).or_from(std::move(arrivals));
}

Expectation accept_accumulated(const Tensor& self, const Tensor& terms, Arrivals arrivals,
                               PartialSums partial_sums) {
  return accept(shape_of(self.sizes))
      .computed_by([&self, &terms, arrivals = std::move(arrivals), partial_sums](Evaluation& it) {
        put_accumulated(self, terms, arrivals, partial_sums, it);
      })
      .in_steps(times(terms.numel(), sizeof(Complex)))
      .undefined_if(!has_arithmetic(self.dtype), kNoMeaning);
}

}  // namespace stridewise::suite::specs
