#include "oracles/draw/break_rule.h"

#include "oracles/spec/shared_rules.h"

namespace stridewise::suite {
namespace {

void set_sizes(Tensor& tensor, Ints sizes) {
  tensor.sizes = std::move(sizes);
  tensor.order = order_at_rank(tensor.order, tensor.rank());
}

void break_order(Draw& draw, Ints& order) {
  const int64_t rank = std::ssize(order);
  const int64_t place = draw.dim(rank);
  switch (draw.weighted(
      {rank > 1 ? 3U : 0U, rank > 0 ? 3U : 0U, rank > 0 ? 2U : 0U, rank > 2 ? 4U : 0U, 2})) {
    case 0:
      order[place] = order[(place + 1) % rank];
      break;
    case 1:
      order[place] = draw.one_of({rank, -1, kMaxRank, 255, order[place] + 256});
      break;
    case 2:
      order.pop_back();
      break;
    case 3: {  // the same sum, and all within range
      const int64_t middle = draw.between(1, rank - 2);
      std::ranges::replace_if(
          order, [=](int64_t dim) { return magnitude(dim - middle) == 1; }, middle);
      break;
    }
    default:
      order.push_back(rank);
  }
}

void break_sizes(Draw& draw, Tensor& tensor) {
  if (tensor.rank() == 0) set_sizes(tensor, {1});
  const Ints dims = draw.permutation(tensor.rank());
  const auto negated = [&](int64_t dim) { return -std::max<int64_t>(tensor.sizes[dim], 1); };
  if (tensor.rank() > 1 && draw.maybe()) {  // the same product
    for (const int64_t dim : {dims[0], dims[1]}) tensor.sizes[dim] = negated(dim);
  } else {
    tensor.sizes[dims[0]] = draw.one_of({-1, negated(dims[0]), INT32_MIN});
  }
}

void break_capacity(Draw& draw, Tensor& out, const Ints& wanted) {
  if (out.rank() == 0) return;
  const int64_t dim = draw.dim(out.rank());
  const int64_t numel = wrapped(product(wanted));
  out.sizes = draw.maybe()
                  ? with_replaced(wanted, dim, std::max<int64_t>(wanted[dim] - 1, 0))
                  : with_replaced(Ints(out.rank(), 1), dim, std::max<int64_t>(numel - 1, 0));
  out.dynamic = true;
  out.spare = 0;
}

void break_static_sizes(Draw& draw, Tensor& out, const Ints& wanted) {
  if (out.rank() == 0) return;
  const int64_t dim = draw.dim(out.rank());
  out.sizes = wanted;
  out.dynamic = false;
  if (draw.maybe(3)) std::ranges::reverse(out.sizes);
  if (out.sizes == wanted) out.sizes[dim] += wanted[dim] > 0 && draw.maybe() ? -1 : 1;
}

// A check of the element's width passes for a check of the dtype, until the two are of one width.
void break_dtype(Draw& draw, const Spec& spec, Dtype natural, Tensor& out) {
  const bool same_width = draw.maybe(3);
  Dtype wrong = draw.other_dtype();
  const int64_t first = draw.between(0, std::ssize(kDtypes) - 1);
  for (size_t i = 0; i <= kDtypes.size(); ++i) {
    if (!spec.out_takes(natural, wrong)) {
      out.dtype = wrong;
      if (!same_width || element_bytes(wrong) == element_bytes(natural)) break;
    }
    wrong = kDtypes[(first + i) % kDtypes.size()].dtype;
  }
  out.offset_bytes = 0;
}

void break_overlap(Draw& draw, Case& call, int64_t number, const Ints& wanted) {
  if (number == 0) return;
  const int64_t base = draw.between(0, number - 1);
  const int64_t width = element_bytes(call.tensors[number].dtype);
  const int64_t step = draw.options().has(STRIDEWISE_TAKES_MISALIGNED) && draw.maybe() ? 1 : width;
  const int64_t base_bytes = wrapped(call.tensors[base].capacity_bytes());
  const int64_t result_bytes = wrapped(product(wanted) * width);
  call.tensors[number].alias =
      Alias{base, draw.one_of({0, base_bytes - step, step - result_bytes})};
}

void break_rank(Draw& draw, Tensor& out) {
  const bool lower = out.rank() == kMaxRank || (out.rank() > 0 && draw.maybe());
  Ints sizes = with_leading_ones(out.sizes, out.rank() + 1);
  if (lower) {
    sizes = without(out.sizes, 0);
    if (!sizes.empty()) sizes[0] = wrapped(Wide{sizes[0]} * out.sizes[0]);
  }
  set_sizes(out, sizes);
}

void break_layout(Draw& draw, Tensor& out) {
  const Ints standard =
      is_contiguous(out.order) ? channels_last_order(out.rank()) : ascending(out.rank());
  out.order = standard != out.order && !draw.maybe(3) ? standard : draw.permutation(out.rank());
}

void break_count(Draw& draw, Case& call) {
  if (draw.maybe()) return call.tensors.pop_back();
  call.tensors.push_back(call.tensors.back());
}

void break_in_place(Draw& draw, Case& call) {
  Tensor& self = call.tensors[0];
  const bool has_other = call.input_count() > 1 && call.inputs().back().numel() > 0;
  if (draw.options().has(STRIDEWISE_TAKES_STRIDES) && self.rank() > 0 &&
      (!has_other || draw.maybe(4))) {
    self.strides = with_replaced(strides_of(self), draw.dim(self.rank()), 0);
  } else if (has_other) {
    Tensor& other = call.inputs().back();
    const int64_t last = wrapped(self.capacity()) - 1;
    other.dtype = self.dtype;
    other.alias = Alias{
        0, draw.one_of({1, 0, last, 1 - wrapped(other.capacity())}) * element_bytes(self.dtype)};
  }
}

// The operand that is to break a rule.
struct Operand {
  Draw& draw;
  Case& call;
  int64_t number;

