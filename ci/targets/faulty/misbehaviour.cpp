#include "misbehaviour.h"

#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstring>
#include <mutex>
#include <stdexcept>

#include "faults.h"

namespace faulty {
namespace {

void* volatile sink = nullptr;
volatile int forever = 1;

int recurse(int depth) {
  volatile char frame[256] = {};
  return forever != 0 ? recurse(depth + 1) + frame[0] : depth;
}

void hog_memory() {
  constexpr size_t kChunkBytes = size_t{16} << 20;
  while (forever != 0) sink = std::memset(std::malloc(kChunkBytes), 1, kChunkBytes);
}

// Each of these is set off by a tensor of rank 0.
void misbehave_on_scalar() {
  if (planted("exit")) std::exit(0);
  if (planted("throw")) throw std::out_of_range("no dimension \x1b[31m<0>");
  if (planted("null_pointer")) *static_cast<volatile int*>(sink) = 1;
  if (planted("kill")) std::raise(SIGKILL);
  if (planted("stack_overflow")) recurse(0);
  if (planted("memory_hog")) hog_memory();
  if (planted("signed_overflow")) forever = forever + INT32_MAX;
  while (planted("hang") && forever != 0) {
  }
  while (planted("sleep") && forever != 0) pause();
  while (planted("flood")) std::puts("all work and no play");
}

}  // namespace

void misbehave(const StridewiseTensor& self) {
  static int calls = 0;
  static std::mutex mutex;
  const auto lock = planted("hold_lock") ? std::unique_lock(mutex) : std::unique_lock<std::mutex>();
  if (planted("abort_on_empty") && stridewise_numel(&self) == 0) std::abort();
  if (planted("abort_on_rank_4") && self.rank == 4) std::abort();
  if (planted("exit_on_rank_4") && self.rank == 4) std::exit(7);
  if (planted("abort_on_call_500") && ++calls == 500) std::abort();
  if (planted("flaky") && by_chance(++calls, 500)) std::abort();
  if (planted("chatter")) std::fprintf(stderr, "%200s\n", "runs");
  if (self.rank == 0) misbehave_on_scalar();
}

}  // namespace faulty
