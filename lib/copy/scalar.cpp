#include "copy/scalar.h"

#include <cstring>

namespace stridewise::internal {
namespace {

// A memcpy of constant size is one load and one store, at any alignment. 0 stands for any size.
template <size_t RunBytes>
void copy_sheet(const Problem& problem, std::byte* to, const std::byte* from) {
  const size_t bytes = RunBytes != 0 ? RunBytes : static_cast<size_t>(problem.run_bytes);
  const Axis inner = problem.axis_or_unit(0);
  const Axis outer = problem.axis_or_unit(1);
  for (Index j = 0; j < outer.size; ++j) {
    std::byte* const line_to = to + j * outer.to_step;
    const std::byte* const line_from = from + j * outer.from_step;
    for (Index i = 0; i < inner.size; ++i) {
      std::memcpy(line_to + i * inner.to_step, line_from + i * inner.from_step, bytes);
    }
  }
}

constexpr decltype(&copy_sheet<0>) kByWidthClass[] = {copy_sheet<1>, copy_sheet<2>, copy_sheet<4>,
                                                      copy_sheet<8>, copy_sheet<0>};

}  // namespace

void copy_scalar(const Problem& problem, std::byte* to, const std::byte* from) {
  const auto run = kByWidthClass[width_class(problem.run_bytes)];
  for_each_outer_position(problem, 2, to, from,
                          [&](std::byte* sheet_to, const std::byte* sheet_from) {
                            run(problem, sheet_to, sheet_from);
                          });
}

}  // namespace stridewise::internal
