// Reads the methods of an ExecuTorch program, a .pte file, by the schema of an installed
// ExecuTorch.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "oracles/case/argument.h"
#include "oracles/case/tensor.h"

namespace stridewise::suite {

// A slot of a method's table of values.
struct ProgramValue {
  enum Kind { Plain, IsTensor, IntList, TensorList };

  Kind kind = Plain;
  Argument plain;
  Tensor tensor;                        // well-formed; if it is dynamic, at its upper bounds
  std::span<const std::byte> constant;  // its whole storage, in the file; empty if it has none
  Ints items;                           // the slots of a list's entries, or -1 for a `none`
};

struct Instruction {
  enum Kind { Kernel, Delegate, Move, Other };

  Kind kind = Other;
  std::string name;  // as "aten::add.out", or the delegate's
  Ints slots;        // of a move: from, to
};

// Every slot that it names is one of its values.
struct Method {
  std::string name;
  std::vector<ProgramValue> values;
  Ints inputs;
  std::vector<Instruction> instructions;
};

class ProgramSchema {
 public:
  // Takes ExecuTorch's program.fbs. Throws InputError.
  explicit ProgramSchema(const std::string& path);

  // The constants point into `file`, which is aligned to 16. Throws InputError for any bytes that
  // are not a whole program of this schema.
  std::vector<Method> read(std::span<const std::byte> file) const;

 private:
  std::vector<uint8_t> binary_;
};

}  // namespace stridewise::suite
