#include "ci/bench/models/kernel_times.h"

#include <algorithm>
#include <array>
#include <ctime>
#include <utility>

namespace stridewise::bench {
namespace {

namespace et = ::executorch::runtime;

clockid_t clock_id = CLOCK_MONOTONIC;

struct Clocked {
  et::Kernel kernel;
  double spent = 0;
};

// A kernel is a plain function, so each needs a wrapper of its own.
constexpr size_t kMostClocked = 768;
std::vector<Clocked> clocked;

[[gnu::noinline]] void call_and_time(size_t number, et::KernelRuntimeContext& context,
                                     et::Span<et::EValue*> stack) {
  const double start = seconds_now();
  clocked[number].kernel.op_(context, stack);
  clocked[number].spent += seconds_now() - start;
}

template <size_t Number>
void call_clocked(et::KernelRuntimeContext& context, et::Span<et::EValue*> stack) {
  call_and_time(Number, context, stack);
}

constexpr auto kWrappers = []<size_t... Number>(std::index_sequence<Number...>) {
  return std::array<et::OpFunction, kMostClocked>{call_clocked<Number>...};
}(std::make_index_sequence<kMostClocked>());

et::Kernel with_clock(const et::Kernel& kernel) {
  auto found = std::ranges::find_if(clocked, [&](const Clocked& each) {
    return each.kernel.op_ == kernel.op_ && each.kernel.name_ == kernel.name_;
  });
  if (found == clocked.end()) found = clocked.insert(found, {kernel});
  return et::Kernel(kernel.name_, kernel.kernel_key_,
                    kWrappers.at(static_cast<size_t>(found - clocked.begin())));
}

}  // namespace

void count_cpu_time() { clock_id = CLOCK_THREAD_CPUTIME_ID; }

double seconds_now() {
  timespec now{};
  clock_gettime(clock_id, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

std::vector<et::Kernel> with_clocks(std::vector<et::Kernel> kernels) {
  std::ranges::transform(kernels, kernels.begin(), with_clock);
  return kernels;
}

KernelSeconds take_kernel_seconds() {
  KernelSeconds seconds;
  for (Clocked& each : clocked) {
    if (each.spent > 0) seconds[each.kernel.name_] += std::exchange(each.spent, 0);
  }
  return seconds;
}

}  // namespace stridewise::bench
