// Softmax in three passes: the maximum, the exponentials and their sum, and the division.
#include <algorithm>
#include <limits>

#include "rows/choice.h"
#include "rows/rows.h"
#include "rows/walk.h"
#include "tiles/sharing.h"

namespace stridewise::internal {
namespace {

enum : size_t { kLogits, kShares };

template <typename T>
void softmax_batch(RowWalk& walk, const Choice<NormLoops<T>>& loops, Stage& logits, Stage& shares) {
  const Index rows = walk.batches().count();
  T greatest[kMostBatchRows];
  T totals[kMostBatchRows];
  std::fill_n(greatest, rows, -std::numeric_limits<T>::infinity());
  std::fill_n(totals, rows, T{0});
  do {
    const Rows x = walk.read(kLogits, logits);
    loops(x.count).find_greatest(x, greatest);
  } while (walk.pieces().next());
  do {
    const Rows x = walk.read(kLogits, logits);
    loops(x.count).exponentiate(x, greatest, walk.place(kShares, shares), totals);
  } while (walk.pieces().next());

  T factors[kMostBatchRows];
  for (Index row = 0; row < rows; ++row) factors[row] = 1 / totals[row];
  // A buffer keeps only the last piece's exponentials, and the out may be too narrow for them.
  const bool are_kept = walk.is_direct(kShares) || walk.pieces().is_whole();
  do {
    const Rows out = walk.place(kShares, shares);
    if (!are_kept) loops(out.count).exponentiate(walk.read(kLogits, logits), greatest, out, totals);
    loops(out.count).scale(out, factors);
    walk.write(kShares, shares);
  } while (walk.pieces().next());
}

template <typename T>
void softmax_in(const KernelRuntimeContext& ctx, const Operand& x, uint32_t dims,
                const Operand& out) {
  constexpr ScalarType kWorking = kScalarTypeOf<T>;
  const Operand* const operands[] = {&x, &out};
  const Route routes[] = {{x.type, kWorking, kWorking}, {out.type, kWorking, kWorking}};
  const Space row(operands, dims);
  const Space outer(operands, ~dims);
  const Choice loops = choose_norms<T>(ctx);
  // It takes about four times as long as a copy.
  const int64_t cost_bytes = int64_t{row.count()} * outer.count() * 4 * Index{sizeof(T)};
  share_out(ctx, outer, cost_bytes, loops.has_vectors(row.count()) ? kSoftmaxPath : kScalarRowsPath,
            [&](const KernelRuntimeContext& serial, const Space& part) {
              RowWalk walk(serial, row, part, operands, routes);
              Stage logits;
              Stage shares;
              do {
                softmax_batch(walk, loops, logits, shares);
              } while (walk.batches().next());
            });
}

}  // namespace

void softmax(const KernelRuntimeContext& ctx, const Operand& x, uint32_t dims, const Operand& out) {
  (x.type == ScalarType::Double ? softmax_in<double> : softmax_in<float>)(ctx, x, dims, out);
}

}  // namespace stridewise::internal
