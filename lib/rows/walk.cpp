#include "rows/walk.h"

#include "copy/probe.h"

namespace stridewise::internal {
namespace {

// A line this long is worth a call of its own. Shorter ones are gathered, several to a piece.
constexpr Index kLongLine = 32;

// Rows that lie across memory are gathered so many at once, to use most of each cache line.
constexpr Index kTurnedRows = 16;

// A piece that needs no buffer is so many times as long. It is summed apart, which keeps the sum of
// a long row accurate.
constexpr Index kDirectPieces = 8;

}  // namespace

RowWalk::Limits RowWalk::choose_limits(ArrayRef<Route> routes) const {
  const size_t loops = row_[0].size >= kLongLine ? 1 : row_.rank();
  Index widest = 1;
  bool is_staged = false;
  for (size_t i = 0; i < routes.size(); ++i) {
    widest = std::max(widest, routes[i].widest());
    is_staged |= !routes[i].is_direct() || !row_.is_dense(i, loops);
  }
  const Index room = settings_of(ctx_).thresholds.staged_bytes / widest;
  const Index length = loops == 1 ? row_[0].size : row_.count();
  Index piece = is_staged ? room : room * kDirectPieces;
  if (length > room && !row_.is_dense(0, 1)) piece = room / std::min(kTurnedRows, outer_[0].size);
  piece = std::clamp<Index>(piece, 1, length);
  return {piece, loops, std::clamp<Index>(room / piece, 1, kMostBatchRows)};
}

RowWalk::RowWalk(const KernelRuntimeContext& ctx, const Space& row, const Space& outer,
                 ArrayRef<const Operand*> operands, ArrayRef<Route> routes)
    : ctx_(ctx),
      row_(row),
      outer_(outer),
      operands_(operands),
      routes_(routes),
      limits_(choose_limits(routes)),
      pieces_(row, limits_.piece, limits_.piece_loops),
      batches_(outer, limits_.batch, 1) {
  for (size_t i = 0; i < routes.size(); ++i) {
    if (routes[i].is_direct() && row.is_dense(i, pieces_.rank())) direct_ |= 1U << i;
  }
}

// An operand that all rows share is taken once.
View RowWalk::tile_of(size_t operand) const {
  View tile = operands_[operand]->start();
  batches_.extend(tile, operand);
  if (tile.stride(0) == 0) tile.select(0, 0);
  pieces_.extend(tile, operand);
  return tile;
}

Rows RowWalk::place(size_t operand, Stage& stage) const {
  const Index count = pieces_.count();
  if (!is_direct(operand)) {
    const auto bytes = static_cast<Index>(element_size(routes_[operand].working));
    return {stage.data(), count * bytes, count, batches_.count()};
  }
  const View& whole = operands_[operand]->view;
  const Index bytes = whole.element_bytes();
  return {whole.data() + (batches_.offset(operand) + pieces_.offset(operand)) * bytes,
          outer_[0].steps[operand] * bytes, count, batches_.count()};
}

Rows RowWalk::read(size_t operand, Stage& stage) const {
  if (!is_direct(operand)) stage.gather(ctx_, tile_of(operand), routes_[operand]);
  return place(operand, stage);
}

void RowWalk::write(size_t operand, Stage& stage) const {
  if (!is_direct(operand)) stage.scatter(ctx_, tile_of(operand), routes_[operand]);
}

void RowWalk::write_one_each(size_t operand, Stage& stage, Route route) const {
  View each = operands_[operand]->start();
  batches_.extend(each, operand);
  stage.scatter(ctx_, each, route);
}

}  // namespace stridewise::internal
