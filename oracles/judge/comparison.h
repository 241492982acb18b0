// Compares every element of the outs with its source, and says where they differ.
#pragma once

#include <optional>

#include "oracles/judge/inputs.h"
#include "oracles/spec/expectation.h"
#include "oracles/target/case_memory.h"
#include "oracles/target/failure.h"

namespace stridewise::suite {

class Comparison {
 public:
  // Asks the spec where each element comes from, once for all the runs of a valid call.
  void prepare(const Case& call, const Expectation& expectation);

  // Nothing if all are right; otherwise a failure that says, for example,
  // "out[0,1] holds self[0,1], expected self[1,0]; 4 of 6 elements differ".
  std::optional<Failure> differences(const CaseMemory& memory, const Contents& inputs);

 private:
  static constexpr int32_t kFill = -1;

  // Offsets are in elements, in storage order.
  struct Move {
    int64_t out_offset;
    int64_t input_offset;
    int32_t out;    // positions in Case::tensors
    int32_t input;  // or kFill
  };

  // Moves to consecutive elements of an out, from evenly spaced ones of an input.
  struct Stretch {
    Move first;
    int64_t count;
    int64_t input_step;
  };

  void list_stretches_from(int64_t out, int64_t offset);
  void add(const Move& move);
  bool is_converted_right(const Move& move, const std::byte* actual, const Contents& inputs) const;
  std::string element_name(int64_t tensor, int64_t offset) const;
  std::string describe_actual(const Move& move, const std::byte* actual,
                              const Contents& inputs) const;
  std::string describe_expected(const Move& move, const Contents& inputs) const;
  Excerpt excerpt_around(const Move& move, const CaseMemory& memory) const;

  const Case* call_ = nullptr;
  const Expectation* expectation_ = nullptr;

  // They take a bounded room. If that is too little for all, the rest are listed as they are
  // needed.
  std::vector<Stretch> stretches_;
  bool starts_at_first_ = false;
  std::optional<Move> next_;  // the first move that is not listed
};

}  // namespace stridewise::suite
