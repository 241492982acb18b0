// A plain permute_copy and repeat with faults that can be switched on, to test the suite with.
#include <stridewise/target.h>

#include <algorithm>
#include <cstring>

#include "faults.h"
#include "misbehaviour.h"
#include "narrow_faults.h"

namespace faulty {
namespace {

// For each dimension of the result: its size, and the size and stride that it has in self.
struct Mapping {
  int64_t sizes[STRIDEWISE_MAX_RANK];
  int64_t self_sizes[STRIDEWISE_MAX_RANK];
  int64_t self_strides[STRIDEWISE_MAX_RANK];
};

int64_t stride_of(const StridewiseTensor& tensor, size_t dim) {
  const bool is_channels_last = tensor.rank == 4 && tensor.dim_order[3] == 1 &&
                                std::is_sorted(tensor.dim_order, tensor.dim_order + 3);
  if (!planted("ignore_order") && !(is_channels_last && planted("ignore_channels_last"))) {
    return tensor.strides[dim];
  }
  int64_t stride = 1;
  for (size_t inner = dim + 1; inner < tensor.rank; ++inner) stride *= tensor.sizes[inner];
  return stride;
}

bool map_permute(const StridewiseTensor& self, const StridewiseArgument& dims, Mapping& mapping) {
  const auto rank = static_cast<int64_t>(self.rank);
  bool seen[STRIDEWISE_MAX_RANK] = {};
  for (size_t i = 0; i < dims.count && dims.count == self.rank; ++i) {
    if (dims.ints[i] < (planted("refuse_negative") ? 0 : -rank) || dims.ints[i] >= rank)
      return false;
    const auto dim = static_cast<size_t>((dims.ints[i] + rank) % rank);
    if (seen[dim] && !planted("accept_duplicate")) return false;
    seen[dim] = true;
    mapping.sizes[i] = mapping.self_sizes[i] = self.sizes[dim];
    mapping.self_strides[i] = stride_of(self, dim);
  }
  return dims.count == self.rank;
}

bool map_repeat(const StridewiseTensor& self, const StridewiseArgument& repeats, Mapping& mapping) {
  if (repeats.count < self.rank || repeats.count > STRIDEWISE_MAX_RANK) return false;
  const size_t extra = repeats.count - self.rank;
  for (size_t i = 0; i < repeats.count; ++i) {
    mapping.self_sizes[i] = i < extra ? 1 : self.sizes[i - extra];
    mapping.self_strides[i] = i < extra ? 0 : stride_of(self, i - extra);
    if (repeats.ints[i] < 0 ||
        __builtin_mul_overflow(mapping.self_sizes[i], repeats.ints[i], &mapping.sizes[i])) {
      return false;
    }
    if (planted("truncate_size")) mapping.sizes[i] = static_cast<int32_t>(mapping.sizes[i]);
  }
  return true;
}

void copy(const char* from, char* to, const Mapping& mapping, const StridewiseTensor& out,
          size_t dim) {
  const auto width = static_cast<int64_t>(out.element_bytes);
  if (dim == out.rank) return static_cast<void>(std::memcpy(to, from, out.element_bytes));
  for (int64_t i = 0; i < mapping.sizes[dim]; ++i) {
    copy(from + i % mapping.self_sizes[dim] * mapping.self_strides[dim] * width,
         to + i * out.strides[dim] * width, mapping, out, dim + 1);
  }
}

// The faults that show after a right copy.
void spoil(const StridewiseCall& call, const StridewiseTensor& self, const StridewiseTensor& out) {
  auto* input = static_cast<volatile char*>(self.data);
  auto* result = static_cast<char*>(out.data);
  const int64_t count = stridewise_numel(&out);
  const auto width = static_cast<int64_t>(out.element_bytes);
  if (planted("extra_byte") || (planted("extra_byte_if_narrow") && width == 1))
    result[count * width] = 0;
  if (planted("read_past_end")) static_cast<void>(input[self.capacity * width] + 0);
  if (planted("read_before_start")) static_cast<void>(input[-1] + 0);
  if (planted("change_input")) input[0] = static_cast<char>(input[0] ^ 1);
  if (planted("quiet_nan") && out.dtype == STRIDEWISE_FLOAT32 && result[3] == 0x7f)
    result[2] |= 0x40;
  if (planted("swap_far_bools") && out.dtype == STRIDEWISE_BOOL && count > 16)
    std::swap(result[0], result[16]);
  if (planted("second_variant") && call.variant == 1) result[0] = static_cast<char>(result[0] ^ 1);
}

StridewiseAnswer run(StridewiseCall* call) {
  const StridewiseTensor& self = call->arguments[0].tensors[0];
  const StridewiseArgument& list = call->arguments[1];
  StridewiseTensor& out = call->outs[0];
  misbehave(self);
  if (const auto answer = go_wrong_early(*call)) return *answer;
  if (planted("refuse_all")) return STRIDEWISE_REFUSED;
  if (planted("support_nothing") || (planted("idle_variant") && call->variant == 1)) {
    return STRIDEWISE_UNSUPPORTED;
  }
  if (planted("read_missing_size"))
    static_cast<void>(*static_cast<volatile int64_t*>(self.sizes) + 0);

  Mapping mapping;
  const bool is_repeat = std::strcmp(call->op, "repeat") == 0;
  if (!(is_repeat ? map_repeat(self, list, mapping) : map_permute(self, list, mapping))) {
    if (planted("dodge_invalid")) return STRIDEWISE_UNSUPPORTED;
    return stridewise_refuse(call, "bad arguments");
  }
  if (out.dtype != self.dtype && !planted("resize_then_refuse")) return STRIDEWISE_REFUSED;
  int64_t old_strides[STRIDEWISE_MAX_RANK];
  std::copy_n(out.strides, out.rank, old_strides);
  if (!stridewise_resize(&out, mapping.sizes, list.count) || out.dtype != self.dtype) {
    return stridewise_refuse(call, "bad out");
  }
  if (stridewise_numel(&out) == 0) return STRIDEWISE_ACCEPTED;
  copy(static_cast<const char*>(self.data), static_cast<char*>(out.data), mapping, out, 0);
  if (planted("stale_strides")) std::copy_n(old_strides, out.rank, out.strides);
  spoil(*call, self, out);
  go_wrong_late(*call);
  return STRIDEWISE_ACCEPTED;
}

}  // namespace
}  // namespace faulty

