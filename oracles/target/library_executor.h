// The executor for a target that is in this process.
#pragma once

#include "oracles/target/call_frame.h"
#include "oracles/target/float_mode.h"

namespace stridewise::suite {

struct LibraryOptions {
  bool cut_off_call_is_costly = false;
  CallObserver* observer = nullptr;
  std::optional<FloatMode> target_mode;  // that loading it set, and in which it therefore runs
};

class LibraryExecutor : public Executor {
 public:
  LibraryExecutor(const StridewiseTarget& target, const Contract& contract,
                  LibraryOptions options = {})
      : target_(target), options_(options), frame_(contract) {}

  Observation run(const Case& call, const Contents& inputs, Setting setting) override;

 private:
  const StridewiseTarget& target_;
  LibraryOptions options_;
  CallFrame frame_;
};

// The failure of a call that left another floating-point mode, or of a target whose loading did.
Failure changed_float_mode(bool when_loaded);

}  // namespace stridewise::suite
