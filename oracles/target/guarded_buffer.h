// Reusable memory between two guard zones, in which a stray access is caught with or without ASan.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "oracles/spec/inputs.h"

namespace stridewise::suite {

// The first byte that is not kPrefill, or null.
const std::byte* find_written(std::span<const std::byte> bytes);

// Makes ASan, if it is there, report or allow any access to the bytes.
void set_poison(std::span<std::byte> bytes, bool poisoned);

// Data can touch only one of the two guard zones at a time.
enum class Placement { AtEnd, AtStart };

class GuardedBuffer {
 public:
  struct Request {
    size_t bytes = 0;
    size_t readable_padding_bytes = 0;
    size_t alignment = 1;  // the data's address, modulo `alignment`, is `remainder`
    size_t remainder = 0;
  };

  GuardedBuffer() = default;
  GuardedBuffer(const GuardedBuffer&) = delete;
  GuardedBuffer& operator=(const GuardedBuffer&) = delete;
  ~GuardedBuffer() { unmap(); }

  // Gives prefilled data with a prefilled fence on each open side. Throws std::bad_alloc.
  std::byte* place(const Request& request, Placement placement);

  // While sealed, ASan reports any access outside the data and its padding.
  void seal();
  void unseal();

  // The data and its fences.
  std::span<std::byte> window() const { return window_; }

  // Whether `address` is in the buffer or its guard zones.
  bool surrounds(const void* address) const;

 private:
  void map(size_t bytes);
  void unmap();

  std::span<std::byte> pages_;
  std::span<std::byte> window_;
  std::span<std::byte> readable_;
};

}  // namespace stridewise::suite
