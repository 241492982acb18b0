// Sound kernels on rows of int32, which between them take each kind of parameter and give each kind
// of answer. With RETURNS they return their results; otherwise they write outs.
#include <stridewise/adapter.h>

#include <stdexcept>

using namespace stridewise::typed;
using Row = std::vector<int32_t>;
using In = InputOf<int32_t>;

namespace {

Row row_of(const In& tensor) {
  Row row;
  for (int64_t i = 0; i < tensor.sizes[0]; ++i) row.push_back(tensor.data[i * tensor.strides[0]]);
  return row;
}

Row cat(const std::vector<In>& tensors) {
  Row all;
  for (const In& tensor : tensors) {
    for (const int32_t value : row_of(tensor)) all.push_back(value);
  }
  return all;
}

Row slice(const Row& row, std::optional<int64_t> start, std::optional<int64_t> end, int64_t step) {
  if (step < 1) throw std::invalid_argument("step must be positive");
  Row part;
  for (int64_t i = start.value_or(0); i < end.value_or(row.size()); i += step) {
    part.push_back(row[i]);
  }
  return part;
}

Row pad(Row row, const std::vector<int64_t>& counts, Number value) {
  row.insert(row.begin(), counts[0], value.as<int32_t>());
  row.insert(row.end(), counts[1], value.as<int32_t>());
  return row;
}

#ifdef RETURNS

Returned returned(const Row& row) { return {row.data(), {static_cast<int64_t>(row.size())}}; }

void add_operators(Adapter& adapter) {
  adapter.op("cat", [](const std::vector<In>& tensors, int64_t) { return returned(cat(tensors)); })
      .op("constant_pad_nd",
          [](In self, Ints counts, Number value) {
            return returned(pad(row_of(self), counts, value));
          })
      .op("slice_copy",
          [](In self, int64_t, std::optional<int64_t> start, std::optional<int64_t> end,
             int64_t step) { return returned(slice(row_of(self), start, end, step)); })
      .op("flip",
          [](In self, Ints) -> Returned {
            return {self.data + self.sizes[0] - 1, self.sizes, {-1}};
          })
      .op("unbind_copy", [](Input self, int64_t) {
        std::vector<Returned> pieces;
        for (int64_t i = 0; i < self.numel(); ++i) {
          pieces.emplace_back(static_cast<const int32_t*>(self.data) + i, self.dtype, 4, Extents{});
        }
        return pieces;
      });
}

#else

Answer write(const Row& row, OutputOf<int32_t> out) {
  if (!out.resize({static_cast<int64_t>(row.size())})) return refused("out is too small");
  std::copy(row.begin(), row.end(), out.data);
  return accepted();
}

void add_operators(Adapter& adapter) {
  using Out = OutputOf<int32_t>;
  adapter
      .op("cat", [](const std::vector<In>& all, int64_t, Out out) { return write(cat(all), out); })
      .op("constant_pad_nd", [](In self, const std::vector<int64_t>& counts, Number value,
                                Out out) { return write(pad(row_of(self), counts, value), out); })
      .op("slice_copy",
          [](In self, int64_t, std::optional<int64_t> start, std::optional<int64_t> end,
             int64_t step, Out out) { return write(slice(row_of(self), start, end, step), out); })
      .op("flip",
          [](In self, StridewiseCall& call, Ints, Out out) {
            call.path = "reversed";
            const Row row = row_of(self);
            return write({row.rbegin(), row.rend()}, out);
          })
      .op("unbind_copy", [](In self, int64_t, const std::vector<Out>& outs) {
        for (size_t i = 0; i < outs.size(); ++i) *outs[i].data = self.data[i];
      });
}

#endif

}  // namespace

const StridewiseTarget* stridewise_target() {
  Adapter adapter("rows");
  add_operators(adapter);
  return adapter.variant("only", {"reversed"})
      .refuses_by_throwing<std::invalid_argument>()
      .op("copy_",
          [](InPlaceOf<int32_t> self, In src, bool) {
            const Row row = row_of(src);
            std::copy(row.begin(), row.end(), self.data);
          })
      .declare();
}
