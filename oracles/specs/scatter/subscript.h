// self[indices], as in NumPy's advanced indexing: which elements of self a list of indices picks.
#pragma once

#include <memory>

#include "oracles/spec/expectation.h"

namespace stridewise::suite::specs {

inline constexpr Rule kSomeIndex{"indices.none", "indices holds at least one tensor"};
inline constexpr Rule kIndicesFit{"indices.count",
                                  "indices covers no more dimensions than self has"};
inline constexpr Rule kIndicesDtype{"indices.dtype",
                                    "each of indices is int64, int32, bool or uint8"};
inline constexpr Rule kMasksFit{"indices.mask",
                                "a mask has the sizes of the dimensions that it covers"};
inline constexpr Rule kIndicesBroadcast{"indices.sizes", "the indices broadcast to common sizes"};
inline constexpr Rule kIndicesInRange{"indices.range", "each index is in [-size, size)"};

inline bool holds_truths(const Tensor& index) {
  return index.dtype == Dtype::Bool || index.dtype == Dtype::UInt8;
}

// The row-major positions at which a mask among the indices is true.
Ints trues_of(const Tensor& mask);

// For Spec::index_bound. A mask chooses between 0 and 1.
int64_t subscript_bound(const Case& call, int64_t input);

// A `none` leaves a dimension whole. A mask stands for the coordinates of its trues, as one index
// for each of its dimensions. The indices broadcast together, and each element of that is a *pick*.
// The picks' dimensions take the place of the indexed ones if those are adjacent, and else go
// first.
class Subscript {
 public:
  explicit Subscript(const Case& call);

  // The rule that is broken, or kNoMeaning. Only after kIndicesInRange does the rest still hold.
  std::string_view fault() const { return fault_; }

  // Whether PyTorch may overlook an index that is out of range, since it never uses it.
  bool may_go_unchecked() const;

  const Ints& sizes() const { return sizes_; }
  Wide pick_count() const { return product(pick_sizes_); }

  // Where in self an element of self[indices] is.
  Index place_of(const Index& at) const;

  // Number the combinations of coordinates along the indexed dimensions: that which a pick names,
  // and that of an element of self.
  int64_t slot_of_pick(int64_t pick) const;
  int64_t slot_of(const Index& place) const;

  // The element of a tensor that, broadcast to self[indices], a pick sends to `place`.
  Index sent_by(int64_t pick, const Index& place, const Tensor& values) const;

 private:
  // What gives the coordinates along one dimension of self.
  struct Chooser {
    int64_t dim;
    Ints sizes;
    const Tensor* index;                // or else the mask
    std::shared_ptr<const Ints> trues;  // of a mask: their row-major positions
    int64_t step = 1;                   // between those, along dim
  };

  std::string_view list_choosers(std::span<const Tensor> indices);
  std::string_view broadcast_choosers();
  bool is_in_range(const Chooser& chooser) const;
  void arrange_dims();
  int64_t coordinate(const Chooser& chooser, const Index& pick) const;

  const Tensor& self_;
  std::string_view fault_;
  std::vector<Chooser> choosers_;
  Ints pick_sizes_;
  Ints whole_dims_;         // of self
  int64_t first_pick_ = 0;  // the dimension of self[indices] at which those of the picks start
  Ints sizes_;
};

}  // namespace stridewise::suite::specs
