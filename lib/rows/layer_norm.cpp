// Layer norm in two passes, the moments and the result, or in three where the mean is large.
#include <algorithm>
#include <cmath>
#include <limits>

#include "rows/choice.h"
#include "rows/rows.h"
#include "rows/walk.h"
#include "tiles/sharing.h"

namespace stridewise::internal {
namespace {

enum : size_t { kInput, kNormalized, kWeight, kBias, kMean, kRstd };

// Among shorter rows, some nearly always have a large mean by chance, so no moments are tried.
constexpr Index kLongRow = 48;

template <typename T>
class Normalizer {
 public:
  Normalizer(const KernelRuntimeContext& ctx, const LayerNorm& norm, uint32_t dims)
      : norm_(norm),
        // The input stands in for an operand that is not there.
        operands_{&norm.x,
                  &norm.out,
                  norm.weight != nullptr ? norm.weight : &norm.x,
                  norm.bias != nullptr ? norm.bias : &norm.x,
                  &norm.mean,
                  &norm.rstd},
        row_(operands_, dims),
        outer_(operands_, ~dims),
        has_long_rows_(row_.count() >= kLongRow),
        sums_(choose_folds(ctx, Fold::Sum, kWorking)),
        loops_(choose_norms<T>(ctx)) {
    for (size_t i = 0; i < kMaxOperands; ++i) routes_[i] = {operands_[i]->type, kWorking, kWorking};
  }

  void run(const KernelRuntimeContext& ctx) const {
    // It takes about twice as long as a copy.
    const int64_t cost_bytes = int64_t{row_.count()} * outer_.count() * 2 * Index{sizeof(T)};
    share_out(ctx, outer_, cost_bytes,
              loops_.has_vectors(row_.count()) ? kLayerNormPath : kScalarRowsPath, *this);
  }

  void operator()(const KernelRuntimeContext& ctx, const Space& part) const {
    RowWalk walk(ctx, row_, part, operands_, {routes_, kMean});
    Stage stages[kMean];
    do {
      T means[kMostBatchRows];
      T rstds[kMostBatchRows];
      measure(walk, stages[kInput], means, rstds);
      do {
        const Rows x = walk.read(kInput, stages[kInput]);
        const auto line_of = [&](size_t operand, const Operand* given) {
          return given != nullptr ? walk.read(operand, stages[operand]).data : nullptr;
        };
        loops_(x.count).normalize(x, means, rstds, line_of(kWeight, norm_.weight),
                                  line_of(kBias, norm_.bias),
                                  walk.place(kNormalized, stages[kNormalized]));
        walk.write(kNormalized, stages[kNormalized]);
      } while (walk.pieces().next());
      write_statistic(walk, kMean, means, stages[kNormalized]);
      write_statistic(walk, kRstd, rstds, stages[kNormalized]);
    } while (walk.batches().next());
  }

 private:
  static constexpr ScalarType kWorking = kScalarTypeOf<T>;

  void measure(RowWalk& walk, Stage& stage, T* means, T* rstds) const {
    const Index rows = walk.batches().count();
    const auto length = static_cast<T>(row_.count());
    T* const variances = rstds;
    std::fill_n(means, rows, T{0});
    std::fill_n(variances, rows, T{0});
    do {
      const Rows x = walk.read(kInput, stage);
      has_long_rows_ ? loops_(x.count).add_moments(x, means, variances)
                     : sums_(x.count).along(x, means);
    } while (walk.pieces().next());
    for (Index row = 0; row < rows; ++row) means[row] /= length;
    bool are_sure = has_long_rows_;
    for (Index row = 0; row < rows && has_long_rows_; ++row) {
      variances[row] = variances[row] / length - means[row] * means[row];
      are_sure &= is_sure(means[row], variances[row]);
    }
    if (!are_sure) measure_about_means(walk, stage, means, variances);
    const auto eps = static_cast<T>(norm_.eps);
    for (Index row = 0; row < rows; ++row) rstds[row] = 1 / std::sqrt(variances[row] + eps);
  }

  // The mean square less the square of the mean loses a third of a bit while the mean is under half
  // the deviation, and all of them once it is far more. The squares may also have overflowed.
  static bool is_sure(T mean, T variance) {
    return 4 * mean * mean <= variance && variance <= std::numeric_limits<T>::max();
  }

  // Only the unsure rows take the result, so that none depends on its neighbours.
  void measure_about_means(RowWalk& walk, Stage& stage, const T* means, T* variances) const {
    const Index rows = walk.batches().count();
    T totals[kMostBatchRows];
    std::fill_n(totals, rows, T{0});
    do {
      const Rows x = walk.read(kInput, stage);
      loops_(x.count).add_squares(x, means, totals);
    } while (walk.pieces().next());
    const auto length = static_cast<T>(row_.count());
    for (Index row = 0; row < rows; ++row) totals[row] /= length;
    for (Index row = 0; row < rows && has_long_rows_; ++row) {
      if (is_sure(means[row], variances[row])) totals[row] = variances[row];
    }
    std::copy_n(totals, rows, variances);
  }

  void write_statistic(RowWalk& walk, size_t operand, const T* values, Stage& stage) const {
    std::copy_n(values, walk.batches().count(), reinterpret_cast<T*>(stage.data()));
    walk.write_one_each(operand, stage, routes_[operand]);
  }

  const LayerNorm& norm_;
  const Operand* operands_[kMaxOperands];  // NOLINT(*-default-member-init): it needs `norm`.
  Route routes_[kMaxOperands];
  Space row_;
  Space outer_;
  bool has_long_rows_;
  Choice<FoldLoops> sums_;
  Choice<NormLoops<T>> loops_;
};

}  // namespace

void layer_norm(const KernelRuntimeContext& ctx, const LayerNorm& norm, uint32_t dims) {
  if (norm.x.type == ScalarType::Double) return Normalizer<double>(ctx, norm, dims).run(ctx);
  Normalizer<float>(ctx, norm, dims).run(ctx);
}

}  // namespace stridewise::internal
