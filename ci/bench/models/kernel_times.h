// Times each kernel that a model calls, which is its time outside the delegates.
#pragma once

#include <executorch/runtime/kernel/operator_registry.h>

#include <map>
#include <string>
#include <vector>

namespace stridewise::bench {

/// By the wall clock or, after `count_cpu_time`, by the calling thread's.
double seconds_now();
void count_cpu_time();

using KernelSeconds = std::map<std::string, double>;

/// The same kernels, each wrapped in a clock.
std::vector<::executorch::runtime::Kernel> with_clocks(
    std::vector<::executorch::runtime::Kernel> kernels);

/// The time in each wrapped kernel since this was last called.
KernelSeconds take_kernel_seconds();

}  // namespace stridewise::bench
