#include "ci/command/executors/instrumentation.h"

#include <filesystem>

#include "ci/command/executors/sections.h"
#include "oracles/case/integers.h"
#include "oracles/case/text.h"

namespace stridewise::suite {
namespace {

// A library announces its counters only to libFuzzer, which keeps them to itself.
constexpr std::string_view kCountersSection = "__sancov_cntrs";

std::vector<dl_phdr_info> modules() {
  std::vector<dl_phdr_info> all;
  const auto collect = [](dl_phdr_info* module, size_t, void* list) {
    static_cast<decltype(all)*>(list)->push_back({module->dlpi_addr, module->dlpi_name});
    return 0;
  };
  dl_iterate_phdr(collect, &all);
  return all;
}

}  // namespace

std::vector<std::span<uint8_t>> loaded_counters() {
  std::vector<std::span<uint8_t>> all;
  for (const dl_phdr_info& module : modules()) {
    const auto section = find_section(module.dlpi_name, kCountersSection);
    if (!section || section->sh_size == 0) continue;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as integers.
    all.emplace_back(reinterpret_cast<uint8_t*>(module.dlpi_addr + section->sh_addr),
                     section->sh_size);
  }
  return all;
}

std::vector<std::string> loaded_libraries() {
  std::vector<std::string> paths;
  for (const dl_phdr_info& module : modules()) paths.emplace_back(module.dlpi_name);
  return paths;
}

Instrumentation instrumentation_since(const std::vector<std::string>& before) {
  Instrumentation found;
  for (const std::string& library : loaded_libraries()) {
    if (contains(before, library)) continue;
    const std::string symbols = read_section(library, ".dynstr");
    const bool address = symbols.find("__asan_init") != std::string::npos;
    const bool undefined = symbols.find("__ubsan_handle_") != std::string::npos;
    found.address |= address;
    found.undefined |= undefined;
    found.coverage |= find_section(library, kCountersSection).has_value();
    if (!address && !undefined)
      found.plain_libraries.push_back(
          printable(std::filesystem::path(library).filename().string()));
  }
  if (!found.address && !found.undefined) found.plain_libraries.clear();
  return found;
}

}  // namespace stridewise::suite
