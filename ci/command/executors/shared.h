// Plain data in memory that a process shares with the children it forks.
#pragma once

#include <sys/mman.h>

#include <algorithm>
#include <memory>
#include <new>
#include <span>
#include <string_view>

namespace stridewise::suite {

template <class Data>
class Shared {
 public:
  Shared() {
    void* memory =
        mmap(nullptr, sizeof(Data), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) throw std::bad_alloc();
    data_ = new (memory) Data;  // fresh pages are zero, and large buffers in them stay untouched
  }
  Shared(const Shared&) = delete;
  Shared& operator=(const Shared&) = delete;
  ~Shared() { munmap(data_, sizeof(Data)); }

  Data& operator*() const { return *data_; }
  Data* operator->() const { return data_; }

 private:
  Data* data_;
};

template <class Entry>
class SharedArray {
 public:
  explicit SharedArray(size_t count) {
    void* memory = mmap(nullptr, count * sizeof(Entry), PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) throw std::bad_alloc();
    entries_ = {static_cast<Entry*>(memory), count};
    std::uninitialized_default_construct(entries_.begin(), entries_.end());
  }
  SharedArray(const SharedArray&) = delete;
  SharedArray& operator=(const SharedArray&) = delete;
  ~SharedArray() { munmap(entries_.data(), entries_.size_bytes()); }

  std::span<Entry> entries() const { return entries_; }

 private:
  std::span<Entry> entries_;
};

template <size_t kCapacity>
class SharedText {
 public:
  void set(std::string_view text) { length_ = text.copy(letters_, kCapacity); }
  std::string_view get() const { return {letters_, std::min(length_, kCapacity)}; }

 private:
  size_t length_ = 0;
  char letters_[kCapacity];
};

}  // namespace stridewise::suite
