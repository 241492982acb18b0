// Compares every element of the outs with its source or its bound, and says where they differ.
#pragma once

#include "oracles/judge/bounds.h"

namespace stridewise::suite {

// It asks the spec where each element comes from once, for all the runs of a call.
class Comparison {
 public:
  // All must last while it is asked about them.
  void begin(const Case& call, const Expectation& expectation, const Manner& manner);

  // Says that the next run is in all things like the last.
  void set_repeating(bool is_repeat) { is_repeat_ = is_repeat; }

  // Of the computed elements of one run.
  const Tally& tally() const { return bounds_.tally(); }

  // The outs have the sizes of the results. Gives nothing if all are right; otherwise a failure
  // that says, for example, "out[0,1] holds self[0,1], expected self[1,0]; 4 of 6 elements differ".
  std::optional<Failure> differences(const Observation& seen, const Contents& inputs);

 private:
  static constexpr int32_t kFill = -1;

  // An element of a result, by its place in the order in which they are gone through.
  struct Place {
    int64_t result = 0;
    int64_t position = 0;
  };

  // Evenly spaced elements of an out's storage that come from evenly spaced ones of an input's.
  struct Stretch {
    Place first;
    int64_t count;
    int64_t out_offset;
    int64_t input_offset;
    int64_t input_step;
    int64_t out_step;
    int32_t input;  // its position in Case::tensors, or kFill
  };

  struct Wrong {
    int64_t count = 0;
    Place first;
  };

  void list_stretches_from(Place place);
  bool list_stretches_of_result(Place place);
  void add(const Stretch& next);
  Index index_of(Place place) const;
  bool has_other_source(Place place, Dtype dtype, const std::byte* bits,
                        const Contents& inputs) const;
  void compare(const Stretch& stretch, const Observation::Out& out, const Contents& inputs,
               Wrong& wrong) const;

  const Case* call_ = nullptr;
  const Expectation* expectation_ = nullptr;
  BoundsCheck bounds_;
  bool is_repeat_ = false;

  // They take a bounded room. If that is too little for all, the rest are listed as they are
  // needed.
  std::vector<Stretch> stretches_;
  bool starts_at_first_ = false;
  std::optional<Place> next_;  // the first that is not listed
};

}  // namespace stridewise::suite
