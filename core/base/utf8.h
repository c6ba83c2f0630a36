#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace gg {

struct Utf8Character {
    std::uint32_t codePoint;
    std::size_t bytes;
};

/// The character that the text starts with, or nothing if its first bytes are not UTF-8.
std::optional<Utf8Character> firstCharacterOf(std::string_view text);

bool isUtf8(std::string_view text);

} // namespace gg
