// Reads the table of sections of a shared library or a program.
#pragma once

#include <link.h>

#include <optional>
#include <string>

namespace stridewise::suite {

// Its address, offset and size. Nothing if the file has no such section, or cannot be read.
std::optional<ElfW(Shdr)> find_section(const std::string& library, std::string_view name);

// Empty in the same cases.
std::string read_section(const std::string& library, std::string_view name);

}  // namespace stridewise::suite
