// What a target says of itself, as plain data that can pass between processes.
#pragma once

#include <stridewise/target.h>

#include <stdexcept>
#include <string>
#include <vector>

namespace stridewise::suite {

// The target cannot be used. The message says why in a sentence.
class TargetError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// What a target was compiled with, in any of the libraries that loading it brings in.
struct Instrumentation {
  bool address = false;    // AddressSanitizer
  bool undefined = false;  // UndefinedBehaviorSanitizer
  bool coverage = false;
  std::vector<std::string> plain_libraries;  // those with neither sanitizer, if others have one
  bool memory = false;                       // MemorySanitizer, which only a server can have

  bool operator==(const Instrumentation&) const = default;
};

struct Declaration {
  struct Restriction {
    std::string operators;
    std::string when;
    std::string reason;
  };
  struct Leniency {
    std::string operators;
    std::string allows;
    std::string reason;
  };
  struct Variant {
    std::string name;
    std::vector<std::string> paths;
  };

  std::string name;
  std::vector<std::string> operators;
  uint32_t promises = 0;
  uint64_t dtypes = 0;
  int dim_orders = STRIDEWISE_ANY_DIM_ORDER;
  int64_t max_rank = STRIDEWISE_MAX_RANK;
  std::vector<Restriction> restrictions;
  std::vector<Leniency> leniencies;
  int64_t read_padding_bytes = 0;
  std::vector<Variant> variants;  // at least one; its name is empty if none was declared
  std::vector<int64_t> sizes_of_interest;
  std::vector<std::string> source_files;  // one for each operator; empty where none is named
  Instrumentation instrumentation;

  // Of a target whose variants are kernels with declarations of their own. Each is sent no valid
  // call outside its limits, and may decline any other.
  std::vector<Declaration> parts;
  bool mixes_dtypes = true;  // among the inputs of a part

  int64_t shapes = 0;  // how many the draws of an operator keep to; 0 for any

  std::string source_file_of(std::string_view op) const;
};

constexpr size_t kMaxVariants = 128;
constexpr size_t kMaxPaths = 256;

// A target that has these parts, and takes whatever any of them does.
Declaration joined(std::string name, std::vector<Declaration> parts);

// Throws TargetError.
Declaration read_declaration(const StridewiseTarget* target);

// Loads a shared library for the rest of the process's life. Throws TargetError.
const StridewiseTarget* load_target(const std::string& path);

// Asks a library that has been loaded where its kernels are, if it defines
// stridewise_source_file().
void read_source_files(const std::string& path, Declaration& declaration);

}  // namespace stridewise::suite
