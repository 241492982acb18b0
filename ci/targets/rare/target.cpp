// Declares ten right operators, or with STRIDEWISE_FAULT only the one that has that fault.
#include <stdexcept>
#include <string_view>

#include "faults.h"
#include "operators.h"
#include "rows.h"

namespace rare {
namespace {

struct Operator {
  const char* name;
  void (*run)(const StridewiseCall& call);
  bool converts;
};

constexpr Operator kOperators[] = {
    {"_to_dim_order_copy", to_dim_order_copy, true},
    {"cat", cat, true},
    {"constant_pad_nd", constant_pad_nd, true},
    {"copy", copy, true},
    {"copy_", copy_in_place, true},
    {"gather", gather, false},
    {"index_select", index_select, false},
    {"permute_copy", permute_copy, false},
    {"repeat", repeat, false},
    {"split_with_sizes_copy", split_with_sizes_copy, false},
};

StridewiseAnswer answer(StridewiseCall* call) {
  for (const Operator& op : kOperators) {
    if (std::string_view(op.name) != call->op) continue;
    try {
      op.run(*call);
      return STRIDEWISE_ACCEPTED;
    } catch (const std::invalid_argument& why) {
      return stridewise_refuse(call, why.what());
    }
  }
  return STRIDEWISE_UNSUPPORTED;
}

// It gives no sizes of interest, variants or paths: the suite must find each fault unaided.
StridewiseTarget declare() {
  static const char* names[std::size(kOperators) + 1] = {};
  StridewiseTarget target = {.version = STRIDEWISE_TARGET_VERSION,
                             .name = "rare",
                             .operators = names,
                             .call = answer,
                             .promises = STRIDEWISE_VALID_CALLS_ONLY | STRIDEWISE_TAKES_STRIDES |
                                         STRIDEWISE_TAKES_ANY_BOOL};
  size_t count = 0;
  for (const Operator& op : kOperators) {
    if (kChosen.op != nullptr && std::string_view(op.name) != kChosen.op) continue;
    names[count++] = op.name;
    if (!op.converts) continue;
    for (const int32_t dtype : kConvertedDtypes) target.dtypes |= uint64_t{1} << dtype;
  }
  return target;
}

}  // namespace
}  // namespace rare

const StridewiseTarget* stridewise_target() {
  static const StridewiseTarget kTarget = rare::declare();
  return &kTarget;
}
