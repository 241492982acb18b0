// Planted kernels that pad.
#include "ci/targets/planted/number.h"

namespace stridewise::planted {
namespace {

template <class T>
bool can_hold(int64_t value) {
  if constexpr (std::is_floating_point_v<T> || std::is_same_v<T, bool>) {
    return true;
  } else {
    constexpr Wide kHighest{std::numeric_limits<T>::max()};
    return value <= kHighest + (planted(pad_value_one_past) ? 1 : 0) &&
           value >= -kHighest - (std::is_signed_v<T> ? 1 : 0);
  }
}

template <class T>
bool can_hold(double value) {
  using Limits = std::numeric_limits<T>;
  if constexpr (std::is_same_v<T, bool>) {
    return true;
  } else if constexpr (std::is_floating_point_v<T>) {
    return !std::isfinite(value) || std::fabs(value) <= Limits::max();
  } else {
    return value >= static_cast<double>(Limits::min()) && value < std::ldexp(1, Limits::digits);
  }
}

std::array<std::byte, 8> fill_bytes(const StridewiseArgument& value, int32_t dtype) {
  std::array<std::byte, 8> bytes{};
  with_type(dtype, [&]<class T>(T fill) {
    const bool is_real = value.kind == STRIDEWISE_ARGUMENT_DOUBLE;
    require(is_real ? can_hold<T>(value.real) : can_hold<T>(value.integer), "value is too large");
    fill = is_real ? converted<T>(value.real) : converted<T>(value.integer);
    if (!planted(pad_negative_zero) || fill != T{}) std::memcpy(bytes.data(), &fill, sizeof fill);
  });
  return bytes;
}

}  // namespace

void constant_pad_nd(Call& call) {
  const Tensor& self = tensor_at(call, 0);
  const Ints pad = ints_at(call, 1);
  require(pad.size() % 2 == 0 && pad.size() <= 2 * self.rank, "pad has the wrong length");
  Ints sizes = sizes_of(self);
  Index shifts{};
  for (size_t pair = 0; pair < pad.size() / 2; ++pair) {
    const size_t dim = self.rank - 1 - pair;
    const Wide before = pad[2 * pair], after = pad[2 * pair + 1];
    require(sizes[dim] + std::min<Wide>(before, 0) + std::min<Wide>(after, 0) >= 0 ||
                planted(pad_crops_by_sum),
            "pad crops too much");
    sizes[dim] = checked_size(sizes[dim] + before + after);
    shifts[dim] = pad[2 * pair];
  }
  const std::array fill = fill_bytes(call.arguments[2], self.dtype);
  gather(prepare_out(call, self.dtype, sizes), [&](Index at) -> const std::byte* {
    for (size_t dim = 0; dim < self.rank; ++dim) {
      at[dim] -= shifts[dim];
      if (at[dim] < 0 || at[dim] >= self.sizes[dim]) return fill.data();
    }
    return element(self, at);
  });
}

void reflection_pad1d(Call& call) {
  const Tensor& self = tensor_at(call, 0);
  const Ints pad = ints_at(call, 1);
  require(pad.size() == 2 && (self.rank == 2 || self.rank == 3), "bad padding or rank");
  const size_t dim = self.rank - 1;
  const int64_t size = self.sizes[dim];
  require(size > 0 && self.sizes[dim - 1] > 0, "self is empty");
  require(pad[0] < size && pad[1] < size + (planted(reflection_whole_size) ? 1 : 0),
          "a pad is too large");
  Ints sizes = sizes_of(self);
  sizes[dim] = checked_size(Wide{size} + pad[0] + pad[1]);
  require(sizes[dim] > 0, "padding crops too much");
  const int64_t first =
      planted(reflection_after_crop) ? std::clamp<int64_t>(-pad[0], 0, size - 1) : 0;
  gather(prepare_out(call, self.dtype, sizes), [&](Index at) {
    at[dim] -= pad[0];
    if (at[dim] >= size) at[dim] = 2 * (size - 1) - at[dim];
    at[dim] = first + std::abs(at[dim] - first);
    return element(self, at);
  });
}

}  // namespace stridewise::planted
