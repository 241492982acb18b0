#include "properties/generators/tensors.h"

#include "oracles/case/print.h"
#include "oracles/tests/built_in.h"

namespace stridewise::suite {
namespace {

namespace gen = rc::gen;

// From `least` to `most` from the first trial on, where RapidCheck would start with a part of that.
rc::Gen<int64_t> between(int64_t least, int64_t most) {
  return gen::resize(rc::kNominalSize, gen::inRange(least, most + 1));
}

// True once in `count` times. It shrinks to false.
rc::Gen<bool> one_in(int64_t count) {
  return gen::map(between(1, count), [count](int64_t number) { return number == count; });
}

// One of `values`. It shrinks towards the first, where gen::element would not shrink.
template <class Entry>
rc::Gen<Entry> pick_from(const std::vector<Entry>& values) {
  return gen::map(between(0, std::ssize(values) - 1), [values](int64_t i) { return values[i]; });
}

// Mostly from 1 to 5, now and then 0, and as often one of `rare`.
rc::Gen<int64_t> sizes_with(std::initializer_list<int64_t> rare) {
  std::vector<int64_t> sizes;
  for (int64_t size = 1; size <= 5; ++size) sizes.insert(sizes.end(), 12, size);
  sizes.insert(sizes.end(), 5, 0);
  sizes.insert(sizes.end(), rare);
  return pick_from(sizes);
}

rc::Gen<int64_t> any_sizes() {
  return sizes_with({1 << 15, 1 << 16, 1 << 30, INT32_MAX, -1, INT32_MIN});
}

// A dim order is made by sorting the dimensions by a depth that each has. Any depths give a
// permutation, so RapidCheck may drop and lower them as it likes.
rc::Gen<int64_t> depths() { return between(0, kMaxRank); }

Ints order_by(const Ints& depth) {
  Ints order = ascending(std::ssize(depth));
  std::ranges::sort(order, {}, [&](int64_t dim) { return std::pair(depth[dim], dim); });
  return order;
}

rc::Gen<Tensor> tensors_of(const rc::Gen<int64_t>& sizes, int most_rank) {
  using Dimensions = std::vector<std::pair<int64_t, int64_t>>;
  return gen::apply(
      [](const Dimensions& dimensions, bool channels_last, Dtype dtype, bool dynamic) {
        Tensor tensor{.dtype = dtype, .dynamic = dynamic};
        Ints depth;
        for (const auto& dimension : dimensions) {
          tensor.sizes.push_back(dimension.first);
          depth.push_back(dimension.second);
        }
        tensor.order = channels_last ? channels_last_order(tensor.rank()) : order_by(depth);
        return tensor;
      },
      gen::resize(most_rank, gen::container<Dimensions>(gen::pair(sizes, depths()))), one_in(8),
      pick_from<Dtype>({Dtype::Float32, Dtype::Int32, Dtype::Int64}), one_in(2));
}

enum class Malformation {
  None,
  NullData,
  Misaligned,
  UnknownDtype,
  LongOrder,
  RepeatedDim,
  DimPastRank
};

Tensor with_flaw(Tensor tensor, Malformation flaw) {
  constexpr int kNoDtypeCode = 12;
  const bool has_dims = tensor.rank() > 0;
  tensor.null = flaw == Malformation::NullData;
  tensor.offset_bytes = flaw == Malformation::Misaligned ? 2 : 0;
  // NOLINTNEXTLINE(*EnumCastOutOfRange): the library is to refuse it.
  if (flaw == Malformation::UnknownDtype) tensor.dtype = static_cast<Dtype>(kNoDtypeCode);
  if (flaw == Malformation::LongOrder) tensor.order.push_back(tensor.rank());
  if (flaw == Malformation::RepeatedDim && has_dims) tensor.order.back() = tensor.order.front();
  if (flaw == Malformation::DimPastRank && has_dims) tensor.order.front() = tensor.rank();
  return tensor;
}

}  // namespace

rc::Gen<Ints> any_shapes(int64_t rank) { return gen::container<Ints>(rank, any_sizes()); }

rc::Gen<Ints> dim_orders(int64_t rank) {
  return gen::map(gen::container<Ints>(rank, depths()), &order_by);
}

rc::Gen<Tensor> tensors() { return tensors_of(sizes_with({}), 5); }

rc::Gen<Tensor> any_tensors() {
  const auto plain = gen::weightedOneOf<Tensor>(
      {{4, tensors_of(any_sizes(), 5)}, {1, tensors_of(between(1, 2), kMaxRank + 2)}});
  const auto flaws = pick_from<Malformation>(
      {Malformation::NullData, Malformation::Misaligned, Malformation::UnknownDtype,
       Malformation::LongOrder, Malformation::RepeatedDim, Malformation::DimPastRank});
  return gen::apply(
      [](Tensor tensor, bool flawed, Malformation flaw) {
        return with_flaw(std::move(tensor), flawed ? flaw : Malformation::None);
      },
      plain, one_in(3), flaws);
}

void showValue(const Tensor& tensor, std::ostream& stream) {
  Case call = call_of(built_in().named("clone"));
  call.set_tensors("self", {tensor});
  stream << to_text(call);
}

}  // namespace stridewise::suite
