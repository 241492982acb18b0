// Plain data in memory that a process shares with the children it forks.
#pragma once

#include <sys/mman.h>

#include <algorithm>
#include <new>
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
