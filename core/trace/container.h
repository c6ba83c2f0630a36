#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace gg {

/// One separately compressed and checksummed part of a trace file. docs/file-formats.md gives the layout.
struct Section {
    std::string tag; ///< Four letters
    std::string bytes;
};

constexpr std::string_view traceMagic{"GGTRACE\0", 8};
constexpr std::uint32_t traceVersion = 1;

std::string packSections(const std::vector<Section>& sections);

/// Throws a Refusal that tells a foreign, a newer, a truncated and a damaged file apart.
std::vector<Section> unpackSections(std::string_view file);

} // namespace gg
