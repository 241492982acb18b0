#include "oracles/target/declaration.h"

#include <cxxabi.h>
#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "oracles/case/text.h"

namespace stridewise::suite {
namespace {

constexpr size_t kMaxEntries = 1024;
constexpr size_t kMostDeclaredVariants = 32;
constexpr size_t kMaxReadPaddingBytes = 4096;

std::string text_or_empty(const char* text) { return text == nullptr ? "" : printable(text); }

// Calls `read` for each entry before the one that `is_end`.
template <class Entry, class IsEnd, class Read>
void read_list(const Entry* list, std::string_view name, size_t most, IsEnd is_end, Read read) {
  for (size_t i = 0; list != nullptr && !is_end(list[i]); ++i) {
    if (i == most) throw TargetError(concat("the target declares more than ", most, " ", name));
    read(list[i]);
  }
}

std::vector<std::string> read_names(const char* const* list, std::string_view name, size_t most) {
  std::vector<std::string> names;
  read_list(
      list, name, most, [](const char* entry) { return entry == nullptr; },
      [&](const char* entry) { names.push_back(printable(entry)); });
  return names;
}

std::string explain_load_error(const std::string& error) {
  for (const char* runtime : {"__tsan", "__msan", "__hwasan", "libtsan"}) {
    if (error.find(runtime) != std::string::npos) {
      return concat(
          "the target needs a sanitizer that cannot share a process with ASan; build it "
          "with -fsanitize=address,undefined or with none (",
          error, ")");
    }
  }
  // A source file that was left out shows as a missing C++ symbol.
  const size_t symbol = error.rfind(" _Z");
  const std::unique_ptr<char, void (*)(void*)> name(
      symbol == error.npos ? nullptr
                           : abi::__cxa_demangle(&error[symbol + 1], nullptr, nullptr, nullptr),
      std::free);
  return concat("the target could not be loaded: ",
                name ? error.substr(0, symbol + 1) + name.get() : error);
}

}  // namespace

std::string Declaration::source_file_of(std::string_view op) const {
  for (size_t i = 0; i < source_files.size(); ++i) {
    if (operators[i] == op) return source_files[i];
  }
  return "";
}

Declaration joined(std::string name, std::vector<Declaration> parts) {
  Declaration whole{.name = std::move(name), .dim_orders = parts.front().dim_orders};
  bool checks_arguments = false;
  for (const Declaration& part : parts) {
    std::ranges::copy(part.operators, std::back_inserter(whole.operators));
    std::ranges::copy(part.source_files, std::back_inserter(whole.source_files));
    std::ranges::copy(part.leniencies, std::back_inserter(whole.leniencies));
    whole.promises |= part.promises;
    whole.dtypes |= part.dtypes;
    if (part.dim_orders != whole.dim_orders) whole.dim_orders = STRIDEWISE_ANY_DIM_ORDER;
    whole.variants.push_back({part.name});
    checks_arguments |= (part.promises & STRIDEWISE_VALID_CALLS_ONLY) == 0;
  }
  if (checks_arguments) whole.promises &= ~uint32_t{STRIDEWISE_VALID_CALLS_ONLY};
  whole.parts = std::move(parts);
  return whole;
}

Declaration read_declaration(const StridewiseTarget* target) {
  if (target == nullptr) throw TargetError("the target's stridewise_target() returned null");
  if (target->version != STRIDEWISE_TARGET_VERSION) {
    throw TargetError(concat("the target declares interface version ", target->version,
                             " and this suite speaks version ", STRIDEWISE_TARGET_VERSION,
                             "; rebuild it with this suite's <stridewise/target.h> and set "
                             ".version = STRIDEWISE_TARGET_VERSION"));
  }
  if (target->call == nullptr) throw TargetError("the target declares no 'call' function");
  if (target->read_padding_bytes > kMaxReadPaddingBytes) {
    throw TargetError("the target may declare at most 4096 bytes of read padding");
  }
  Declaration result{
      .name = target->name == nullptr ? "unnamed" : printable(target->name),
      .operators = read_names(target->operators, "operators", kMaxEntries),
      .promises = target->promises,
      .dtypes = target->dtypes,
      .dim_orders = target->dim_orders,
      .read_padding_bytes = static_cast<int64_t>(target->read_padding_bytes),
  };
  if (target->max_rank != 0) result.max_rank = static_cast<int64_t>(target->max_rank);
  read_list(
      target->restrictions, "restrictions", kMaxEntries,
      [](const auto& entry) { return entry.operators == nullptr; },
      [&](const auto& entry) {
        result.restrictions.push_back(
            {entry.operators, text_or_empty(entry.when), text_or_empty(entry.reason)});
      });
  read_list(
      target->leniencies, "leniencies", kMaxEntries,
      [](const auto& entry) { return entry.operators == nullptr; },
      [&](const auto& entry) {
        result.leniencies.push_back(
            {entry.operators, text_or_empty(entry.allows), text_or_empty(entry.reason)});
      });
  read_list(
      target->variants, "variants", kMostDeclaredVariants,
      [](const auto& entry) { return entry.name == nullptr; },
      [&](const auto& entry) {
        result.variants.push_back(
            {printable(entry.name), read_names(entry.paths, "paths in a variant", kMaxPaths)});
      });
  if (result.variants.empty()) result.variants.emplace_back();
  read_list(
      target->sizes_of_interest, "sizes of interest", kMaxEntries,
      [](int64_t size) { return size <= 0; },
      [&](int64_t size) {
        result.sizes_of_interest.push_back(std::min<int64_t>(size, INT32_MAX));
      });
  return result;
}

const StridewiseTarget* load_target(const std::string& path) {
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw TargetError(explain_load_error(printable(dlerror())));
  void* symbol = dlsym(library, "stridewise_target");
  if (symbol == nullptr) {
    throw TargetError(
        "the library does not export stridewise_target(); define it in a file that includes "
        "<stridewise/target.h>");
  }
  return reinterpret_cast<decltype(&stridewise_target)>(symbol)();
}

void read_source_files(const std::string& path, Declaration& declaration) {
  constexpr size_t kMaxPathBytes = 1024;
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_NOLOAD);
  void* symbol = library == nullptr ? nullptr : dlsym(library, "stridewise_source_file");
  if (symbol == nullptr) return;
  for (const std::string& op : declaration.operators) {
    const char* file = reinterpret_cast<decltype(&stridewise_source_file)>(symbol)(op.c_str());
    // Unlike other names it is kept as it is, since it has to match a file.
    declaration.source_files.emplace_back(
        file == nullptr ? "" : std::string_view(file).substr(0, kMaxPathBytes));
  }
}

}  // namespace stridewise::suite
