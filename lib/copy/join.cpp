#include "copy/join.h"

#include "copy/probe.h"
#include "copy/scalar.h"

namespace stridewise::internal {

bool Joiner::add(const View& to, const View& from) {
  const Problem problem = normalize(to, from);
  if (problem.run_bytes == 0) return true;
  if (!STRIDEWISE_SIMD || problem.rank != 1 || join_.count == Join::kMostPieces) return false;
  const Axis rows = problem.axes[0];
  if (join_.count == 0) join_ = {problem.to, rows.size, rows.to_step, 0, {}};
  join_.pieces[join_.count++] = {problem.from, problem.run_bytes, rows.from_step == 0};
  const bool follows = problem.to == join_.to + filled_bytes_;
  filled_bytes_ += problem.run_bytes;
  return follows && rows.size == join_.rows && rows.to_step == join_.row_bytes &&
         rows.to_step <= Join::kMostRowBytes &&
         (rows.from_step == 0 || rows.from_step == problem.run_bytes);
}

bool Joiner::run([[maybe_unused]] const KernelRuntimeContext& ctx) const {
#if STRIDEWISE_SIMD
  const Probe& settings = settings_of(ctx);
  const auto join = backend_of(settings).join;
  if (join == nullptr || join_.count < 2 || filled_bytes_ != join_.row_bytes ||
      join_.rows < settings.thresholds.joined_rows) {
    return false;
  }
  const auto [done, path] = join(join_);
  if (done == 0) return false;

  // Whole vectors would pass the ends of the tensors in the last rows.
  Problem rest;
  rest.rank = 1;
  std::byte* to = join_.to + done * join_.row_bytes;
  for (const Join::Piece& piece : ArrayRef(join_.pieces, join_.count)) {
    const Index step = piece.is_constant ? 0 : piece.bytes;
    rest.run_bytes = piece.bytes;
    rest.axes[0] = {join_.rows - done, join_.row_bytes, step};
    if (done < join_.rows) copy_scalar(rest, to, piece.from + done * step);
    to += done < join_.rows ? piece.bytes : 0;
  }
  note_path(ctx, path);
  return true;
#else
  return false;
#endif
}

}  // namespace stridewise::internal
