// Vectors for the short lists of which a case is made.
#pragma once

#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

namespace stridewise::suite {

// Keeps freed blocks of one size for reuse. A case makes a hundred short lists, and beside ASan
// their mallocs would cost more than all the rest of judging it; std::pmr's pools still cost a
// fifth.
template <class Entry>
class PoolAllocator {
 public:
  using value_type = Entry;

  PoolAllocator() = default;
  template <class Other>
  PoolAllocator(const PoolAllocator<Other>& /*other*/) {}

  Entry* allocate(size_t count) {
    if (count > kBlockEntries) return std::allocator<Entry>().allocate(count);
    if (free_list == nullptr) return reinterpret_cast<Entry*>(new Block);
    return reinterpret_cast<Entry*>(std::exchange(free_list, free_list->next));
  }

  void deallocate(Entry* entries, size_t count) {
    if (count > kBlockEntries) return std::allocator<Entry>().deallocate(entries, count);
    auto* block = reinterpret_cast<Block*>(entries);
    block->next = std::exchange(free_list, block);
  }

  bool operator==(const PoolAllocator&) const = default;

 private:
  static constexpr size_t kBlockEntries = sizeof(Entry) <= 16 ? 16 : 6;

  union Block {
    alignas(Entry) std::byte entries[kBlockEntries * sizeof(Entry)];
    Block* next;
  };

  static inline thread_local Block* free_list = nullptr;
};

template <class Entry>
using Pooled = std::vector<Entry, PoolAllocator<Entry>>;

}  // namespace stridewise::suite
