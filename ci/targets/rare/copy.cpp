// The operators that copy or convert a whole tensor.
#include <algorithm>
#include <functional>

#include "faults.h"
#include "operators.h"
#include "walk.h"

namespace rare {
namespace {

constexpr int64_t kChunkElements = 8192;

// A view's first `count` elements of storage.
View storage_of(View view, int64_t count) {
  view.sizes = {count};
  view.strides = {1};
  return view;
}

bool is_one_row(const View& view) {
  return !view.sizes.empty() && view.sizes.back() > 1 && view.sizes.back() == numel(view);
}

// Repeats a row through a contiguous out in chunks, as a pool of threads would.
void broadcast_in_chunks(const View& out, const View& src) {
  const View row = flatten(src, 0, src.sizes.size());
  const int64_t count = numel(out);
  for (int64_t begin = 0; begin < count; begin += kChunkElements) {
    const int64_t length = std::min(kChunkElements, count - begin);
    const int64_t rest = length % row.sizes[0];
    const View chunk = narrow(storage_of(out, count), 0, begin, length);
    View rows = chunk;
    rows.sizes = {length / row.sizes[0], row.sizes[0]};
    rows.strides = {row.sizes[0], 1};
    copy_view(rows, broadcast(row, rows.sizes));
    copy_view(narrow(chunk, 0, length - rest, rest), narrow(row, 0, 0, rest));
  }
}

bool spans_meet(const View& a, const View& b) {
  const std::less<> before;
  return before(a.data, b.data + span_of(b) * b.element_bytes) &&
         before(b.data, a.data + span_of(a) * a.element_bytes);
}

bool is_floating(int32_t dtype) {
  return dtype == STRIDEWISE_FLOAT16 || dtype == STRIDEWISE_BFLOAT16 ||
         dtype == STRIDEWISE_FLOAT32 || dtype == STRIDEWISE_FLOAT64;
}

}  // namespace

void copy(const StridewiseCall& call) {
  const View src = tensor_argument(call, 1);
  const View out = resized(call.outs[0], tensor_argument(call, 0).sizes);
  if (on(Fault::copy_chunk_restarts_row) && is_one_row(src) && is_contiguous(out) &&
      numel(out) > numel(src)) {
    return broadcast_in_chunks(out, src);
  }
  copy_view(out, broadcast(src, out.sizes));
}

void copy_in_place(const StridewiseCall& call) {
  View self = tensor_argument(call, 0);
  View src = tensor_argument(call, 1);
  if (numel(self) == 0) return;

  // Views of one storage are copied as if all of src were read first.
  std::vector<char> staging;
  if (spans_meet(self, src)) {
    staging.resize(numel(src) * src.element_bytes);
    View staged = as_contiguous(src);
    staged.data = staging.data();
    copy_view(staged, src);
    src = staged;
  }
  if (on(Fault::copy_fills_gaps) && numel(src) == 1) {
    self = storage_of(self, span_of(self));
    src = storage_of(src, 1);
  }
  copy_view(self, broadcast(src, self.sizes));
}

void to_dim_order_copy(const StridewiseCall& call) {
  View self = tensor_argument(call, 0);
  const View out = resized(call.outs[0], self.sizes);
  if (on(Fault::convert_extends_sign) && self.dtype == STRIDEWISE_UINT8 && is_floating(out.dtype) &&
      self.strides == out.strides && numel(out) >= 16384) {
    self.dtype = STRIDEWISE_INT8;
  }
  copy_view(out, self);
}

}  // namespace rare
