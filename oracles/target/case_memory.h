// Lays the tensors and lists of one case out in guarded buffers, and says what lies near an
// address.
#pragma once

#include <deque>
#include <optional>

#include "oracles/case/case.h"
#include "oracles/target/guarded_buffer.h"

namespace stridewise::suite {

// It keeps its buffers from case to case: fresh guard pages cost 500 times as much as reused ones.
class CaseMemory {
 public:
  // The memory of one list, or of the tensors that share a storage.
  struct Block {
    std::byte* data;
    GuardedBuffer::Request request;
    size_t number_bytes;  // of each number in it, which is half of a complex element
  };

  // Every byte of every tensor starts as kPrefill. `call` must outlive the other methods' use.
  void place(const Case& call, Placement placement, int64_t read_padding_bytes, bool with_outs);

  // A tensor's storage. It is null for null data, and for an out that was left out.
  std::byte* data(int64_t tensor) const { return data_[tensor]; }

  // A guarded copy of a list argument.
  const int64_t* ints(size_t argument) const { return ints_[argument]; }

  std::span<const Block> blocks() const { return blocks_; }

  // The block that holds an address, or whose guard zones do; or -1.
  int64_t block_near(const void* address) const;

  void seal();
  void unseal();

  // The first byte around the tensors that is not kPrefill, or null.
  const std::byte* find_stray_write() const;

  // Such as "4 bytes past the end of out"; nothing if the address is near no operand.
  std::optional<std::string> describe(const void* address) const;

 private:
  struct Use {
    bool is_list;
    int64_t number;  // of the list's argument, or of the tensor that the others are aliases of
  };

  std::byte* take(Use use, const GuardedBuffer::Request& request, Placement placement);
  void place_with_aliases(int64_t root, Placement placement, int64_t read_padding_bytes);

  const Case* call_ = nullptr;
  int64_t placed_count_ = 0;  // of the first tensors
  bool has_alias_ = false;
  std::deque<GuardedBuffer> buffers_;
  std::vector<Use> uses_;      // of the first buffers
  std::vector<Block> blocks_;  // of the same
  std::vector<std::byte*> data_;
  std::vector<const int64_t*> ints_;
};

}  // namespace stridewise::suite
