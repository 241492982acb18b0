#include "convert/convert.h"

#include <algorithm>
#include <utility>

#include "convert/lines.h"
#include "convert/promotion.h"
#include "copy/copy.h"
#include "copy/problem.h"

namespace stridewise::internal {
namespace {

// What waits between two loops: enough to hide the calls, and little for a small stack.
constexpr Index kHubBytes = 512;
// A complex line is passed over once for each part, in pieces that stay in the first-level cache.
constexpr Index kComplexPiece = 128;
// Below this length the call for a line costs more than its elements.
constexpr Index kShortLine = 8;

// Calls `visit(to, from, piece)` for consecutive pieces of at most `most` elements.
template <typename Visit>
void for_each_piece(std::byte* to, const std::byte* from, Axis line, Index most, Visit visit) {
  for (Index done = 0; done < line.size;) {
    const Axis piece{std::min(most, line.size - done), line.to_step, line.from_step};
    visit(to + done * line.to_step, from + done * line.from_step, piece);
    done += piece.size;
  }
}

class RealConverter {
 public:
  RealConverter(ScalarType to, ScalarType from) : first_(find_line_converter(to, from)) {
    if (first_ != nullptr) return;
    const ScalarType between = hub(to, from);
    hub_bytes_ = static_cast<Index>(element_size(between));
    first_ = find_line_converter(between, from);
    second_ = find_line_converter(to, between);
  }

  void operator()(std::byte* to, const std::byte* from, Axis line) const {
    if (second_ == nullptr) return first_(to, from, line);
    for_each_piece(to, from, line, kHubBytes / hub_bytes_,
                   [&](std::byte* piece_to, const std::byte* piece_from, Axis piece) {
                     alignas(16) std::byte waiting[kHubBytes];
                     first_(waiting, piece_from, {piece.size, hub_bytes_, piece.from_step});
                     second_(piece_to, waiting, {piece.size, piece.to_step, hub_bytes_});
                   });
  }

 private:
  LineConverter first_;
  LineConverter second_ = nullptr;
  Index hub_bytes_ = 0;
};

// Where the imaginary part lies in an element, or 0 if there is none.
Index imaginary_offset(ScalarType type) {
  return static_cast<Index>(element_size(type) - element_size(part_type(type)));
}

class Converter {
 public:
  Converter(ScalarType to, ScalarType from)
      : part_(part_type(to), part_type(from)),
        to_imaginary_(imaginary_offset(to)),
        from_imaginary_(imaginary_offset(from)),
        tests_both_parts_(to == ScalarType::Bool && from_imaginary_ != 0) {}

  void operator()(std::byte* to, const std::byte* from, Axis line) const {
    if (to_imaginary_ == 0 && !tests_both_parts_) return part_(to, from, line);
    for_each_piece(to, from, line, kComplexPiece,
                   [&](std::byte* piece_to, const std::byte* piece_from, Axis piece) {
                     part_(piece_to, piece_from, piece);
                     add_imaginary(piece_to, piece_from, piece);
                   });
  }

 private:
  void add_imaginary(std::byte* to, const std::byte* from, Axis piece) const {
    if (tests_both_parts_) {
      std::byte nonzero[kComplexPiece];
      part_(nonzero, from + from_imaginary_, {piece.size, 1, piece.from_step});
      for (Index i = 0; i < piece.size; ++i) to[i * piece.to_step] |= nonzero[i];
    } else if (from_imaginary_ != 0) {
      part_(to + to_imaginary_, from + from_imaginary_, piece);
    } else {
      // No bit is set in the zero of any dtype.
      static constexpr std::byte kZero[sizeof(double)] = {};
      part_(to + to_imaginary_, kZero, {piece.size, piece.to_step, 0});
    }
  }

  RealConverter part_;
  Index to_imaginary_;
  Index from_imaginary_;
  bool tests_both_parts_;
};

}  // namespace

void convert(const KernelRuntimeContext& ctx, const View& to, ScalarType to_type, const View& from,
             ScalarType from_type) {
  if (to_type == from_type) return copy(ctx, to, from);
  Problem problem = pair_elements(to, from);
  if (problem.run_bytes == 0) return;
  if (problem.rank == 0) return convert_one(problem.to, to_type, problem.from, from_type);

  Axis* const axes = problem.axes;
  for (size_t axis = 1; axis < problem.rank && axes[0].size < kShortLine; ++axis) {
    if (axes[axis].size > axes[0].size) std::swap(axes[0], axes[axis]);
  }
  const Converter converter(to_type, from_type);
  for_each_position(axes + 1, problem.rank - 1, problem.to, problem.from,
                    [&](std::byte* line_to, const std::byte* line_from) {
                      converter(line_to, line_from, axes[0]);
                    });
}

void convert_one(void* to, ScalarType to_type, const void* from, ScalarType from_type) {
  Converter(to_type, from_type)(static_cast<std::byte*>(to), static_cast<const std::byte*>(from),
                                {1, 0, 0});
}

}  // namespace stridewise::internal
