// The operators. Each needs a valid call, and throws std::invalid_argument for an unfit out.
#pragma once

#include "view.h"

namespace rare {

// copy.cpp
void copy(const StridewiseCall& call);
void copy_in_place(const StridewiseCall& call);
void to_dim_order_copy(const StridewiseCall& call);

// index.cpp
void gather(const StridewiseCall& call);
void index_select(const StridewiseCall& call);

// join.cpp
void cat(const StridewiseCall& call);
void split_with_sizes_copy(const StridewiseCall& call);

// reshape.cpp
void constant_pad_nd(const StridewiseCall& call);
void permute_copy(const StridewiseCall& call);
void repeat(const StridewiseCall& call);

inline View tensor_argument(const StridewiseCall& call, size_t place) {
  return view_of(call.arguments[place].tensors[0]);
}

inline Ints ints_argument(const StridewiseCall& call, size_t place) {
  const StridewiseArgument& list = call.arguments[place];
  return {list.ints, list.ints + list.count};
}

// The programs that a faulty kernel keeps before it forgets them all.
inline constexpr size_t kCachedPrograms = 256;

}  // namespace rare
