#include "narrow_faults.h"

#include <unistd.h>

#include <algorithm>
#include <cfenv>
#include <cstdio>
#include <cstring>
#include <span>
#include <vector>

#include "faults.h"

namespace faulty {
namespace {

volatile int spinning = 1;

void hang() {
  while (spinning != 0) {
  }
}

// Its callers' aborts are one place in the code, and differ only in what they say.
[[noreturn]] void give_up(const char* why, int64_t number) {
  std::fprintf(stderr, "%s: %lld\n", why, static_cast<long long>(number));
  std::abort();
}

bool has_size(const StridewiseTensor& tensor, int64_t least, int64_t most) {
  return std::any_of(tensor.sizes, tensor.sizes + tensor.rank,
                     [=](int64_t size) { return size >= least && size <= most; });
}

// It stands for the one that -ffast-math links in.
[[gnu::constructor]] void set_up() {
  if (planted("rounding_at_load")) std::fesetround(FE_UPWARD);
}

}  // namespace

std::optional<StridewiseAnswer> go_wrong_early(const StridewiseCall& call) {
  const StridewiseTensor& self = call.arguments[0].tensors[0];
  const std::span<const int64_t> list(call.arguments[1].ints, call.arguments[1].count);
  static int calls = 0;
  if (planted("always_slow") || (planted("slow_start") && ++calls == 1)) usleep(500'000);
  if (planted("unsupported_rank_3") && self.rank == 3) return STRIDEWISE_UNSUPPORTED;
  for (const int64_t entry : list) {
    if (planted("hang_on_extreme") && entry > INT32_MAX) hang();
    if (planted("exit_on_extreme") && entry < INT32_MIN) std::exit(1);
    if (planted("accept_extreme") && entry > INT32_MAX) return STRIDEWISE_ACCEPTED;
  }
  if (list.size() <= self.rank) return std::nullopt;
  if (planted("long_list_overflows")) {
    const StridewiseTensor& out = call.outs[0];
    if (out.data != nullptr) static_cast<volatile char*>(out.data)[-1] = 0;
  }
  if (planted("long_list_aborts")) give_up("too many dims", std::ssize(list));
  if (planted("accept_long_list")) return STRIDEWISE_ACCEPTED;
  return std::nullopt;
}

void go_wrong_late(const StridewiseCall& call) {
  const StridewiseTensor& self = call.arguments[0].tensors[0];
  const StridewiseTensor& out = call.outs[0];
  const size_t bytes = static_cast<size_t>(stridewise_numel(&out)) * out.element_bytes;
  auto* result = static_cast<volatile char*>(out.data);
  auto* end = result + static_cast<size_t>(out.capacity) * out.element_bytes;
  const auto flip = [&](size_t at) { result[at] = static_cast<char>(result[at] ^ 1); };
  static int calls = 0;
  ++calls;

  if (planted("wrong_complex128") && out.dtype == STRIDEWISE_COMPLEX128) flip(0);
  if (planted("wrong_int8") && out.dtype == STRIDEWISE_INT8) flip(0);
  if (planted("wrong_in_first_variant") && call.variant == 0) flip(0);
  if (planted("wrong_at_rank_2") && out.rank == 2) flip(0);
  if (planted("wrong_at_rank_3") && out.rank == 3) flip(0);
  if (planted("wrong_if_out_reordered") && !std::is_sorted(out.dim_order, out.dim_order + out.rank))
    flip(0);
  if (planted("wrong_if_long") && stridewise_numel(&out) >= 300'000) flip(0);
  if (planted("wrong_in_the_middle") && bytes > (size_t{1} << 22)) flip(bytes / 2 + 333);
  if (planted("abort_on_size_3") && has_size(self, 3, 3)) give_up("no kernel for size", 3);
  if (planted("abort_on_size_5") && has_size(self, 5, 9))
    give_up("odd tile in rank", static_cast<int64_t>(self.rank));
  if (planted("hang_on_small") && self.rank > 0 && self.sizes[0] <= 2) hang();
  if (planted("overflow_on_size_3") && has_size(self, 3, 3)) end[0] = 1;
  if (planted("overflow_on_size_5") && has_size(self, 5, 5)) end[1] = 2;
  if (planted("overflow_on_3x3") && self.rank == 2 && self.sizes[0] == 3 && self.sizes[1] == 3)
    end[2] = 3;
  if (planted("overflow_if_long") && has_size(self, 32768, INT32_MAX)) end[3] = 4;
  if (planted("rarely_wrong") && by_chance(calls, 1000)) flip(0);
  if (planted("often_wrong") && by_chance(calls, 40)) flip(0);
  if (planted("rounding_left_set")) std::fesetround(FE_TOWARDZERO);
  if (planted("scratch_of_first_call")) {
    static std::vector<char> scratch(bytes);
    std::memcpy(scratch.data(), out.data, bytes);
  }
}

}  // namespace faulty
