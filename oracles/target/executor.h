// What makes one call of a target, and all that can be seen of that call.
#pragma once

#include <stridewise/target.h>

#include "oracles/spec/inputs.h"
#include "oracles/target/failure.h"
#include "oracles/target/guarded_buffer.h"

namespace stridewise::suite {

// One way to run a case.
struct Setting {
  size_t variant = 0;
  Placement placement = Placement::AtEnd;
  bool is_repeat = false;  // of the run before
};

// What a call did to memory that is no out's. Tensors are given by their positions in the case.
struct MemoryReport {
  struct Change {
    int64_t tensor;
    int64_t byte;
  };

  Ints changed_metadata;
  std::optional<Change> changed_input;
  std::optional<size_t> changed_list;      // the position of the argument
  std::optional<std::string> stray_write;  // such as "byte 4 past the end of out"
};

// What it points to is the executor's, and lasts until the next call.
struct Observation {
  // An out as the target left it, a result that it returned, or the tensor that it wrote in place.
  struct Out {
    Dtype dtype;
    std::span<const int64_t> sizes;
    std::span<const int64_t> strides;
    std::span<const std::byte> storage;  // a returned result is put in the order of the case's out
  };

  std::optional<Failure> death;  // if the call did not return
  StridewiseAnswer answer = STRIDEWISE_REFUSED;
  std::string_view message;
  std::string_view log;  // of a refusal
  const char* path = nullptr;
  std::vector<Failure>
      other_failures;  // that did not end the call, and that the executor saw itself
  Pooled<Out> outs;
  Pooled<Out> updated;  // the inputs that the call is to write
  MemoryReport memory;
  Ints addresses;  // of each tensor's storage, modulo 64

  const Out& holder(int64_t result) const {
    return result < std::ssize(outs) ? outs[result] : updated[result - std::ssize(outs)];
  }
};

// Is told when control passes to the target and back.
class CallObserver {
 public:
  virtual ~CallObserver() = default;
  virtual void entering(size_t variant) = 0;

  // The death or the answer and the path are known by then. It may add what only it can know.
  virtual void left(Observation& observation) = 0;
};

class Executor {
 public:
  virtual ~Executor() = default;

  // `call` has its outs, and is a fair test of the target. `inputs` are the inputs' storages.
  virtual Observation run(const Case& call, const Contents& inputs, Setting setting) = 0;
};

}  // namespace stridewise::suite
