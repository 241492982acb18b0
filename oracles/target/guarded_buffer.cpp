#include "oracles/target/guarded_buffer.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <new>

// Weak, since the same code runs with and without ASan's runtime.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" __attribute__((weak)) void __asan_poison_memory_region(const volatile void*, size_t);
extern "C" __attribute__((weak)) void __asan_unpoison_memory_region(const volatile void*, size_t);
// NOLINTEND(bugprone-reserved-identifier)

namespace stridewise::suite {
namespace {

// A multiple of every page size in use.
constexpr size_t kPageBytes = size_t{64} << 10;

// Wide enough that a wrong stride lands in it, and not in another buffer. It costs no memory.
constexpr size_t kGuardBytes = sizeof(void*) == 8 ? size_t{32} << 20 : kPageBytes;

constexpr size_t kFenceBytes = 128;

}  // namespace

void set_poison(std::span<std::byte> bytes, bool poisoned) {
  const auto mark = poisoned ? __asan_poison_memory_region : __asan_unpoison_memory_region;
  if (mark != nullptr) mark(bytes.data(), bytes.size());
}

const std::byte* find_written(std::span<const std::byte> bytes) {
  // Bytes are all alike if they equal themselves shifted by one, which memcmp tests quickly.
  if (bytes.empty() || (bytes[0] == kPrefill &&
                        std::memcmp(bytes.data(), bytes.data() + 1, bytes.size() - 1) == 0)) {
    return nullptr;
  }
  return &*std::ranges::find_if(bytes, [](std::byte byte) { return byte != kPrefill; });
}

void GuardedBuffer::map(size_t bytes) {
  unmap();
  bytes = (bytes / kPageBytes + 1) * kPageBytes;
  void* region = mmap(nullptr, bytes + 2 * kGuardBytes, PROT_NONE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (region == MAP_FAILED) throw std::bad_alloc();
  pages_ = {static_cast<std::byte*>(region) + kGuardBytes, bytes};
  if (mprotect(pages_.data(), bytes, PROT_READ | PROT_WRITE) != 0) throw std::bad_alloc();
  set_poison(pages_, true);
}

void GuardedBuffer::unmap() {
  if (pages_.empty()) return;
  set_poison(pages_, false);
  munmap(pages_.data() - kGuardBytes, pages_.size() + 2 * kGuardBytes);
  pages_ = window_ = readable_ = {};
}

std::byte* GuardedBuffer::place(const Request& request, Placement placement) {
  const size_t readable_bytes = request.bytes + request.readable_padding_bytes;
  const size_t needed_bytes = readable_bytes + request.alignment + 2 * kFenceBytes;
  if (needed_bytes > pages_.size()) map(needed_bytes);
  set_poison(window_, true);

  size_t start = request.remainder;
  if (placement == Placement::AtEnd) {
    start += (pages_.size() - readable_bytes - start) / request.alignment * request.alignment;
  }
  // ASan marks memory in units of 8 bytes, so the window keeps to them.
  const size_t window_start = (start - std::min(start, kFenceBytes)) / 8 * 8;
  const size_t window_end = std::min((start + readable_bytes + kFenceBytes) / 8 * 8, pages_.size());
  window_ = pages_.subspan(window_start, window_end - window_start);
  readable_ = pages_.subspan(start, readable_bytes);
  set_poison(window_, false);
  std::memset(window_.data(), static_cast<int>(kPrefill), window_.size());
  return readable_.data();
}

void GuardedBuffer::seal() {
  set_poison({window_.data(), readable_.data()}, true);
  set_poison({readable_.data() + readable_.size(), window_.data() + window_.size()}, true);
}

void GuardedBuffer::unseal() {
  set_poison({window_.data(), readable_.data()}, false);
  set_poison({readable_.data() + readable_.size(), window_.data() + window_.size()}, false);
}

bool GuardedBuffer::surrounds(const void* address) const {
  const uintptr_t start = reinterpret_cast<uintptr_t>(pages_.data()) - kGuardBytes;
  return !pages_.empty() &&
         reinterpret_cast<uintptr_t>(address) - start < pages_.size() + 2 * kGuardBytes;
}

}  // namespace stridewise::suite
