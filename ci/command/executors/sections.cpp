#include "ci/command/executors/sections.h"

#include <fstream>

namespace stridewise::suite {
namespace {

template <class Header, class Section>
std::optional<ElfW(Shdr)> find_section_in(std::ifstream& file, std::string_view name) {
  const auto read_at = [&](uint64_t offset, auto& into) {
    return file.seekg(static_cast<std::streamoff>(offset))
        .read(reinterpret_cast<char*>(&into), sizeof into)
        .good();
  };
  Header header{};
  const auto read_entry = [&](size_t number, Section& section) {
    return read_at(header.e_shoff + number * header.e_shentsize, section);
  };
  Section names{};
  if (!read_at(0, header) || !read_entry(header.e_shstrndx, names)) return std::nullopt;
  Section section{};
  for (size_t number = 0; number < header.e_shnum && read_entry(number, section); ++number) {
    std::string its_name;
    file.seekg(static_cast<std::streamoff>(names.sh_offset + section.sh_name));
    std::getline(file, its_name, '\0');
    if (its_name != name) continue;
    return ElfW(Shdr){
        .sh_addr = section.sh_addr, .sh_offset = section.sh_offset, .sh_size = section.sh_size};
  }
  return std::nullopt;
}

}  // namespace

std::optional<ElfW(Shdr)> find_section(const std::string& library, std::string_view name) {
  std::ifstream file(library, std::ios::binary);
  return file.seekg(EI_CLASS).get() == ELFCLASS32
             ? find_section_in<Elf32_Ehdr, Elf32_Shdr>(file, name)
             : find_section_in<Elf64_Ehdr, Elf64_Shdr>(file, name);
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
