// Every call of an operator within a small scope, in an order that depends on a seed.
#pragma once

#include "oracles/draw/draw.h"

namespace stridewise::suite {

// Where an enumeration stands. It is plain data, so that another process can go on from it.
struct Odometer {
  static constexpr size_t kMaxChoices = 128;
  std::array<uint32_t, kMaxChoices> answers{};
  std::array<uint32_t, kMaxChoices> counts{};
  size_t length = 0;
  bool finished = false;
};

struct Enumerated {
  Case call;
  uint64_t key;  // a hash that the same call has under every seed
};

// The next call, or nothing once all were given. Each seed gives the same calls from another start.
std::optional<Enumerated> enumerate_next(const Spec& spec, Spec::Scope scope, Odometer& odometer,
                                         uint64_t seed = 0);

}  // namespace stridewise::suite
