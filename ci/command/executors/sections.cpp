#include "ci/command/executors/sections.h"

#include <fstream>

namespace stridewise::suite {

std::optional<ElfW(Shdr)> find_section(const std::string& library, std::string_view name) {
  std::ifstream file(library, std::ios::binary);
  const auto read_at = [&](uint64_t offset, auto& into) {
    return file.seekg(static_cast<std::streamoff>(offset))
        .read(reinterpret_cast<char*>(&into), sizeof into)
        .good();
  };
  ElfW(Ehdr) header{};
  const auto read_entry = [&](size_t number, ElfW(Shdr) & section) {
    return read_at(header.e_shoff + number * header.e_shentsize, section);
  };
  ElfW(Shdr) names{};
  if (!read_at(0, header) || !read_entry(header.e_shstrndx, names)) return std::nullopt;
  ElfW(Shdr) section{};
  for (size_t number = 0; number < header.e_shnum && read_entry(number, section); ++number) {
    std::string its_name;
    file.seekg(static_cast<std::streamoff>(names.sh_offset + section.sh_name));
    std::getline(file, its_name, '\0');
    if (its_name == name) return section;
  }
  return std::nullopt;
}

std::string read_section(const std::string& library, std::string_view name) {
  const std::optional<ElfW(Shdr)> section = find_section(library, name);
  if (!section) return "";
  std::string contents(section->sh_size, '\0');
  std::ifstream(library, std::ios::binary)
      .seekg(static_cast<std::streamoff>(section->sh_offset))
      .read(contents.data(), std::ssize(contents));
  return contents;
}

}  // namespace stridewise::suite
