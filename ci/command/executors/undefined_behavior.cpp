#include "ci/command/executors/undefined_behavior.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <link.h>
#include <sanitizer/common_interface_defs.h>
#include <unistd.h>

#include <climits>
#include <map>
#include <ranges>
#include <span>
#include <tuple>
#include <utility>

#include "ci/command/executors/sanitizer_options.h"
#include "oracles/case/integers.h"
#include "oracles/case/text.h"
#include "oracles/target/protected_call.h"

// NOLINTNEXTLINE(bugprone-reserved-identifier): the runtime installs no header for it.
extern "C" void __ubsan_get_current_report_data(const char** kind, const char** message,
                                                const char** file, unsigned* line, unsigned* column,
                                                char** address);

namespace stridewise::suite {
namespace {

constexpr size_t kMostReportFrames = 32;

// Where a check is, as the compiler stores it in the target's data. The runtime reports a check
// only once, by overwriting its column; that keeps a hot loop quick. Putting the column back
// between calls makes it once for each call.
struct CheckLocation {
  static constexpr uint32_t kReported = UINT32_MAX;

  const char* file;
  uint32_t line;
  uint32_t column;
};

struct Check {
  CheckLocation* stored;  // null if it was not found
  uint32_t column;
  bool can_recover;
};

// The runtime holds a lock while it calls the hook, so the target's threads take turns with this.
struct Collection {
  bool is_open = false;
  std::vector<Failure> failures;
  std::vector<Check> reported;  // since it was opened

  // Those that have ever reported. A template's instances share a place in the source.
  std::multimap<std::tuple<const char*, uint32_t, uint32_t>, Check> known;
};

Collection& collection() {
  static auto* const kept = new Collection;  // a report may come while the process exits
  return *kept;
}

__attribute__((no_sanitize("address"))) bool has_just_reported(const CheckLocation& stored,
                                                               const CheckLocation& at) {
  return stored.file == at.file && stored.line == at.line &&
         stored.column == CheckLocation::kReported &&
         !contains(collection().reported | std::views::transform(&Check::stored), &stored);
}

// The runtime gives only a copy of the location, so the original is sought in each module's data.
CheckLocation* find_stored(const CheckLocation& at) {
  std::vector<std::span<std::byte>> segments;
  const auto add_segments = [](dl_phdr_info* module, size_t, void* list) {
    for (const auto& segment : std::span(module->dlpi_phdr, module->dlpi_phnum)) {
      if (segment.p_type != PT_LOAD || (segment.p_flags & PF_W) == 0) continue;
      // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as integers.
      auto* start = reinterpret_cast<std::byte*>(module->dlpi_addr + segment.p_vaddr);
      static_cast<decltype(segments)*>(list)->emplace_back(start, segment.p_filesz);
    }
    return 0;
  };
  dl_iterate_phdr(add_segments, &segments);
  for (const std::span<std::byte> segment : segments) {
    constexpr size_t kStep = alignof(CheckLocation);
    size_t offset = -reinterpret_cast<uintptr_t>(segment.data()) % kStep;
    for (; offset + sizeof(CheckLocation) <= segment.size(); offset += kStep) {
      auto* stored = reinterpret_cast<CheckLocation*>(&segment[offset]);
      if (has_just_reported(*stored, at)) return stored;
    }
  }
  return nullptr;
}

// The compiler leaves no code after a call of one of these handlers.
bool is_in_final_handler(const void* address) {
  Dl_info symbol{};
  if (dladdr(address, &symbol) == 0 || symbol.dli_sname == nullptr) return false;
  const std::string_view name = symbol.dli_sname;
  return name.starts_with("__ubsan_handle_") && name.ends_with("_abort");
}

Check check_at(const CheckLocation& at, std::span<void* const> stack) {
  const std::tuple key{at.file, at.line, at.column};
  auto& known = collection().known;
  for (auto [each, end] = known.equal_range(key); each != end; ++each) {
    const Check& check = each->second;
    if (check.stored == nullptr || has_just_reported(*check.stored, at)) return check;
  }
  const Check check{find_stored(at), at.column, std::ranges::none_of(stack, is_in_final_handler)};
  return known.emplace(key, check)->second;
}

std::vector<Frame> frames_in_target(std::span<void* const> stack) {
  std::vector<Frame> frames;
  for (void* address : stack) {
    char module[PATH_MAX];
    void* offset = nullptr;
    if (__sanitizer_get_module_and_offset_for_pc(address, module, sizeof module, &offset) != 0 &&
        is_target_module(module)) {
      // A return address is one past its call.
      frames.push_back({module, reinterpret_cast<uintptr_t>(offset) - 1});
    }
  }
  return frames;
}

void send_sanitizer_output_to(intptr_t descriptor) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): that is how the runtime takes it.
  __sanitizer_set_report_fd(reinterpret_cast<void*>(descriptor));
}

