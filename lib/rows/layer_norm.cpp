// Layer norm in three passes: the mean, the squares about it, and the result.
#include <algorithm>
#include <cmath>

#include "rows/choice.h"
#include "rows/rows.h"
#include "rows/walk.h"
#include "tiles/sharing.h"

namespace stridewise::internal {
namespace {

enum : size_t { kInput, kNormalized, kWeight, kBias, kMean, kRstd };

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
    std::fill_n(means, rows, T{0});
    std::fill_n(rstds, rows, T{0});
    do {
      const Rows x = walk.read(kInput, stage);
      sums_(x.count).along(x, means);
    } while (walk.pieces().next());
    for (Index row = 0; row < rows; ++row) means[row] /= length;
    do {
      const Rows x = walk.read(kInput, stage);
      loops_(x.count).add_squares(x, means, rstds);
    } while (walk.pieces().next());
    const auto eps = static_cast<T>(norm_.eps);
    for (Index row = 0; row < rows; ++row) rstds[row] = 1 / std::sqrt(rstds[row] / length + eps);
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
  Choice<FoldLoops> sums_;
  Choice<NormLoops<T>> loops_;
};

}  // namespace

void layer_norm(const KernelRuntimeContext& ctx, const LayerNorm& norm, uint32_t dims) {
  if (norm.x.type == ScalarType::Double) return Normalizer<double>(ctx, norm, dims).run(ctx);
  Normalizer<float>(ctx, norm, dims).run(ctx);
}

}  // namespace stridewise::internal
