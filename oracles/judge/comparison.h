// Compares the elements of the outs with their sources, and says where they differ.
#pragma once

#include <optional>

#include "oracles/expect/expectation.h"
#include "oracles/judge/case_memory.h"
#include "oracles/judge/failure.h"
#include "oracles/judge/fill.h"

namespace stridewise::suite {

// Of a result with more elements than this, only the edges and a sample are compared by default.
constexpr int64_t kMaxFullyCompared = 65536;

class Comparison {
 public:
  // Asks the spec where each element comes from, once for all the runs of a valid call.
  void prepare(const Case& call, const Expectation& expectation, bool all_elements,
               uint64_t sample_seed);

  // Nothing if all are right; otherwise a failure that says, for example,
  // "out[0,1] holds self[0,1], expected self[1,0]; 4 of 6 elements differ".
  std::optional<Failure> differences(const CaseMemory& memory, const Contents& inputs) const;

 private:
  static constexpr int32_t kFill = -1;

  // Offsets are in elements, in storage order.
  struct Move {
    int64_t out_offset;
    int64_t input_offset;
    int32_t out;    // positions in Case::tensors
    int32_t input;  // or kFill
  };

  void add(int64_t out, const Result& result, const Index& at, int64_t out_offset);
  void add_stretch(int64_t out, const Result& result, const Ints& sizes, int64_t first,
                   int64_t count);
  void add_sample(int64_t out, const Result& result, const Ints& sizes, uint64_t seed);
  bool is_converted_right(const Move& move, const std::byte* actual, const Contents& inputs) const;
  std::string element_name(int64_t tensor, int64_t offset) const;
  std::string describe_actual(const Move& move, const std::byte* actual,
                              const Contents& inputs) const;
  std::string describe_expected(const Move& move, const Contents& inputs) const;
  Excerpt excerpt_around(const Move& move, const CaseMemory& memory) const;

  const Case* call_ = nullptr;
  const Expectation* expectation_ = nullptr;
  std::vector<Move> moves_;
  bool sampled_ = false;
};

}  // namespace stridewise::suite
