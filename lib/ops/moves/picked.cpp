#include "ops/moves/picked.h"

#include <cstring>

#include "convert/element.h"
#include "convert/narrow_float.h"
#include "convert/promotion.h"
#include "ops/moves/short_runs.h"

namespace stridewise::internal {
namespace {

template <typename Move>
void for_each_picked_run(const Problem& piece, PickedOffsets offsets, Move move) {
  for_each_outer_position(piece, 0, piece.to, piece.from,
                          [=](std::byte* to, const std::byte* from) {
                            for (Index i = 0; i < offsets.count; ++i)
                              move(to + offsets.to[i], from + offsets.from[i]);
                          });
}

template <typename T>
void add_runs(const Problem& piece, const PickedOffsets& offsets) {
  for_each_picked_run(piece, offsets,
                      [bytes = piece.run_bytes](std::byte* to, const std::byte* from) {
                        for (Index at = 0; at < bytes; at += Index{sizeof(T)}) {
                          const T total = read_element<T>(to + at);
                          const T term = read_element<T>(from + at);
                          if constexpr (NarrowFloat<T>) {
                            write_element(round_to<T>(widen(total) + widen(term)), to + at);
                          } else {
                            write_element(plus(total, term), to + at);
                          }
                        }
                      });
}

auto adder_of(ScalarType part) {
  if (part == ScalarType::Bool) return add_runs<bool>;
  if (part == ScalarType::Half) return add_runs<Half>;
  if (part == ScalarType::BFloat16) return add_runs<BFloat16>;
  if (part == ScalarType::Float) return add_runs<float>;
  if (part == ScalarType::Double) return add_runs<double>;
  // A sum that wraps has the same bits with a sign or without.
  const size_t bytes = element_size(part);
  if (bytes <= 2) return bytes == 1 ? add_runs<uint8_t> : add_runs<uint16_t>;
  return bytes == 4 ? add_runs<uint32_t> : add_runs<uint64_t>;
}

}  // namespace

void copy_picked(const Problem& piece, const PickedOffsets& offsets) {
  with_run_mover(piece.run_bytes, [&](auto move) { for_each_picked_run(piece, offsets, move); });
}

void add_picked(const Problem& piece, const PickedOffsets& offsets, ScalarType type) {
  adder_of(part_type(type))(piece, offsets);
}

}  // namespace stridewise::internal
