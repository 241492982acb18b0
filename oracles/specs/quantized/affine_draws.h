// Draws the scales, zero points and ranges that quantized models have.
#pragma once

#include "oracles/case/values.h"
#include "oracles/draw/draw.h"
#include "oracles/specs/quantized/affine.h"

namespace stridewise::suite::specs {

// A longer list of scales or zero points is generated, or holds one value.
constexpr int64_t kMostDrawnParameters = 96;

// Random bits for what an enumeration has no need to vary.
inline uint64_t draw_bits(Draw& draw) {
  return mix(draw.is_exhaustive() ? 0 : draw.between(0, kMostDrawnSeed));
}

inline Dtype draw_quantized_dtype(Draw& draw) {
  return draw.is_exhaustive() ? Dtype::Int8 : kQuantizedDtypes[draw.weighted({8, 5, 2, 2, 1})];
}

// All of the dtype, or a symmetric part, or that of fewer bits.
inline QuantRange draw_range(Draw& draw, Dtype dtype, const std::string& prefix = "") {
  QuantRange range = QuantRange::of(is_quantized(dtype) ? dtype : Dtype::Int8);
  if (draw.rarely(5)) {
    const int64_t half = draw.one_of({8, 64, 2});
    range = range.min < 0 ? QuantRange{-half, half - 1} : QuantRange{0, 2 * half - 1};
  }
  if (range.min < 0 && draw.rarely(5)) ++range.min;
  draw.set(prefix + "quant_min", range.min);
  draw.set(prefix + "quant_max", range.max);
  return range;
}

// Most suit data of about 1. A power of two makes ties exact, and a small whole number inexact.
inline double scale_from(uint64_t bits) {
  const double fraction = 1 + static_cast<double>(bits >> 41) * 0x1p-23;
  const auto shift = static_cast<int>((bits >> 8) % 8);
  switch (bits % 8) {
    case 0:
    case 1:
      return power_of_two(1 - shift);
    case 2:
      return std::array{1.0, 1.0, 2.0, 3.0, 6.0, 0.1, 0.2, 1.0 / 255}[shift];
    case 3:
      return fraction * power_of_two(6 - 3 * shift);
    default:
      return fraction * power_of_two(-2 - shift);
  }
}

inline int64_t zero_point_from(uint64_t bits, QuantRange range) {
  const int64_t middle = (range.min + range.max + 1) / 2;
  // One that is far from 0 would hide the data in float32.
  const int64_t reach = std::min<int64_t>(range.max - middle, 32767);
  const auto any = static_cast<int64_t>((bits >> 8) % (2 * reach + 1));
  return std::array{int64_t{0}, middle, std::max(range.min, -reach - 1), middle - reach + any,
                    middle - reach + any}[bits % 5];
}

inline Tensor& draw_side_input(Draw& draw, std::string_view name, Ints sizes, Dtype dtype) {
  Tensor tensor{.dtype = dtype, .sizes = std::move(sizes)};
  tensor.order = draw.is_exhaustive() ? ascending(tensor.rank()) : draw.order(tensor.rank());
  draw.place(tensor);
  Case& call = draw.call();
  call.set_tensors(name, {std::move(tensor)});
  return call.tensors[call.tensors_before(call.position_of(name))];
}

// Gives each element the value `of(random bits)`, or all the same one if they are many.
template <class Of>
void draw_each(Draw& draw, Tensor& tensor, Of of) {
  const int64_t count = tensor.numel() > kMostDrawnParameters ? 1 : wrapped(tensor.numel());
  const int64_t width = element_bytes(tensor.dtype);
  const uint64_t bits = draw_bits(draw);
  Bytes elements(count * width);
  for (int64_t place = 0; place < count; ++place)
    encode(Number::from_real(of(mix(bits, place))), tensor.dtype, &elements[place * width]);
  if (count > 0) set_values(tensor, elements);
}

inline void draw_scales(Draw& draw, std::string_view name, Ints sizes, Dtype dtype) {
  Tensor& scales = draw_side_input(draw, name, std::move(sizes), dtype);
  if (scales.numel() > kMostDrawnParameters) {
    scales.fill = {Fill::Normal, draw.between(0, kMostDrawnSeed)};
  } else {
    draw_each(draw, scales, scale_from);
  }
}

inline void draw_zero_points(Draw& draw, std::string_view name, Ints sizes, Dtype dtype,
                             QuantRange range) {
  Tensor& zero_points = draw_side_input(draw, name, std::move(sizes), dtype);
  if (zero_points.numel() > kMostDrawnParameters && range.holds(-16)) {
    zero_points.fill = {Fill::Integers, draw.between(0, kMostDrawnSeed)};
  } else {
    draw_each(draw, zero_points,
              [=](uint64_t bits) { return static_cast<double>(zero_point_from(bits, range)); });
  }
}

// The arguments of one scale and one zero point.
inline void draw_affine_arguments(Draw& draw, QuantRange range, const std::string& prefix = "") {
  draw.set(prefix + "scale", Argument::of_real(scale_from(draw_bits(draw))));
  draw.set(prefix + "zero_point", zero_point_from(draw_bits(draw), range));
}

}  // namespace stridewise::suite::specs
