// What a function of <stridewise/adapter.h> returns: its results, or why it has none.
#pragma once

#include "parameters.h"

#include <algorithm>
#include <string>
#include <utility>

namespace stridewise::typed {

// A result that the kernel made. Its elements are copied, so the kernel's own may then be freed.
class Returned {
 public:
  // Strides count elements, and may be negative. With none, the elements are in row-major order.
  Returned(const void* data, int32_t dtype, size_t element_bytes, Extents sizes,
           Extents strides = {})
      : dtype_(dtype), sizes_(std::move(sizes.entries)), strides_(std::move(strides.entries)) {
    const auto is_empty = [](int64_t size) { return size <= 0; };
    if (!has_all_strides() || std::any_of(sizes_.begin(), sizes_.end(), is_empty)) return;
    int64_t lowest = 0;
    int64_t end = 1;
    for (size_t dim = sizes_.size(); dim-- > 0;) {
      const int64_t reach = (sizes_[dim] - 1) * (strides_.empty() ? end : strides_[dim]);
      (reach < 0 ? lowest : end) += reach;
    }
    const auto width = static_cast<int64_t>(element_bytes);
    const char* first = static_cast<const char*>(data);
    bytes_.assign(first + lowest * width, first + end * width);
    first_byte_ = -lowest * width;
  }

  template <class T>
  Returned(const T* data, Extents sizes, Extents strides = {})
      : Returned(data, kDtypeOf<T>, sizeof(T), std::move(sizes), std::move(strides)) {
    static_assert(kDtypeOf<T> != STRIDEWISE_NO_TENSOR,
                  "give Returned a dtype and an element size, or specialize kDtypeOf");
  }

  bool has_all_strides() const { return strides_.empty() || strides_.size() == sizes_.size(); }

  void hand_to(StridewiseCall& call) {
    StridewiseTensor tensor{};
    tensor.data = bytes_.data() + first_byte_;
    tensor.dtype = dtype_;
    tensor.rank = sizes_.size();
    tensor.sizes = sizes_.data();
    tensor.strides = strides_.empty() ? nullptr : strides_.data();
    stridewise_return(&call, &tensor);
  }

 private:
  int32_t dtype_;
  std::vector<int64_t> sizes_;
  std::vector<int64_t> strides_;
  std::vector<char> bytes_;  // all that the strides reach
  int64_t first_byte_ = 0;
};

// Made from a result or a list of them, or by one of the functions below.
struct Answer {
  Answer(StridewiseAnswer answer, std::string why) : kind(answer), message(std::move(why)) {}
  Answer(Returned result) { results.push_back(std::move(result)); }
  Answer(std::vector<Returned> list) : results(std::move(list)) {}

  StridewiseAnswer kind = STRIDEWISE_ACCEPTED;
  std::string message;
  std::vector<Returned> results;
};

// The kernel has written its outs.
inline Answer accepted() { return {STRIDEWISE_ACCEPTED, ""}; }

// The kernel reported an error.
inline Answer refused(std::string why) { return {STRIDEWISE_REFUSED, std::move(why)}; }

// The kernel could not be asked. The call is not judged, so a restriction must cover it.
inline Answer unsupported(std::string why) { return {STRIDEWISE_UNSUPPORTED, std::move(why)}; }

}  // namespace stridewise::typed
