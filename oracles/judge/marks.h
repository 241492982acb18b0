// A set of the numbers of bounds, which takes no room while it is empty.
#pragma once

#include <cstdint>
#include <vector>

namespace stridewise::suite {

class Marks {
 public:
  bool operator[](size_t number) const { return number < bits_.size() && bits_[number]; }
  int64_t count() const { return count_; }
  size_t last() const { return last_; }  // that was ever set

  // They are set in rising order, and cleared only if they are set.
  void set(size_t number) {
    if (number >= bits_.size()) bits_.resize(2 * number + 1);
    bits_[number] = true;
    last_ = number;
    ++count_;
  }
  void clear(size_t number) {
    bits_[number] = false;
    --count_;
  }

 private:
  std::vector<bool> bits_;
  int64_t count_ = 0;
  size_t last_ = 0;
};

}  // namespace stridewise::suite
