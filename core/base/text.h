#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace gg {

std::string_view trim(std::string_view text);
std::string withoutBlanks(std::string text);
std::string lowerCase(std::string_view text);
bool isNameCharacter(char character);
bool isName(std::string_view text);

/// Splits at the commas that stand outside the given pairs of brackets, and trims each part.
std::vector<std::string> splitList(std::string_view text, std::string_view brackets = "()[]");
std::string join(const std::vector<std::string>& parts, std::string_view separator = ", ");

/// A number with its thousands grouped, as in "1,056".
std::string grouped(std::int64_t value);
/// A number with its noun, as in "1 block" or "1,056 blocks".
std::string counted(std::int64_t count, const char* noun);
/// A time to three significant digits, as in "96 ns" or "27.2 µs".
std::string timeText(double nanoseconds);
inline std::string timeText(std::int64_t nanoseconds) { return timeText(static_cast<double>(nanoseconds)); }
/// A size with its unit, as in "512 B" or "2.25 MiB".
std::string bytesText(std::int64_t bytes);

/// "2][5", for the element at this index when an array of that shape is counted row by row. `between` parts the axes.
std::string subscriptsOf(std::int64_t index, const std::vector<std::int64_t>& shape, std::string_view between = "][");

} // namespace gg
