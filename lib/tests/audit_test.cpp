// No sound kernel trips the audit of a refusal's bounds, so each of its rules is tripped here.
#include "bindings/suite/audit/audit.h"

#include <gtest/gtest.h>

namespace stridewise::adapter {
namespace {

TEST(BoundAudit, RefusesAValueAtTheBoundAndTakesTheOneBeyond) {
  struct Message {
    const char* start;
    const char* inside;
    const char* outside;
    const char* end;
  };
  constexpr Message kMessages[] = {
      {"step = ", "1", "0", " must be positive"},
      {"size[1] = ", "0", "-1", " must not be negative"},
      {"start = ", "-3", "-4", " must be from -3 to 3"},
      {"start = ", "3", "4", " must be from -3 to 3"},
      {"dim = ", "1", "2", " must be at least -2 and below 2"},
      {"index holds ", "0", "1",
       " at place 7 of its memory, but its entries must be at least 0 and below 1"},
      {"self has sizes ", "[4,5]", "[4]", ", but must have rank 2 or 3"},
      {"self has sizes ", "[1,1,1]", "[1,1]", ", but its rank must be at least 3"},
      {"self has sizes ", "[1,1]", "[1,...]", ", but its rank must be at most 2"},
      {"size has ", "16", "17", " entries, but the rank must be at most 16"},
      {"out has ", "2", "3", " tensors, but must have 2"},
      {"padding = ", "[1,1]", "[1]", " must have 2 entries"},
      {"dim_order = ", "[0]", "[]", " must have one entry for each of 1 dimensions"},
      {"dims = ", "[]", "[0]", " must have one entry for each of self's 0 dimensions"},
      {"repeats = ", "[2,2]", "[2]", " must have an entry for each of self's 2 dimensions"},
  };
  for (const auto& [start, inside, outside, end] : kMessages) {
    const std::string untrue = std::string(start) + inside + end;
    const std::string sound = std::string(start) + outside + end;
    EXPECT_THROW(audit_bound(untrue.c_str()), std::logic_error) << untrue;
    EXPECT_NO_THROW(audit_bound(sound.c_str())) << sound;
  }
}

}  // namespace
}  // namespace stridewise::adapter
