// Folds rows along memory where they lie that way, and otherwise many rows at once, across it.
#include <algorithm>
#include <cstring>
#include <limits>

#include "convert/promotion.h"
#include "rows/choice.h"
#include "rows/rows.h"
#include "rows/walk.h"
#include "tiles/sharing.h"

namespace stridewise::internal {
namespace {

enum : size_t { kTerms, kResults };

// With fewer rows side by side in memory, each is gathered and folded along itself.
constexpr Index kFewestAbreast = 8;

// Terms that need no buffer are summed apart so many at a time, which keeps a long sum accurate.
constexpr Index kTermsApart = 256;

template <typename T>
class Reducer {
 public:
  Reducer(const KernelRuntimeContext& ctx, const Reduction& reduction,
          ArrayRef<const Operand*> operands, const Space& row)
      : reduction_(reduction),
        operands_(operands),
        row_(row),
        loops_(choose_folds(ctx, reduction.fold, kScalarTypeOf<T>)),
        in_{operands[kTerms]->type, reduction.terms, kScalarTypeOf<T>},
        out_{operands[kResults]->type, reduction.terms, kScalarTypeOf<T>} {}

  bool goes_across(const Space& outer) const {
    return outer[0].size >= kFewestAbreast && outer[0].steps[kTerms] == 1;
  }

  const char* path(const Space& outer) const {
    const bool across = goes_across(outer);
    if (!loops_.has_vectors(across ? outer[0].size : row_.count())) return kScalarRowsPath;
    return (across ? kAcrossPaths : kAlongPaths)[static_cast<size_t>(reduction_.fold)];
  }

  void operator()(const KernelRuntimeContext& ctx, const Space& outer) const {
    goes_across(outer) ? fold_across(ctx, outer) : fold_along(ctx, outer);
  }

 private:
  T* start(Stage& stage, Index count) const {
    using Limits = std::numeric_limits<T>;
    const T least = Limits::has_infinity ? static_cast<T>(-Limits::infinity()) : Limits::lowest();
    T* const totals = reinterpret_cast<T*>(stage.data());
    std::fill_n(totals, count, reduction_.fold == Fold::Sum ? T{} : least);
    return totals;
  }

  void finish(T* totals, Index count) const {
    if constexpr (std::is_floating_point_v<T>) {
      if (!reduction_.takes_mean) return;
      const auto length = static_cast<T>(row_.count());
      for (Index i = 0; i < count; ++i) totals[i] /= length;
    }
  }

  void fold_along(const KernelRuntimeContext& ctx, const Space& outer) const {
    RowWalk walk(ctx, row_, outer, operands_, {&in_, 1});
    Stage terms;
    Stage results;
    do {
      T* const totals = start(results, walk.batches().count());
      do {
        const Rows piece = walk.read(kTerms, terms);
        loops_(piece.count).along(piece, totals);
      } while (walk.pieces().next());
      finish(totals, walk.batches().count());
      walk.write_one_each(kResults, results, out_);
    } while (walk.batches().next());
  }

  void fold_across(const KernelRuntimeContext& ctx, const Space& outer) const {
    const Index room =
        settings_of(ctx).thresholds.staged_bytes / std::max(in_.widest(), out_.widest());
    Tiles columns(outer, room, 1);
    Tiles lines(row_, in_.is_direct() ? kTermsApart : room / columns.largest_count(), 1);
    Stage terms;
    Stage partial;
    Stage results;
    do {
      const Index count = columns.count();
      const FoldLoops& loops = loops_(count);
      T* const totals = start(results, count);
      do {
        View tile = operands_[kTerms]->start();
        lines.extend(tile, kTerms);
        columns.extend(tile, kTerms);
        Rows piece{tile.data(), tile.stride(0) * Index{sizeof(T)}, count, lines.count()};
        if (!in_.is_direct()) {
          terms.gather(ctx, tile, in_);
          piece = {terms.data(), count * Index{sizeof(T)}, count, lines.count()};
        }
        if (piece.rows == kTermsApart) {
          loops.across(piece, start(partial, count));
          piece = {partial.data(), 0, count, 1};
        }
        loops.across(piece, totals);
      } while (lines.next());
      finish(totals, count);
      View each = operands_[kResults]->start();
      columns.extend(each, kResults);
      results.scatter(ctx, each, out_);
    } while (columns.next());
  }

  const Reduction& reduction_;
  ArrayRef<const Operand*> operands_;
  const Space& row_;
  Choice<FoldLoops> loops_;
  Route in_;
  Route out_;
};

template <typename T>
void reduce_in(const KernelRuntimeContext& ctx, const Reduction& reduction, const Operand& x,
               uint32_t dims, const Operand& out) {
  const Operand* const operands[] = {&x, &out};
  const Space row(operands, dims);
  const Space outer(operands, ~dims);
  const Reducer<T> reducer(ctx, reduction, operands, row);
  // It only reads, which takes half as long as a copy.
  const int64_t cost_bytes = int64_t{row.count()} * outer.count() * x.view.element_bytes() / 2;
  share_out(ctx, outer, cost_bytes, reducer.path(outer), reducer);
}

}  // namespace

void reduce(const KernelRuntimeContext& ctx, const Reduction& reduction, const Operand& x,
            uint32_t dims, const Operand& out) {
  const ScalarType terms = reduction.terms;
  const auto run = reduction.fold == Fold::Any             ? reduce_in<bool>
                   : terms == ScalarType::Double           ? reduce_in<double>
                   : category(terms) == Category::Floating ? reduce_in<float>
                   : terms == ScalarType::UInt64           ? reduce_in<uint64_t>
                                                           : reduce_in<int64_t>;
  run(ctx, reduction, x, dims, out);
}

}  // namespace stridewise::internal
