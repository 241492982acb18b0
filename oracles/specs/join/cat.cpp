// cat(tensors, dim): the tensors one after another along dim.
#include "oracles/draw/draw.h"
#include "oracles/spec/expectation.h"
#include "oracles/specs/dims.h"
#include "oracles/specs/promotion.h"

namespace stridewise::suite::specs::cat {
namespace {

// For the sake of old programs, PyTorch passes over a tensor of sizes [0] whatever the others are.
bool is_passed_over(const Tensor& tensor) { return tensor.rank() == 1 && tensor.sizes[0] == 0; }

Expectation expect(const Case& call) {
  const auto tensors = call.tensor_list("tensors");
  if (tensors.empty()) return refuse("tensors.empty");
  if (std::ranges::count(tensors, 0, &Tensor::rank) > 0) return refuse("tensors.scalar");
  const auto dtype = common_dtype(tensors);
  if (!dtype) return refuse("tensors.dtype");

  const auto first = std::ranges::find_if_not(tensors, is_passed_over);
  if (first == tensors.end()) {
    // PyTorch is left with no tensor to check dim against.
    return accept_copy_of(tensors[0])
        .of_dtype(*dtype)
        .or_refuse_if(!wrap(call.integer("dim"), 1), "dim.range");
  }
  const auto dim = wrap(call.integer("dim"), first->rank());
  if (!dim) return refuse("dim.range");

  std::vector<const Tensor*> parts;
  Shape sizes = with_replaced(shape_of(first->sizes), *dim, 0);
  for (const Tensor& tensor : tensors) {
    if (is_passed_over(tensor)) continue;
    if (tensor.rank() != first->rank()) return refuse("tensors.rank");
    if (without(tensor.sizes, *dim) != without(first->sizes, *dim)) return refuse("tensors.sizes");
    parts.push_back(&tensor);
    sizes[*dim] += tensor.sizes[*dim];
  }
  const auto source = [parts, dim = *dim](Index at) {
    size_t part = 0;
    for (; at[dim] >= parts[part]->sizes[dim]; ++part) at[dim] -= parts[part]->sizes[dim];
    return element(*parts[part], at);
  };
  return accept(sizes, source).of_dtype(*dtype);
}

void draw(Draw& draw) {
  draw.enumerate_two_orders();
  const Ints sizes = draw.sizes(draw.rank());
  const int64_t dim = draw.set_dim("dim", std::ssize(sizes));
  std::vector<Ints> list(draw.list_length(), sizes);
  for (size_t i = 1; i < list.size(); ++i) list[i][dim] = draw.size_like(sizes[dim]);
  if (draw.rarely(10)) list = with_inserted(list, draw.position(0, std::ssize(list)), {0});
  draw.tensors("tensors", list);
}

}  // namespace

Spec spec() {
  return {
      .schema = "aten::cat(Tensor[] tensors, int dim=0) -> Tensor",
      .rules = {kSomeTensors,
                {"tensors.scalar", "each of tensors has at least one dimension"},
                kDtypesPromote,
                kDimInRange,
                {"tensors.rank", "tensors have one rank, those of sizes [0] aside"},
                {"tensors.sizes", "tensors have the same sizes, except along dim"}},
      .expect = expect,
      .draw = draw,
      .ranks = {.min = 1},
      .also_breaks = {kResultSizeLimit},
      .out_takes = can_cast,
      .converts = true,
      .has_straight_runs = true,
  };
}

}  // namespace stridewise::suite::specs::cat
