#include "core/base/text.h"

#include "core/base/i18n.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>

namespace gg {

std::string_view trim(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    const auto first = text.find_first_not_of(blanks);
    if (first == std::string_view::npos) return {};
    return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string withoutBlanks(std::string text) {
    std::erase_if(text, [](unsigned char character) { return std::isspace(character) != 0; });
    return text;
}

std::string lowerCase(std::string_view text) {
    std::string lower(text);
    for (char& character : lower) character = static_cast<char>(std::tolower(static_cast<unsigned char>(character)));
    return lower;
}

bool isNameCharacter(char character) {
    return std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_';
}

bool isName(std::string_view text) {
    return !text.empty() && (text[0] < '0' || text[0] > '9') && std::ranges::all_of(text, isNameCharacter);
}

std::vector<std::string> splitList(std::string_view text, std::string_view brackets) {
    std::vector<std::string> parts;
    int depth = 0;
    std::size_t start = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (const auto bracket = brackets.find(text[at]); bracket != std::string_view::npos) {
            depth += bracket % 2 == 0 ? 1 : -1;
        } else if (text[at] == ',' && depth == 0) {
            parts.emplace_back(trim(text.substr(start, at - start)));
            start = at + 1;
        }
    }
    parts.emplace_back(trim(text.substr(start)));
    return parts;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
    return fmt::to_string(fmt::join(parts, separator));
}

std::string grouped(std::int64_t value) {
    return fmt::to_string(fmt::group_digits(static_cast<std::uint64_t>(std::abs(value))))
        .insert(0, value < 0 ? "-" : "");
}

std::string counted(std::int64_t count, const char* noun) {
    const std::string plural = std::string(noun) + 's';
    return grouped(count) + ' ' + translated(noun, plural.c_str(), static_cast<unsigned long>(count));
}

std::string timeText(double nanoseconds) {
    constexpr std::array units{"ns", "µs", "ms", "s"};
    std::size_t unit = 0;
    double value = nanoseconds;
    for (; unit + 1 < units.size() && std::abs(value) >= 999.5; ++unit) value /= 1000;
    int decimals = value >= 9.995 ? 1 : 2;
    if (unit == 0 || value >= 99.95) decimals = 0;
    return fmt::format("{:.{}f} {}", value, decimals, units[unit]);
}

std::string bytesText(std::int64_t bytes) {
    constexpr std::array units{"B", "KiB", "MiB", "GiB", "TiB"};
    std::size_t unit = 0;
    auto value = static_cast<double>(bytes);
    for (; unit + 1 < units.size() && value >= 1024; ++unit) value /= 1024;
    const double precision = value < 10 ? 100 : 10;
    return fmt::format("{} {}", std::round(value * precision) / precision, units[unit]);
}

std::string subscriptsOf(std::int64_t index, const std::vector<std::int64_t>& shape, std::string_view between) {
    std::string inner;
    for (std::size_t axis = shape.size(); axis > 1 && index >= 0 && shape[axis - 1] > 0; index /= shape[--axis])
        inner.insert(0, fmt::format("{}{}", between, index % shape[axis - 1]));
    return std::to_string(index) + inner;
}

} // namespace gg
