// One of the parts into which a run is split, so that several machines can share it.
#pragma once

#include "oracles/case/choices.h"
#include "oracles/case/text.h"

namespace stridewise::suite {

struct Shard {
  static constexpr int64_t kMostShards = 4096;

  int64_t index = 1;  // from 1
  int64_t count = 1;

  bool is_valid() const { return 1 <= index && index <= count && count <= kMostShards; }
  bool is_whole() const { return count == 1; }
  std::string name() const { return concat("shard ", index, "/", count); }

  // The one item that it takes from each round of `count` items. Each round is dealt from another
  // start, or a shard could be left with the same few operators throughout.
  int64_t item_in(int64_t round) const {
    return round * count + (index + static_cast<int64_t>(mix(round) % count)) % count;
  }

  // Whether an item is its own, where shards meet the items in different orders.
  bool takes(uint64_t key) const { return static_cast<int64_t>(key % count) == index - 1; }

  // Shards with one seed must not all search the same cases.
  uint64_t own_seed(uint64_t seed) const { return is_whole() ? seed : mix(seed, index); }
};

}  // namespace stridewise::suite