  Tensor& tensor() const { return call.tensors[number]; }
  Ints wanted() const {
    return expect_of_inputs(call).results[number - call.input_count()].narrow_sizes();
  }
};

constexpr std::pair<const SharedRule*, void (*)(Operand)> kWaysToBreak[] = {
    {&kTensorDtype,
     [](Operand it) {
       it.tensor().dtype = static_cast<Dtype>(it.draw.one_of({12, 14, 16, 22, 30, 64, 127}));
     }},
    {&kTensorRank,
     [](Operand it) {
       set_sizes(it.tensor(),
                 with_leading_ones(it.tensor().sizes, it.draw.one_of({17, 17, 18, 33})));
     }},
    {&kTensorSize, [](Operand it) { break_sizes(it.draw, it.tensor()); }},
    {&kTensorOrder, [](Operand it) { break_order(it.draw, it.tensor().order); }},
    {&kTensorLimit,
     [](Operand it) {
       it.tensor().sizes =
           it.draw.maybe() ? Ints{0, (int64_t{1} << 32) + 2} : Ints{0, 65536, 65536};
       it.tensor().order = ascending(it.tensor().rank());
     }},
    {&kTensorNull, [](Operand it) { it.tensor().null = true; }},
    {&kOutCount, [](Operand it) { break_count(it.draw, it.call); }},
    {&kOutRank, [](Operand it) { break_rank(it.draw, it.tensor()); }},
    {&kOutDtype,
     [](Operand it) {
       if (it.call.spec->out_follows_dtype)
         it.call.set("dtype", Argument::of_int(static_cast<int64_t>(it.tensor().dtype)));
       break_dtype(
           it.draw, *it.call.spec,
           result_dtype(it.call, expect_of_inputs(it.call), it.number - it.call.input_count()),
           it.tensor());
     }},
    {&kOutSizes, [](Operand it) { break_static_sizes(it.draw, it.tensor(), it.wanted()); }},
    {&kOutCapacity, [](Operand it) { break_capacity(it.draw, it.tensor(), it.wanted()); }},
    {&kOutOrder, [](Operand it) { break_layout(it.draw, it.tensor()); }},
    {&kOutOverlap, [](Operand it) { break_overlap(it.draw, it.call, it.number, it.wanted()); }},
    {&kSelfOverlap, [](Operand it) { break_in_place(it.draw, it.call); }},
};
static_assert(std::ranges::all_of(kSharedRules, [](const SharedRule* rule) {
  return rule->about == About::Result ||
         std::ranges::any_of(kWaysToBreak, [=](const auto& way) { return way.first == rule; });
}));

}  // namespace

void break_rule(Draw& draw, Case& call, std::string_view name) {
  const SharedRule* rule = shared_rule(name);
  for (Tensor& out : call.outs()) out.alias.reset();
  const int64_t first = rule->about == About::Out ? call.input_count() : 0;
  if (first == std::ssize(call.tensors)) {
    call.tensors.push_back(Tensor::of(draw.dtype(), {1}));
  } else {
    const Operand operand{draw, call, draw.position(first, std::ssize(call.tensors) - 1)};
    if (rule->about == About::Tensor) operand.tensor().strides.clear();
    std::ranges::find(kWaysToBreak, rule, [](const auto& way) {
      return way.first;
    })->second(operand);
    if (rule->about == About::Out && rule != &kOutCount && operand.tensor().capacity() > 0)
      operand.tensor().null = false;
  }
  mend_attributes(call);
}

}  // namespace stridewise::suite
