// Covers a sheet with steps.
// Included once for each instruction set, by vector_loops.cpp.

#include <algorithm>

#include "elementwise/loops.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::internal::HWY_NAMESPACE {
namespace {

// A line of an input. One that is constant is a step's worth of copies, at which every step stays,
// so one loop serves every way to broadcast.
struct Line {
  const std::byte* data = nullptr;
  // All ones, or 0 to stay.
  Index moves = 0;

  HWY_INLINE const std::byte* at(Index bytes) const { return data + (bytes & moves); }
};

// The lines of an input whose elements have `Bytes`, for steps of `Count` of them. If it is known
// to be constant, the compiler holds the copies in a register.
template <Index Bytes, Index Count, bool IsConstant>
class Lines {
 public:
  HWY_INLINE explicit Lines(const Sheet::Input& input) : input_(input) {}

  HWY_INLINE Line operator[](Index row) {
    const std::byte* const data = input_.data + row * input_.row_step;
    if (!IsConstant && !input_.is_constant) return {data, -1};
    const auto copies = load_repeated<Bytes>(Tag<kVectorBytes>(), data);
    STRIDEWISE_UNROLL
    for (Index at = 0; at < Bytes * Count; at += kVectorBytes) store(copies, copies_ + at);
    return {copies_, 0};
  }

 private:
  Sheet::Input input_;
  HWY_ALIGN std::byte copies_[size_t{std::max(Bytes * Count, kVectorBytes)}];
};

template <Formula F, typename T>
using StepOf = std::conditional_t<
    F == Formula::Select, SelectionStep<T>,
    std::conditional_t<gives_bools(F), ComparisonStep<F, T>, ArithmeticStep<F, T>>>;

// Which inputs are known to be constant.
enum class Held : uint8_t { None, First, Others };

// A line of this many steps wins back the step that it takes to align its stores.
constexpr Index kAlignedSteps = 16;

// The last step of a line goes back over the one before, so that it is whole.
template <Formula F, typename T, Held Known>
void map_lines(const Sheet& sheet) {
  using Step = StepOf<F, T>;
  constexpr Index kBytes = sizeof(T);
  static_assert(Step::kCount <= ElementwiseLoop::kMostLeastCount);
  // Stores of bytes could alias the sheet, so the loops read copies.
  const Index rows = sheet.rows;
  const Index last = sheet.count - Step::kCount;
  const Index out_row_step = sheet.out_row_step;
  std::byte* const outs = sheet.out;
  Lines<Step::kFirstBytes, Step::kCount, Known == Held::First> as(sheet.inputs[0]);
  Lines<kBytes, Step::kCount, Known == Held::Others> bs(sheet.inputs[1]);
  Lines<kBytes, Step::kCount, Known == Held::Others> cs(sheet.inputs[2]);
  for (Index row = 0; row < rows; ++row) {
    std::byte* const out = outs + row * out_row_step;
    const Line a = as[row];
    Line b = count_inputs(F) > 1 ? bs[row] : a;
    Line c = count_inputs(F) > 2 ? cs[row] : a;
    // One condition for the whole line leaves an input unread.
    if (F == Formula::Select && Known == Held::None && a.moves == 0)
      b = c = *a.data != std::byte{0} ? b : c;

    Index next = Step::kCount;
    if (!gives_bools(F) && last >= kAlignedSteps * Step::kCount)
      next -= (kCacheLineBytes - bytes_to_next_line(out)) / Step::kOutBytes % Step::kCount;
    for (Index at = 0;; at = std::min(next, last), next += Step::kCount) {
      Step::run({out + at * Step::kOutBytes, a.at(at * Step::kFirstBytes), b.at(at * kBytes),
                 c.at(at * kBytes)});
      if (at == last) break;
    }
  }
}

// The commonest dtypes have loops of their own for a tensor and numbers.
template <Formula F, typename T>
consteval bool holds_constants() {
  if (count_inputs(F) == 1 || F == Formula::AddScaled) return false;
  if (std::is_same_v<T, float> || std::is_same_v<T, uint32_t>) return true;
  return gives_bools(F) ? std::is_same_v<T, int64_t> : std::is_same_v<T, bool>;
}

// A comparison may have its number first, since a > b is b < a.
template <Formula F, typename T>
void map_sheet(const Sheet& sheet) {
  constexpr bool kHolds = holds_constants<F, T>();
  const auto& [a, b, c] = sheet.inputs;
  if constexpr (kHolds) {
    if (b.is_constant && (count_inputs(F) == 2 || c.is_constant))
      return map_lines<F, T, Held::Others>(sheet);
  }
  if constexpr (kHolds && (F == Formula::Less || F == Formula::LessOrEqual)) {
    if (a.is_constant) return map_lines<F, T, Held::First>(sheet);
  }
  map_lines<F, T, Held::None>(sheet);
}

}  // namespace
}  // namespace stridewise::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
