#include "oracles/target/protected_call.h"

#include <execinfo.h>
#include <link.h>
#include <ucontext.h>

#include <csetjmp>
#include <csignal>
#include <cstring>
#include <exception>
#include <filesystem>

#include "oracles/case/text.h"
#include "oracles/target/site.h"

namespace stridewise::suite {
namespace {

constexpr int kFatalSignals[] = {SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
constexpr uintptr_t kNullPageBytes = 4096;

// What the handler hands back. A signal on one of the target's own threads finds `armed` false.
struct Interruption {
  sigjmp_buf resume;
  volatile sig_atomic_t armed;
  volatile sig_atomic_t signal;
  void* address;
  std::optional<bool> is_write;
  void* stack[24];
  int depth;
};
thread_local Interruption interruption;

std::optional<bool> faulted_on_write([[maybe_unused]] const ucontext_t& context) {
#ifdef REG_ERR
  return (context.uc_mcontext.gregs[REG_ERR] & 2) != 0;
#else
  return std::nullopt;
#endif
}

void on_fatal_signal(int number, siginfo_t* info, void* context) {
  if (interruption.armed == 0) {
    std::signal(number, SIG_DFL);
    std::raise(number);
  }
  // Walking a smashed stack may fault in turn; the first signal is the one that counts.
  if (interruption.signal == 0) {
    interruption.signal = number;
    interruption.address = info->si_code > 0 ? info->si_addr : nullptr;
    interruption.is_write = faulted_on_write(*static_cast<const ucontext_t*>(context));
    interruption.depth = 0;
    interruption.depth = backtrace(interruption.stack, std::size(interruption.stack));
  }
  siglongjmp(interruption.resume, 1);
}

// dladdr() would also search each module's symbols, which is slow in a large one.
Frame frame_at(const void* address) {
  Frame frame{.offset = reinterpret_cast<uintptr_t>(address)};
  dl_iterate_phdr(
      [](dl_phdr_info* module, size_t, void* data) {
        Frame& found = *static_cast<Frame*>(data);
        for (const auto& segment : std::span(module->dlpi_phdr, module->dlpi_phnum)) {
          const uint64_t start = module->dlpi_addr + segment.p_vaddr;
          if (segment.p_type != PT_LOAD || found.offset - start >= segment.p_memsz) continue;
          // A return address is one past its call.
          found = {module->dlpi_name, found.offset - module->dlpi_addr - 1};
          return 1;
        }
        return 0;
      },
      &frame);
  return frame;
}

Failure failure_from_signal(const CaseMemory& memory) {
  const int number = interruption.signal;
  Failure failure = death_by_signal(number);
  if (number == SIGSEGV || number == SIGBUS) {
    if (const auto place = memory.describe(interruption.address)) {
      failure = guard_page_failure(*place, interruption.is_write);
    } else {
      // A wild pointer may have done harm before it faulted.
      failure.costly = reinterpret_cast<uintptr_t>(interruption.address) >= kNullPageBytes;
    }
  }
  for (const void* address : std::span(interruption.stack, interruption.depth)) {
    Frame frame = frame_at(address);
    if (is_target_module(frame.module)) failure.stack.push_back(std::move(frame));
  }
  return failure;
}

std::variant<StridewiseAnswer, Failure> call_catching(const StridewiseTarget& target,
                                                      StridewiseCall& call) {
  try {
    return target.call(&call);
  } catch (const std::exception& error) {
    const std::string what = printable(std::string_view(error.what()).substr(0, 400));
    return Failure{.message = concat("threw an exception: ", what),
                   .effect = "throws an exception",
                   .site = site_in(what)};
  } catch (...) {
    return Failure{.message = "threw an exception",
                   .effect = "throws an exception",
                   .site = {.says = "an exception"}};
  }
}

}  // namespace

void recover_from_signals() {
  // The handler needs a stack of its own when the target's has overflowed.
  static std::byte handler_stack[size_t{128} << 10];
  const stack_t stack{.ss_sp = handler_stack, .ss_size = sizeof handler_stack};
  sigaltstack(&stack, nullptr);
  backtrace(interruption.stack, 1);  // its first use loads a library
  for (const int number : kFatalSignals) {
    struct sigaction action{};
    action.sa_sigaction = on_fatal_signal;
    action.sa_flags = SA_SIGINFO | SA_NODEFER | (number == SIGSEGV ? SA_ONSTACK : 0);
    sigaction(number, &action, nullptr);
  }
}

std::variant<StridewiseAnswer, Failure> protected_call(const StridewiseTarget& target,
                                                       StridewiseCall& call,
                                                       const CaseMemory& memory) {
  interruption.signal = 0;
  if (sigsetjmp(interruption.resume, 0) != 0) {
    interruption.armed = 0;
    return failure_from_signal(memory);
  }
  interruption.armed = 1;
  auto answer = call_catching(target, call);
  interruption.armed = 0;
  return answer;
}

bool is_target_module(std::string_view module) {
  static const std::string kSuite = std::filesystem::read_symlink("/proc/self/exe").string();
  const std::string_view file = module.substr(module.rfind('/') + 1);
  const auto is_prefix = [&](std::string_view prefix) { return file.starts_with(prefix); };
  return !module.empty() && module != kSuite &&
         std::ranges::none_of(
             std::array{"libc.so", "libstdc++.so", "libgcc_s.so", "ld-linux", "linux-vdso"},
             is_prefix);
}

Failure guard_page_failure(const std::string& place, std::optional<bool> is_write) {
  Failure failure{Kind::MemoryError, concat("hit a guard page at ", place)};
  if (is_write) {
    failure.effect = *is_write ? "writes out of bounds" : "reads out of bounds";
    failure.site.says = *is_write ? kWriteSays : kReadSays;
  }
  return failure;
}

Failure death_by_signal(int number) {
  if (number == SIGABRT) return {.message = "aborted", .effect = std::string(kAbortEffect)};
  // glibc has sigabbrev_np() only from 2.32.
  constexpr std::pair<int, std::string_view> kNames[] = {
      {SIGBUS, "SIGBUS"},   {SIGFPE, "SIGFPE"},   {SIGILL, "SIGILL"},  {SIGKILL, "SIGKILL"},
      {SIGSEGV, "SIGSEGV"}, {SIGTERM, "SIGTERM"}, {SIGTRAP, "SIGTRAP"}};
  const auto* found = std::ranges::find(kNames, number, &std::pair<int, std::string_view>::first);
  const std::string name =
      found == std::end(kNames) ? concat("signal ", number) : concat(found->second);
  return {.message = concat("got ", name, " (", strsignal(number), ")"),
          .effect = "dies of " + name,
          .site = {.says = name}};
}

}  // namespace stridewise::suite
