// The planted kernels as a target. With a fault turned on, it declares that fault's operator alone.
#include <cstdlib>

#include "ci/targets/planted/kernel.h"

namespace stridewise::planted {
namespace {

struct Kernel {
  const char* name;
  void (*run)(Call& call);
};

constexpr Kernel kKernels[] = {
    {"permute_copy", permute_copy},
    {"repeat", repeat},
    {"_empty_dim_order", empty_dim_order},
    {"copy", copy},
    {"view_copy", view_copy},
    {"unsqueeze_copy", unsqueeze_copy},
    {"expand_copy", expand_copy},
    {"pixel_shuffle", pixel_shuffle},
    {"slice_copy", slice_copy},
    {"narrow_copy", narrow_copy},
    {"as_strided_copy", as_strided_copy},
    {"flip", flip},
    {"roll", roll},
    {"cat", cat},
    {"split_with_sizes_copy", split_with_sizes_copy},
    {"select_scatter", select_scatter},
    {"slice_scatter", slice_scatter},
    {"constant_pad_nd", constant_pad_nd},
    {"reflection_pad1d", reflection_pad1d},
    {"index_select", index_select},
};

constexpr StridewiseRestriction kRestrictions[] = {
    {"cat select_scatter slice_scatter", "mixed_dtypes", "these do not convert"},
    {"copy constant_pad_nd",
     "dtype in [float16, bfloat16, complex32, complex64, complex128, uint16, uint32, uint64, "
     "float8_e5m2, float8_e4m3fn, float8_e5m2fnuz, float8_e4m3fnuz]",
     "only C++'s own types are converted"},
    {},
};

Fault chosen = none;

void check_tensors(const Call& call) {
  for (const StridewiseArgument& argument : std::span(call.arguments, call.argument_count)) {
    if (argument.kind == STRIDEWISE_ARGUMENT_TENSOR) check_metadata(argument.tensors[0]);
    if (argument.kind != STRIDEWISE_ARGUMENT_TENSORS) continue;
    std::ranges::for_each(std::span(argument.tensors, argument.count), check_metadata);
  }
  std::ranges::for_each(std::span(call.outs, call.out_count), check_metadata);
}

StridewiseAnswer run(Call* call) {
  try {
    check_tensors(*call);
    std::ranges::find(kKernels, std::string_view(call->op), &Kernel::name)->run(*call);
    return STRIDEWISE_ACCEPTED;
  } catch (const Refusal& refusal) {
    return stridewise_refuse(call, refusal.why);
  }
}

std::vector<const char*> choose_operators() {
  std::vector<const char*> names;
  if (const char* wanted = std::getenv(kSwitch)) {
    const Description* found = std::ranges::find(kFaults, wanted, &Description::name);
    chosen = static_cast<Fault>(found - kFaults);
    if (chosen != none) names.push_back(found->op);
  } else {
    for (const Kernel& kernel : kKernels) names.push_back(kernel.name);
  }
  names.push_back(nullptr);
  return names;
}

}  // namespace

bool planted(Fault fault) { return fault == chosen; }

}  // namespace stridewise::planted

const StridewiseTarget* stridewise_target() {
  using namespace stridewise::planted;
  static const std::vector<const char*> kOperators = choose_operators();
  static const StridewiseTarget kTarget{
      .version = STRIDEWISE_TARGET_VERSION,
      .name = "planted",
      .operators = kOperators.data(),
      .call = run,
      .promises = STRIDEWISE_CHECKS_MALFORMED | STRIDEWISE_CHECKS_OVERLAP |
                  STRIDEWISE_TAKES_MISALIGNED | STRIDEWISE_REFUSAL_KEEPS_OUTS,
      .restrictions = kRestrictions,
  };
  return &kTarget;
}
