// An operator's name and parameters, from which its text and its C call follow.
#pragma once

#include <string>
#include <vector>

#include "oracles/case/argument.h"

namespace stridewise::suite {

constexpr size_t kMaxParameters = 20;

struct Schema {
  // Reads ATen's notation, as in "aten::cat(Tensor[] tensors, int dim=0) -> Tensor". A parameter's
  // role follows from its type and its name. Cases are printed with `short_name`, or else with the
  // name and the overload. Throws InputError.
  Schema(const char* text, std::string_view short_name = "");

  // All that a case or a target may call it.
  std::vector<std::string> spellings() const;

  std::string name;
  std::string space;  // "aten", "slice_copy" and "Tensor"
  std::string base;
  std::string overload;
  std::vector<Parameter> parameters;  // without the outs
  bool out_is_list = false;
  bool is_in_place = false;  // its result is its first argument, and it has no out
};

}  // namespace stridewise::suite
