// The copies that leave each element in its place.
#include "oracles/spec/evaluation.h"
#include "oracles/specs/dims.h"
#include "oracles/specs/making/made_dtype.h"
#include "oracles/specs/memory_format.h"

namespace stridewise::suite::specs::plain_copies {
namespace {

void draw_self(Draw& draw) { draw.tensor("self", draw_made_sizes(draw, 40)); }

Spec identity(Schema schema) {
  return {.schema = std::move(schema),
          .expect = [](const Case& call) { return accept_copy_of(call.tensor("self")); },
          .draw = draw_self,
          .has_straight_runs = true};
}

Expectation expect_converted(const Case& call) {
  const Tensor& self = call.tensor("self");
  return in_made_dtype(call, self.dtype, [&](Dtype) {
    return in_memory_format(memory_format_of(call), accept_copy_of(self));
  });
}

void draw_converted(Draw& draw) {
  draw_self(draw);
  const Tensor& self = draw.call().tensor("self");
  ask_for(draw, draw.is_exhaustive() || draw.maybe(3) ? self.dtype : draw.other_dtype(),
          self.dtype);
  draw.flag("non_blocking");
  if (draw.rarely(6)) draw.set("memory_format", static_cast<int64_t>(MemoryFormat::Preserve));
  draw_memory_format(draw, self.rank());
}

// Each matrix keeps what is on and below a diagonal, and has zeros above.
Expectation expect_lower_triangle(const Case& call) {
  const Tensor& self = call.tensor("self");
  if (self.rank() < 2) return refuse("self.rank");
  const int64_t diagonal = call.integer("diagonal");
  const int64_t column = self.rank() - 1;
  return accept(shape_of(self.sizes), [=, &self](const Index& at) {
    return at[column] - at[column - 1] <= diagonal ? element(self, at) : fill_value();
  });
}

void draw_lower_triangle(Draw& draw) {
  draw.enumerate_two_orders();
  draw_self(draw);
  const Ints& sizes = draw.call().tensor("self").sizes;
  if (!draw.rarely(4))
    draw.set("diagonal", draw.position(-sizes[sizes.size() - 2] - 1, sizes.back() + 1));
}

// A new last dimension holds the real and the imaginary part.
Expectation expect_parts(const Case& call) {
  const Tensor& self = call.tensor("self");
  if (!is_complex(self.dtype)) return refuse("self.dtype");
  const auto formula = [&self](Evaluation& evaluation) {
    Reader reader = evaluation.read(self, self.dtype);
    for (Wide left = self.numel(); left > 0; --left) {
      const Complex z = reader.next_complex();
      evaluation.put(0, z.real);
      evaluation.put(0, z.imaginary);
    }
  };
  return accept(shape_of(with_inserted(self.sizes, self.rank(), 2))).computed_by(formula);
}

}  // namespace

std::vector<Spec> specs() {
  return {
      identity("aten::alias_copy(Tensor self) -> Tensor"),
      identity("aten::detach_copy(Tensor self) -> Tensor"),
      identity("aten::lift_fresh_copy(Tensor self) -> Tensor"),
      {.schema = "aten::_to_copy(Tensor self, *, ScalarType? dtype=None, bool non_blocking=False, "
                 "MemoryFormat? memory_format=None) -> Tensor",
       .rules = {kFormatFitsRank},
       .expect = expect_converted,
       .draw = draw_converted,
       .also_breaks = {kOutOrder},
       .out_follows_dtype = true,
       .converts = true,
       .has_straight_runs = true},
      {.schema = "aten::tril(Tensor self, SymInt diagonal=0) -> Tensor",
       .rules = {{"self.rank", "self has at least two dimensions"}},
       .expect = expect_lower_triangle,
       .draw = draw_lower_triangle,
       .ranks = {.min = 2},
       .has_straight_runs = true},
      {.schema = "aten::view_as_real_copy(Tensor self) -> Tensor",
       .rules = {{"self.dtype", "self is complex"}},
       .expect = expect_parts,
       .draw = draw_self,
       .also_breaks = {kResultRankLimit},
       .out_rank = one_dim_more,
       .computes = true,
       .has_dtype = [](Dtype dtype) { return is_complex(dtype) && has_arithmetic(dtype); },
       .out_dtype = part_dtype},
  };
}

}  // namespace stridewise::suite::specs::plain_copies
