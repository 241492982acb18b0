// The calls that a model makes outside its delegates, as cases.
#pragma once

#include "ci/command/model/program.h"
#include "oracles/spec/registry.h"

namespace stridewise::suite {

struct ModelCall {
  Case call;          // see contents.h for its inputs' data
  std::string place;  // where it is first made, as "forward, instruction 12"
  int64_t times = 0;  // that it is made with every size at its bound; 0 for one with lesser sizes
};

// Calls of one operator or delegate that are not judged, for one reason.
struct Unjudged {
  std::string name;
  std::string why;
  int64_t calls = 0;
  bool is_gap = false;  // they should have been
};

struct Model {
  std::string name;
  std::vector<ModelCall> calls;  // no two alike; those at the bounds come first
  std::vector<Unjudged> unjudged;

  void add_unjudged(Unjudged more);

  // Takes out the calls for which `why_not` gives a reason, and counts them as not judged.
  void leave_out(const std::function<std::string(const Case&)>& why_not, bool is_gap);
};

// `seed` draws the sizes of dynamic inputs.
Model model_of(std::span<const Method> methods, const Registry& registry, uint64_t seed);

// Throws InputError, naming the file.
Model read_model(const std::string& path, const ProgramSchema& schema, const Registry& registry,
                 uint64_t seed);

}  // namespace stridewise::suite
