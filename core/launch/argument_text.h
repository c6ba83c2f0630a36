#pragma once

#include "core/base/files.h"

#include <functional>
#include <optional>
#include <vector>

/// An argument names a file as @PATH. Where commas or brackets in the path would be misread, it is written as @"PATH".
namespace gg {

/// Splits at the commas that stand outside brackets and files' names, and trims each part.
std::vector<std::string> splitValues(std::string_view text);

/// The values between the brackets of `name(...)`, if the spec has that form.
std::optional<std::vector<std::string>> partsOf(std::string_view spec, std::string_view name);

/// The file of a value that starts with @.
Path fileOf(std::string_view value);

/// The argument with the path of each of its files changed.
std::string withFiles(std::string_view argument, const std::function<Path(const Path&)>& change);

std::vector<Path> filesIn(std::string_view argument);

} // namespace gg
