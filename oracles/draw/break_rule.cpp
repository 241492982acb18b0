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

void break_tensor(Draw& draw, Tensor& tensor, std::string_view rule) {
  if (rule == "tensor.dtype") {
    tensor.dtype = static_cast<Dtype>(draw.one_of({12, 14, 16, 22, 30, 64, 127}));
  } else if (rule == "tensor.rank") {
    set_sizes(tensor, with_leading_ones(tensor.sizes, draw.one_of({17, 17, 18, 33})));
  } else if (rule == "tensor.size") {
    if (tensor.rank() == 0) set_sizes(tensor, {1});
    const Ints dims = draw.permutation(tensor.rank());
    const auto negated = [&](int64_t dim) { return -std::max<int64_t>(tensor.sizes[dim], 1); };
    if (tensor.rank() > 1 && draw.maybe()) {  // the same product
      for (const int64_t dim : {dims[0], dims[1]}) tensor.sizes[dim] = negated(dim);
    } else {
      tensor.sizes[dims[0]] = draw.one_of({-1, negated(dims[0]), INT32_MIN});
    }
  } else if (rule == "tensor.order") {
    break_order(draw, tensor.order);
  } else if (rule == "tensor.limit") {
    tensor.sizes = draw.maybe() ? Ints{0, (int64_t{1} << 32) + 2} : Ints{0, 65536, 65536};
    tensor.order = ascending(tensor.rank());
  } else {
    tensor.null = true;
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
  const int64_t step = draw.options().misaligned && draw.maybe() ? 1 : width;
  const int64_t base_bytes = wrapped(call.tensors[base].capacity_bytes());
  const int64_t result_bytes = wrapped(product(wanted) * width);
  call.tensors[number].alias =
      Alias{base, draw.one_of({0, base_bytes - step, step - result_bytes})};
}

void break_out(Draw& draw, Case& call, std::string_view rule) {
  const int64_t place = draw.position(0, std::ssize(call.outs()) - 1);
  const Expectation expectation = expect_of_inputs(call);
  const Ints wanted = expectation.results[place].narrow_sizes();
  Tensor& out = call.outs()[place];
  if (rule == "out.rank") {
    const bool lower = out.rank() == kMaxRank || (out.rank() > 0 && draw.maybe());
    Ints sizes = with_leading_ones(out.sizes, out.rank() + 1);
    if (lower) {
      sizes = without(out.sizes, 0);
      if (!sizes.empty()) sizes[0] = wrapped(Wide{sizes[0]} * out.sizes[0]);
    }
    set_sizes(out, sizes);
  } else if (rule == "out.dtype") {
    const Dtype natural = result_dtype(call, expectation);
    break_dtype(draw, *call.spec, natural, out);
  } else if (rule == "out.sizes") {
    break_static_sizes(draw, out, wanted);
  } else if (rule == "out.capacity") {
    break_capacity(draw, out, wanted);
  } else if (rule == "out.order") {
    const Ints standard =
        is_contiguous(out.order) ? channels_last_order(out.rank()) : ascending(out.rank());
    out.order = standard != out.order && !draw.maybe(3) ? standard : draw.permutation(out.rank());
  } else {
    break_overlap(draw, call, call.input_count() + place, wanted);
  }
  if (out.capacity() > 0) out.null = false;
}

}  // namespace

bool is_about_operands(std::string_view rule) {
  return rule.starts_with("tensor.") || rule.starts_with("out.");
}

void break_rule(Draw& draw, Case& call, std::string_view rule) {
  for (Tensor& out : call.outs()) out.alias.reset();
  if (rule.starts_with("tensor.")) {
    break_tensor(draw, call.tensors[draw.position(0, std::ssize(call.tensors) - 1)], rule);
  } else if (call.outs().empty()) {
    call.tensors.push_back(Tensor::of(draw.dtype(), {1}));
  } else if (rule != "out.count") {
    break_out(draw, call, rule);
  } else if (draw.maybe()) {
    call.tensors.pop_back();
  } else {
    call.tensors.push_back(call.tensors.back());
  }
  mend_attributes(call);
}

}  // namespace stridewise::suite