[[noreturn]] void end_with_report(std::string_view line, std::string_view advice = "") {
  send_sanitizer_output_to(STDERR_FILENO);
  dprintf(STDERR_FILENO, "%s\n", concat(line, advice).c_str());
  __sanitizer_print_stack_trace();
  _exit(1);
}

void on_ubsan_report() {
  const char* kind = nullptr;
  const char* message = nullptr;
  CheckLocation at{};
  char* address = nullptr;
  __ubsan_get_current_report_data(&kind, &message, &at.file, &at.line, &at.column, &address);
  if (message == nullptr)
    end_with_report("runtime error: from a UBSan runtime of the target's own");
  // The runtime has given the message a capital, which it does not print.
  const std::string line = fmt::format("{}:{}:{}: runtime error: {:c}{}", at.file, at.line,
                                       at.column, std::tolower(message[0]), message + 1);
  Failure failure = ubsan_failure(line);
  const bool has_no_code_after =
      contains(std::array<std::string_view, 2>{"unreachable-call", "missing-return"},
               std::string_view(kind));
  if (!collection().is_open || failure.kind != Kind::UndefinedBehavior || has_no_code_after)
    end_with_report(line);

  void* addresses[kMostReportFrames];
  const std::span stack(addresses, backtrace(addresses, kMostReportFrames));
  const Check check = check_at(at, stack);
  if (!check.can_recover)
    end_with_report(line, "; build without -fno-sanitize-recover to judge the rest of the call");
  if (ubsan_must_halt())
    end_with_report(line,
                    "; take halt_on_error out of UBSAN_OPTIONS to judge the rest of the call");

  failure.stack = frames_in_target(stack);
  failure.log = failure.message;
  collection().failures.push_back(std::move(failure));
  collection().reported.push_back(check);

  // Left in the output, the report would be taken for the cause of a later death.
  static const int kNowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
  send_sanitizer_output_to(kNowhere);
}

}  // namespace

void collect_undefined_behavior() { collection().is_open = true; }

std::vector<Failure> take_undefined_behavior() {
  collection().is_open = false;
  if (collection().failures.empty()) return {};
  send_sanitizer_output_to(STDERR_FILENO);
  for (const Check& check : std::exchange(collection().reported, {})) {
    if (check.stored != nullptr) check.stored->column = check.column;
  }
  return std::exchange(collection().failures, {});
}

// Where both sanitizers check an access, UBSan comes first.
Failure ubsan_failure(std::string_view line) {
  const bool is_access = line.find("out of bounds for type") != line.npos ||
                         line.find("with insufficient space") != line.npos;
  Failure failure{is_access ? Kind::MemoryError : Kind::UndefinedBehavior, printable(line)};
  failure.is_from_sanitizer = true;
  return failure;
}

}  // namespace stridewise::suite

// NOLINTBEGIN(bugprone-reserved-identifier)

// Each runtime calls its hook just before it prints a report.
extern "C" void __ubsan_on_report() { stridewise::suite::on_ubsan_report(); }
extern "C" void __asan_on_error() { stridewise::suite::send_sanitizer_output_to(STDERR_FILENO); }

// NOLINTEND(bugprone-reserved-identifier)
