// Covers a sheet with steps.
// Included once for each instruction set, by vector_loops.cpp.

#include <algorithm>

#include "elementwise/loops.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::internal::HWY_NAMESPACE {
namespace {

// What a loop knows of an input.
enum class Motion : uint8_t { Moves, Stays, Either };

// A line of an input. One that is constant is a step's worth of copies, at which every step stays,
// so one loop serves every way to broadcast.
struct Line {
  const std::byte* data = nullptr;
  // All ones, or 0 to stay.
  Index moves = 0;

  HWY_INLINE const std::byte* at(Index bytes) const { return data + (bytes & moves); }
};

// The lines of an input whose elements have `Bytes`, for steps of `Count` of them. If it is known
// to stay, the compiler holds the copies in a register.
template <Index Bytes, Index Count, Motion Known>
class Lines {
 public:
  HWY_INLINE explicit Lines(const Sheet::Input& input) : input_(input) {}

  HWY_INLINE Line operator[](Index row) {
    const std::byte* const data = input_.data + row * input_.row_step;
    if (Known == Motion::Either ? !input_.is_constant : Known == Motion::Moves) return {data, -1};
    const auto copies = load_repeated<Bytes>(Tag<kVectorBytes>(), data);
    STRIDEWISE_UNROLL
    for (Index at = 0; at < Bytes * Count; at += kVectorBytes) store(copies, copies_ + at);
    return {copies_, 0};
  }

 private:
  Sheet::Input input_;
  HWY_ALIGN std::byte copies_[size_t{std::max(Bytes * Count, kVectorBytes)}];
};

// A line of this many steps wins back the step that it takes to align its stores.
constexpr Index kAlignedSteps = 16;

// A line is up to three stretches of steps, which share one loop: a first step that aligns the
// stores, the bulk, and a last step, which goes back over the one before so that it is whole.
template <typename Step>
HWY_INLINE void map_line(std::byte* out, Line a, Line b, Line c, Index count) {
  constexpr Index kCount = Step::kCount;
  const Index last = count - kCount;
  Index end = last + 1;
  Index next = last;
  if (HWY_UNLIKELY(Step::kOutBytes == Step::kOtherBytes && last >= kAlignedSteps * kCount)) {
    end = 1;
    next = kCount - (kCacheLineBytes - bytes_to_next_line(out)) / Step::kOutBytes % kCount;
  }
  for (Index first = 0;; first = next, next = last, end = last + 1) {
    Places at{out + first * Step::kOutBytes, a.at(first * Step::kFirstBytes),
              b.at(first * Step::kOtherBytes), c.at(first * Step::kOtherBytes)};
    const std::byte* const stop = out + end * Step::kOutBytes;
    do {
      Step::run(at);
      at.out += kCount * Step::kOutBytes;
      at.a += kCount * Step::kFirstBytes & a.moves;
      at.b += kCount * Step::kOtherBytes & b.moves;
      at.c += kCount * Step::kOtherBytes & c.moves;
    } while (at.out < stop);
    if (at.out == out + count * Step::kOutBytes) return;
  }
}

template <Formula F, typename T>
using StepOf = std::conditional_t<
    F == Formula::Select, SelectionStep<T>,
    std::conditional_t<gives_bools(F), ComparisonStep<F, T>, ArithmeticStep<F, T>>>;

template <Formula F, typename T, Motion First, Motion Others>
void map_lines(const Sheet& given) {
  using Step = StepOf<F, T>;
  static_assert(Step::kCount <= ElementwiseLoop::kMostLeastCount);
  // Stores of bytes could alias the sheet, so the loops read a copy.
  const Sheet sheet = given;
  Lines<Step::kFirstBytes, Step::kCount, First> as(sheet.inputs[0]);
  Lines<Step::kOtherBytes, Step::kCount, Others> bs(sheet.inputs[1]);
  Lines<Step::kOtherBytes, Step::kCount, Others> cs(sheet.inputs[2]);
  for (Index row = 0; row < sheet.rows; ++row) {
    const Line a = as[row];
    map_line<Step>(sheet.out + row * sheet.out_row_step, a, count_inputs(F) > 1 ? bs[row] : a,
                   count_inputs(F) > 2 ? cs[row] : a, sheet.count);
  }
}

// One condition for each line makes it a copy of one input, and leaves the other unread.
template <typename Bits>
void select_lines(const Sheet& given) {
  using Step = CopyStep<Bits>;
  const Sheet sheet = given;
  const Sheet::Input& conditions = sheet.inputs[0];
  for (Index row = 0; row < sheet.rows; ++row) {
    const bool is_false = conditions.data[row * conditions.row_step] == std::byte{0};
    Lines<Step::kFirstBytes, Step::kCount, Motion::Either> chosen(sheet.inputs[is_false ? 2 : 1]);
    const Line line = chosen[row];
    map_line<Step>(sheet.out + row * sheet.out_row_step, line, line, line, sheet.count);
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
  using enum Motion;
  constexpr bool kHolds = holds_constants<F, T>();
  const auto& [a, b, c] = sheet.inputs;
  if constexpr (F == Formula::Select) {
    if (a.is_constant) return select_lines<T>(sheet);
  }
  if constexpr (kHolds) {
    if (!a.is_constant && b.is_constant && (count_inputs(F) == 2 || c.is_constant))
      return map_lines<F, T, Moves, Stays>(sheet);
  }
  if constexpr (kHolds && (F == Formula::Less || F == Formula::LessOrEqual)) {
    if (a.is_constant && !b.is_constant) return map_lines<F, T, Stays, Moves>(sheet);
  }
  map_lines<F, T, F == Formula::Select ? Moves : Either, Either>(sheet);
}

}  // namespace
}  // namespace stridewise::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
