// One call in guarded memory: laid out for the target, and then read back.
#pragma once

#include <deque>

#include "oracles/target/boxed_call.h"
#include "oracles/target/contract.h"
#include "oracles/target/executor.h"

namespace stridewise::suite {

// It keeps its storage from call to call.
class CallFrame {
 public:
  explicit CallFrame(const Contract& contract) : contract_(contract) {}

  // `call` and `inputs` must last until observe() has returned.
  StridewiseCall& prepare(const Case& call, const Contents& inputs, Setting setting);

  // While sealed, ASan reports any access beside the tensors, the lists and the metadata.
  void set_sealed(bool sealed);

  const CaseMemory& memory() const { return memory_; }

  bool returns_results() const {
    return contract_.promises(STRIDEWISE_RETURNS_RESULTS) && !call_->schema->is_in_place;
  }

  // Adds the message, the outs, the report on memory and the addresses.
  void observe(Observation& observation) const;

 private:
  struct Returned {
    Dtype dtype;
    Ints sizes;
    Ints strides;
    Bytes storage;
  };

  void take_result(const StridewiseTensor& result);
  std::optional<MemoryReport::Change> find_changed_input() const;

  const Contract& contract_;
  const Case* call_ = nullptr;
  const Contents* inputs_ = nullptr;
  CaseMemory memory_;
  BoxedCall boxed_;
  const StridewiseCall* sent_ = nullptr;
  std::deque<Returned> returned_;
};

}  // namespace stridewise::suite
