#include "elementwise/elementwise.h"

#include <cstring>

#include "copy/probe.h"
#include "elementwise/plan.h"
#include "tiles/sharing.h"
#include "tiles/tiles.h"

namespace stridewise::internal {
namespace {

// Below this length, starting a line costs more than taking many at once from a buffer that is
// filled only once.
constexpr Index kShortLineBytes = 256;

std::byte* place_in(const MapPlan& plan, size_t operand, Index offset) {
  const View& view = plan.operands()[operand]->view;
  return view.data() + offset * view.element_bytes();
}

// Whether the loop can take the operand as it lies, in tiles that span so many loops of the space.
bool is_ready(const MapPlan& plan, const Space& space, size_t operand, size_t rank) {
  return plan.route(operand).is_direct() && !plan.is_in_out(operand) &&
         (space.is_dense(operand, rank) || space.is_constant(operand, rank));
}

// Whether an input changes from line to line, and would have to be staged for every tile.
bool has_gaps(const Space& space, size_t operand) {
  return !space.is_dense(operand, 2) && space[1].steps[operand] != 0;
}

bool suits_lines(const MapPlan& plan, const Space& space) {
  const size_t operands = plan.operands().size();
  if (space[0].size < plan.loop().least_count) return false;
  for (size_t i = 0; i < operands; ++i) {
    if (!is_ready(plan, space, i, 1)) return false;
  }
  if (space.rank() != 2 || space[0].size * plan.widest() >= kShortLineBytes) return true;
  for (size_t i = 0; i < operands; ++i) {
    if (has_gaps(space, i)) return true;
  }
  return space.count() < kBufferBytes;
}

void map_lines(const MapPlan& plan, const Space& space) {
  const Space::Loop rows = space.rank() > 1 ? space[1] : Space::Loop{1, {}};
  const auto row_step = [&](size_t operand) {
    return rows.steps[operand] * plan.operands()[operand]->view.element_bytes();
  };
  Sheet sheet{space[0].size, rows.size, nullptr, row_step(0), {}};
  Tiles sheets(space, PTRDIFF_MAX, 2);
  do {
    sheet.out = place_in(plan, 0, sheets.offset(0));
    for (size_t i = 1; i < plan.operands().size(); ++i)
      sheet.inputs[i - 1] = {place_in(plan, i, sheets.offset(i)), row_step(i),
                             space[0].steps[i] == 0};
    plan.loop().run(sheet);
  } while (sheets.next());
}

// Each tile is one line. Not inlined, so that other calls do not carry the buffers on the stack.
[[gnu::noinline]] void map_tiles(const KernelRuntimeContext& ctx, const MapPlan& plan,
                                 const Space& space) {
  const size_t operands = plan.operands().size();
  Tiles tiles(space, settings_of(ctx).thresholds.staged_bytes / plan.widest());
  const auto tile_of = [&](size_t operand) {
    View tile = plan.operands()[operand]->start();
    tiles.extend(tile, operand);
    return tile;
  };

  Stage stages[kMaxInputs + 1];
  do {
    // A tile that is too short for the loop is made up with zeros.
    const Index count = tiles.count();
    Sheet sheet{std::max(count, plan.loop().least_count), 1, nullptr, 0, {}};
    const bool is_short = count < sheet.count;
    for (size_t i = 1; i < operands; ++i) {
      const bool is_constant = space.is_constant(i, tiles.rank());
      if (is_ready(plan, space, i, tiles.rank()) && (is_constant || !is_short)) {
        sheet.inputs[i - 1] = {place_in(plan, i, tiles.offset(i)), 0, is_constant};
        continue;
      }
      sheet.inputs[i - 1] = {stages[i].gather(ctx, tile_of(i), plan.route(i)), 0, false};
      if (!is_short) continue;
      const size_t bytes = element_size(plan.route(i).working);
      std::memset(stages[i].data() + static_cast<size_t>(count) * bytes, 0,
                  static_cast<size_t>(sheet.count - count) * bytes);
    }
    const bool is_staged = is_short || !is_ready(plan, space, 0, tiles.rank());
    sheet.out = is_staged ? stages[0].data() : place_in(plan, 0, tiles.offset(0));
    plan.loop().run(sheet);
    if (is_staged) stages[0].scatter(ctx, tile_of(0), plan.route(0));
  } while (tiles.next());
}

// An input that lies across the out's lines, or 0. The copy engine turns all of it far more quickly
// than it would a tile at a time.
size_t find_turned_input(const KernelRuntimeContext& ctx, const MapPlan& plan, const Space& space) {
  const Index bytes = plan.operands()[0]->view.element_bytes();
  if (space.count() * bytes <= settings_of(ctx).thresholds.staged_bytes) return 0;
  for (size_t i = 1; i < plan.operands().size(); ++i) {
    if (space[0].steps[i] > 1 && plan.operands()[i]->view.element_bytes() == bytes) return i;
  }
  return 0;
}

// An input of another dtype that is broadcast and fits a buffer, or 0. Tiles would convert each of
// its elements many times.
size_t find_small_input(const KernelRuntimeContext& ctx, const MapPlan& plan) {
  for (size_t i = 1; i < plan.operands().size(); ++i) {
    if (plan.route(i).is_direct()) continue;
    const Index count = plan.operands()[i]->count();
    if (count < plan.operands()[0]->count() &&
        count <= settings_of(ctx).thresholds.staged_bytes / plan.route(i).widest())
      return i;
  }
  return 0;
}

void run_plan(const KernelRuntimeContext& ctx, MapPlan& plan) {
  Space space(plan.operands(), kAllDims);
  if (const size_t turned = find_turned_input(ctx, plan, space); turned != 0) {
    plan.move_into_out(ctx, turned);
    space = Space(plan.operands(), kAllDims);
  }
  const bool has_vectors = plan.loop().least_count > 1;
  const char* path = has_vectors && !suits_lines(plan, space) ? kStagedMapPath : plan.loop().path;
  share_out(ctx, space, int64_t{space.count()} * plan.route(plan.operands().size() - 1).widest(),
            path, [&plan](const KernelRuntimeContext& serial, const Space& part) {
              suits_lines(plan, part) ? map_lines(plan, part) : map_tiles(serial, plan, part);
            });
}

// Not inlined, so that other calls do not carry the buffer on the stack.
[[gnu::noinline]] void run_with_staged(const KernelRuntimeContext& ctx, MapPlan& plan,
                                       size_t input) {
  Stage stage;
  plan.move_into_stage(ctx, input, stage);
  run_plan(ctx, plan);
}

}  // namespace

void map(const KernelRuntimeContext& ctx, const Mapping& mapping, ArrayRef<const Operand*> inputs,
         const Operand& out) {
  MapPlan plan(ctx, narrowest(mapping, inputs), inputs, out);
  const size_t small = find_small_input(ctx, plan);
  small != 0 ? run_with_staged(ctx, plan, small) : run_plan(ctx, plan);
}

}  // namespace stridewise::internal
