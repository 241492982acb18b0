// sum.dim_IntList, mean.dim and exp of float32. They are right but for the faults that
// STRIDEWISE_FAULTS names. If ALLOWS is in the environment, it is declared as a leniency of the
// operators in LENIENT.
#include <stridewise/adapter.h>

#include <bit>
#include <cmath>

using namespace stridewise::typed;

namespace {

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

bool has_fault(const char* name) {
  return variable("STRIDEWISE_FAULTS").find(name) != std::string::npos;
}

float to_bfloat16(float value) {
  if (std::isnan(value)) return value;
  const auto bits = std::bit_cast<uint32_t>(value);
  return std::bit_cast<float>((bits + 0x7fff + (bits >> 16 & 1)) & 0xffff0000);
}

// The elements that share a place in the dimensions that are not reduced, in row-major order.
std::vector<std::vector<float>> rows_of(InputOf<float> self, const std::vector<bool>& is_reduced) {
  size_t count = 1;
  for (size_t dim = 0; dim < self.rank(); ++dim) count *= is_reduced[dim] ? 1 : self.sizes[dim];
  std::vector<std::vector<float>> rows(count);
  const int64_t numel = self.numel();
  for (int64_t position = 0; position < numel; ++position) {
    int64_t offset = 0;
    int64_t row = 0;
    int64_t inner = numel;
    for (size_t dim = 0; dim < self.rank(); ++dim) {
      inner /= self.sizes[dim];
      const int64_t index = position / inner % self.sizes[dim];
      offset += index * self.strides[dim];
      if (!is_reduced[dim]) row = row * self.sizes[dim] + index;
    }
    rows[row].push_back(self.data[offset]);
  }
  return rows;
}

float sum_of(std::vector<float> terms) {
  const bool is_narrow = has_fault("bfloat16_accumulator");
  if (has_fault("drop_last_term") && !terms.empty()) terms.pop_back();
  float sum = 0;
  for (const float term : terms) sum = is_narrow ? to_bfloat16(sum + term) : sum + term;
  return has_fault("lose_long_rows") && terms.size() > 512 ? 0 : sum;
}

template <bool kIsMean>
Returned reduce(InputOf<float> self, std::optional<Ints> dims, bool keepdim,
                std::optional<int64_t> /*dtype*/) {
  // Each order is right, and they round differently.
  static bool is_backwards = false;
  is_backwards = has_fault("alternate_order") && !is_backwards;

  const auto rank = static_cast<int64_t>(self.rank());
  std::vector<bool> is_reduced(rank, !dims || dims->empty());
  if (dims && rank > 0) {
    for (const int64_t dim : *dims) is_reduced[(dim + rank) % rank] = true;
  }
  std::vector<int64_t> sizes;
  for (int64_t dim = 0; dim < rank; ++dim) {
    if (keepdim || !is_reduced[dim]) sizes.push_back(is_reduced[dim] ? 1 : self.sizes[dim]);
  }
  std::vector<float> results;
  for (std::vector<float>& row : rows_of(self, is_reduced)) {
    if (is_backwards) std::reverse(row.begin(), row.end());
    results.push_back(sum_of(row) / (kIsMean ? static_cast<float>(row.size()) : 1));
  }
  return {results.data(), sizes};
}

Returned exp_op(InputOf<float> self) {
  const bool loses_nan = has_fault("lose_nan");
  const bool spoils_fifth = has_fault("spoil_fifth");
  std::vector<float> results;
  for (const std::vector<float>& row : rows_of(self, std::vector<bool>(self.rank())))
    results.push_back(loses_nan && std::isnan(row[0]) ? 0 : std::exp(row[0]));
  if (spoils_fifth && results.size() >= 5) results[4] *= 3;
  if (has_fault("slightly_high")) {
    for (float& result : results) result *= 1.01F;
  }
  return {results.data(), self.sizes};
}

}  // namespace

const StridewiseTarget* stridewise_target() {
  Adapter adapter("arithmetic");
  if (!variable("ALLOWS").empty())
    adapter.leniency(variable("LENIENT"), variable("ALLOWS"), variable("REASON"));
  return adapter.promises(STRIDEWISE_VALID_CALLS_ONLY)
      .dtypes({STRIDEWISE_FLOAT32})
      .op("sum.dim_IntList", reduce<false>)
      .op("mean.dim", reduce<true>)
      .op("exp", exp_op)
      .declare();
}
