#include "ci/upkeep/counters.h"

#include <link.h>

#include <fstream>
#include <string>

namespace stridewise::suite {
namespace {

// A library announces its counters only to libFuzzer, which keeps them to itself. So they are
// looked up in the library's table of sections.
std::span<uint8_t> counters_of(const dl_phdr_info& library) {
  std::ifstream file(library.dlpi_name, std::ios::binary);
  const auto read_at = [&](uint64_t offset, auto& into) {
    return file.seekg(static_cast<std::streamoff>(offset))
        .read(reinterpret_cast<char*>(&into), sizeof into)
        .good();
  };
  ElfW(Ehdr) header{};
  const auto read_section = [&](size_t number, ElfW(Shdr) & section) {
    return read_at(header.e_shoff + number * header.e_shentsize, section);
  };
  ElfW(Shdr) names{};
  if (!read_at(0, header) || !read_section(header.e_shstrndx, names)) return {};
  ElfW(Shdr) section{};
  for (size_t number = 0; number < header.e_shnum && read_section(number, section); ++number) {
    std::string name;
    file.seekg(static_cast<std::streamoff>(names.sh_offset + section.sh_name));
    std::getline(file, name, '\0');
    if (name != "__sancov_cntrs") continue;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as integers.
    return {reinterpret_cast<uint8_t*>(library.dlpi_addr + section.sh_addr), section.sh_size};
  }
  return {};
}

}  // namespace

std::vector<std::span<uint8_t>> loaded_counters() {
  std::vector<std::span<uint8_t>> all;
  const auto collect = [](dl_phdr_info* library, size_t, void* list) {
    if (const std::span<uint8_t> counters = counters_of(*library); !counters.empty()) {
      static_cast<decltype(all)*>(list)->push_back(counters);
    }
    return 0;
  };
  dl_iterate_phdr(collect, &all);
  return all;
}

}  // namespace stridewise::suite