const StridewiseTarget* stridewise_target() {
  using faulty::planted;
  static const char* const kOperators[] = {"permute_copy", "repeat", nullptr};
  static const char* const kPaths[] = {"never_taken", nullptr};
  static const StridewiseVariant kVariants[] = {{"first"}, {"second"}, {}};
  static const StridewiseVariant kFirstVariant[] = {{"first"}, {}};
  static const StridewiseVariant kVariantsWithPath[] = {{"only", kPaths}, {}};
  static const StridewiseRestriction kRestrictions[] = {{"*", "always", "to refuse anything"}, {}};
  static const StridewiseTarget kTarget{
      .version = planted("wrong_version") ? 99U : STRIDEWISE_TARGET_VERSION,
      .name = "faulty",
      .operators = planted("no_operators") ? nullptr : kOperators,
      .call = faulty::run,
      .promises = STRIDEWISE_REFUSAL_KEEPS_OUTS,
      .restrictions = planted("restrict_all") ? kRestrictions : nullptr,
      .read_padding_bytes = planted("declare_padding") ? 16U : 0U,
      .variants = planted("second_variant") || planted("idle_variant") || planted("two_variants")
                      ? kVariants
                  : planted("one_variant")    ? kFirstVariant
                  : planted("unreached_path") ? kVariantsWithPath
                                              : nullptr,
  };
  return &kTarget;
}
