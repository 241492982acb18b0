// Planted kernels that make and convert.
#include <numeric>

#include "ci/targets/planted/number.h"

namespace stridewise::planted {
namespace {

template <class To, class From>
void convert_one(std::byte* to, const std::byte* from) {
  From value{};
  if (planted(copy_word_loads) && sizeof value == 8) {
    value = *reinterpret_cast<const From*>(from);
  } else {
    std::memcpy(&value, from, sizeof value);
  }
  To result = converted<To>(value);
  if (planted(copy_through_double) && std::is_integral_v<To>) {
    result = converted<To>(static_cast<double>(value));
  }
  if (planted(copy_bool_from_low_byte) && std::is_same_v<To, bool> && std::is_integral_v<From>) {
    result = converted<To>(converted<uint8_t>(value));
  }
  std::memcpy(to, &result, sizeof result);
}

}  // namespace

void empty_dim_order(Call& call) {
  const Ints sizes = ints_at(call, 0);
  const Tensor& out = call.outs[0];
  Ints plain(sizes.size());
  std::iota(plain.begin(), plain.end(), 0);
  const Ints order = call.arguments[1].kind == STRIDEWISE_ARGUMENT_NONE ? plain : ints_at(call, 1);
  require(sizes.size() == out.rank, "the out has the wrong rank");
  require(std::ranges::is_permutation(order, plain), "bad dim_order");
  require(same_layout(planted(empty_layout_at_old_sizes) ? sizes_of(out) : sizes, order,
                      order_of(out)) &&
              (!planted(empty_compares_orders) || order == order_of(out)),
          "the out has another layout");
  prepare_out(call, out.dtype, sizes);
}

void copy(Call& call) {
  const Tensor& self = tensor_at(call, 0);
  const Tensor& src = tensor_at(call, 1);
  require(src.rank <= self.rank, "src has too many dimensions");
  for (size_t dim = 0; dim < src.rank; ++dim) {
    require(src.sizes[dim] == 1 || src.sizes[dim] == self.sizes[dim + self.rank - src.rank],
            "src does not broadcast");
  }
  const auto source = [&](const Index& at) {
    return element(src, broadcast_from(src, at, self.rank));
  };
  if (planted(copy_bits_of_equal_width) ? src.element_bytes == self.element_bytes
                                        : src.dtype == self.dtype) {
    return gather(prepare_out(call, self.dtype, sizes_of(self)), source);
  }
  void (*convert)(std::byte*, const std::byte*) = nullptr;
  with_type(self.dtype, [&]<class To>(To) {
    with_type(src.dtype, [&]<class From>(From) { convert = convert_one<To, From>; });
  });
  const Tensor& out = prepare_out(call, self.dtype, sizes_of(self));
  for_each_index(out, [&](const Index& at) { convert(element(out, at), source(at)); });
}

}  // namespace stridewise::planted
