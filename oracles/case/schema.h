// An operator's name and parameters, from which its text and its C call follow.
#pragma once

#include <string>
#include <vector>

#include "oracles/case/argument.h"

namespace stridewise::suite {

constexpr size_t kMaxParameters = 16;

struct Schema {
  // Reads ATen's notation, as in "aten::cat(Tensor[] tensors, int dim=0) -> Tensor". A parameter's
  // role follows from its type and its name. Cases are printed with `short_name`, or else with the
  // name and the overload. Throws InputError.
  Schema(const char* text, std::string_view short_name = "");

  // For an operator whose variant with outs is not named after its overload, as in "mean.out".
  Schema&& with_outs_as(std::string_view name_of_overload) && {
    return out_overload = name_of_overload, std::move(*this);
  }

  // Whether a case writes the outs in parentheses.
  bool has_several_outs() const { return out_is_list || out_count > 1; }

  // All that a case or a target may call it.
  std::vector<std::string> spellings() const;

  std::string name;
  std::string space;  // "aten", "slice_copy" and "Tensor"
  std::string base;
  std::string overload;
  std::string out_overload;
  std::vector<Parameter> parameters;  // without the outs
  bool out_is_list = false;           // of any length
  int64_t out_count = 1;              // if not
  bool reads_every_element = false;   // also where a view repeats one
  bool is_in_place = false;           // its result is its first argument, and it has no out
};

}  // namespace stridewise::suite
