#include "convert/convert.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "convert/lines.h"
#include "convert/promotion.h"
#include "copy/copy.h"
#include "copy/probe.h"
#include "copy/problem.h"
#include "copy/scalar.h"

namespace stridewise::internal {
namespace {

// What waits between two steps: enough to hide the calls, and little for a small stack.
constexpr Index kStepBytes = 512;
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

Index bytes_of(ScalarType type) { return static_cast<Index>(element_size(type)); }

void move_line(std::byte* to, const std::byte* from, Axis line, Index element_bytes) {
  Problem problem;
  problem.run_bytes = element_bytes;
  problem.rank = 1;
  problem.axes[0] = line;
  copy_scalar(problem, to, from);
}

// One step of a conversion, in vectors where there is a loop for them and the line is long enough.
class Step {
 public:
  Step() = default;
  Step(ScalarType to, ScalarType from, const VectorConverters* vectors)
      : plain_(find_line_converter(to, from)),
        vector_(vectors != nullptr ? vectors->find(to, from) : nullptr) {}

  bool exists() const { return plain_ != nullptr; }

  void operator()(std::byte* to, const std::byte* from, size_t count) const {
    (vector_ != nullptr && count >= VectorConverters::kShortestLine ? vector_ : plain_)(to, from,
                                                                                        count);
  }

 private:
  LineConverter plain_ = nullptr;
  LineConverter vector_ = nullptr;
};

// The loops take only elements that lie side by side, which lets the compiler vectorise them. Other
// lines are packed before, or spread out after.
class RealConverter {
 public:
  RealConverter(ScalarType to, ScalarType from, const VectorConverters* vectors)
      : last_(to, from, vectors), to_bytes_(bytes_of(to)), from_bytes_(bytes_of(from)) {
    Index widest = std::max(to_bytes_, from_bytes_);
    if (!last_.exists()) {
      const ScalarType between = hub(to, from);
      to_hub_ = {between, from, vectors};
      last_ = {to, between, vectors};
      widest = std::max(widest, bytes_of(between));
    }
    piece_size_ = kStepBytes / widest;
  }

  void operator()(std::byte* to, const std::byte* from, Axis line) const {
    const bool direct =
        !to_hub_.exists() && line.to_step == to_bytes_ && line.from_step == from_bytes_;
    for_each_piece(to, from, line, direct ? line.size : piece_size_,
                   [&](std::byte* piece_to, const std::byte* piece_from, Axis piece) {
                     convert_piece(piece_to, piece_from, piece);
                   });
  }

 private:
  void convert_piece(std::byte* to, const std::byte* from, Axis piece) const {
    alignas(16) std::byte buffers[2][kStepBytes];
    const auto count = static_cast<size_t>(piece.size);
    if (count > 1 && piece.from_step != from_bytes_) {
      move_line(buffers[0], from, {piece.size, from_bytes_, piece.from_step}, from_bytes_);
      from = buffers[0];
    }
    if (to_hub_.exists()) {
      to_hub_(buffers[1], from, count);
      from = buffers[1];
    }
    if (count == 1 || piece.to_step == to_bytes_) return last_(to, from, count);
    std::byte* const packed = buffers[from == buffers[0] ? 1 : 0];
    last_(packed, from, count);
    move_line(to, packed, {piece.size, piece.to_step, to_bytes_}, to_bytes_);
  }

  Step to_hub_;
  Step last_;
  Index to_bytes_;
  Index from_bytes_;
  Index piece_size_;
};

// Where the imaginary part lies in an element, or 0 if there is none.
Index imaginary_offset(ScalarType type) { return bytes_of(type) - bytes_of(part_type(type)); }

class Converter {
 public:
  Converter(ScalarType to, ScalarType from, const VectorConverters* vectors)
      : part_(part_type(to), part_type(from), vectors),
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
  const bool long_lines = axes[0].size >= Index{VectorConverters::kShortestLine};
  const VectorConverters* const vectors = long_lines ? vector_converters(ctx) : nullptr;
  if (ctx.probe() != nullptr && vectors != nullptr && vectors->find(to_type, from_type) != nullptr)
    ctx.probe()->path = VectorConverters::kPath;
  const Converter converter(to_type, from_type, vectors);
  for_each_position(axes + 1, problem.rank - 1, problem.to, problem.from,
                    [&](std::byte* line_to, const std::byte* line_from) {
                      converter(line_to, line_from, axes[0]);
                    });
}

void fill_with(const KernelRuntimeContext& ctx, const Tensor& tensor, const Scalar& value) {
  std::byte element[sizeof(ComplexDouble)];
  convert_one(element, tensor.scalar_type(), value.data(), value.type());
  fill(ctx, View(tensor), element);
}

void convert_one(void* to, ScalarType to_type, const void* from, ScalarType from_type) {
  if (to_type == from_type) {
    std::memcpy(to, from, element_size(to_type));
    return;
  }
  Converter(to_type, from_type, nullptr)(static_cast<std::byte*>(to),
                                         static_cast<const std::byte*>(from), {1, 0, 0});
}

}  // namespace stridewise::internal
