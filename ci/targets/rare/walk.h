// The strided loops under every operator: a copy, and a copy through an index.
#pragma once

#include "view.h"

namespace rare {

// Copies or converts each element. The views have the same sizes, and share no element.
void copy_view(const View& to, const View& from);

// Takes each element of `to` from the position along `dim` that `index` holds in the same place.
// The three have one rank, and only the sizes of `to` are read.
void gather_view(const View& to, const View& from, size_t dim, const View& index);

}  // namespace rare
