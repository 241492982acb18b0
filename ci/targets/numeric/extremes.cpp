// The largest or smallest element of a row, and its index. A double holds every element exactly.
#include <cfloat>
#include <cmath>

#include "operators.h"
#include "shapes.h"

namespace numeric {
namespace {

using enum Kernel;

// Whether a later element takes the place of the best so far. The first NaN beats everything.
bool beats(double later, double best) {
  if (on(argmin_compares_in_float)) {
    later = narrow(STRIDEWISE_FLOAT32, later);
    best = narrow(STRIDEWISE_FLOAT32, best);
  }
  if (std::isnan(later) && !on(amin_loses_nan)) return !std::isnan(best);
  return on(argmax_last_tie) ? later >= best : later > best;
}

size_t best_index(Row<double> row, size_t first = 0, size_t step = 1) {
  size_t best = first;
  for (size_t i = first + step; i < row.size(); i += step) {
    if (beats(row[i], row[best])) best = i;
  }
  return best;
}

size_t best_of_lanes(Row<double> row) {
  size_t best = best_index(row, 0, 8);
  for (size_t lane = 1; lane < std::min<size_t>(8, row.size()); ++lane) {
    const size_t rival = best_index(row, lane, 8);
    const bool wins_tie = rival < best && !on(argmax_lane_tie);
    if (wins_tie ? !beats(row[best], row[rival]) : beats(row[rival], row[best])) best = rival;
  }
  return best;
}

size_t best_of_blocks(Row<double> row) {
  size_t best = 0;
  for (size_t start = 0; start < row.size(); start += 1024) {
    const size_t rival = start + best_index(block_at(row, start, 1024));
    if (beats(row[rival], row[best])) best = rival;
  }
  return best;
}

size_t index_of_maximum(Row<double> row) {
  if (on(amax_8_lanes, argmax_8_lanes, argmax_lane_tie)) return best_of_lanes(row);
  if (on(max_blocked, max_index_within_block)) return best_of_blocks(row);
  return best_index(on(amax_loses_last_block) ? whole_blocks(row, 1024) : row);
}

double initial_maximum(int32_t dtype) {
  if (on(amax_starts_at_zero)) return 0;
  if (on(amax_starts_at_lowest)) return dtype == STRIDEWISE_FLOAT64 ? -DBL_MAX : -FLT_MAX;
  return -kInfinity<double>;
}

size_t reported_index(int32_t dtype, size_t index) {
  if (on(max_index_within_block)) return index % 1024;
  if (!on(argmax_index_narrows)) return index;
  return static_cast<size_t>(std::min(narrow(dtype, static_cast<double>(index)), 0x1p31));
}

}  // namespace

void extreme(const StridewiseCall& call) {
  const StridewiseTensor& self = tensor_at(call, 0);
  const Rows rows = rows_of(call, scalar_at<bool>(call, 2));
  // A minimum is the maximum of the negated row.
  const double sign = operator_is("amin") || operator_is("argmin") ? -1 : 1;
  std::vector<double> x = gather<double>(self, rows.offsets);
  for (double& each : x) each *= sign;

  std::vector<double> values(rows.count);
  std::vector<int64_t> indices(rows.count);
  for (size_t row = 0; row * rows.length < x.size(); ++row) {
    const size_t index = index_of_maximum(rows.at(x, row));
    values[row] = sign * std::max(rows.at(x, row)[index], initial_maximum(self.dtype));
    indices[row] = static_cast<int64_t>(reported_index(self.dtype, index));
  }
  if (!operator_is("argmax") && !operator_is("argmin"))
    store(call.outs[0], rows.reduced_sizes, values);
  if (!operator_is("amax") && !operator_is("amin")) {
    store(call.outs[call.out_count - 1], rows.reduced_sizes, indices);
  }
}

}  // namespace numeric
