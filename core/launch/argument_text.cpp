#include "core/launch/argument_text.h"

#include "core/base/text.h"

#include <iomanip>
#include <sstream>

namespace gg {
namespace {

/// The length of the @"PATH" that `text` starts with, or 0.
std::size_t quotedFileLength(std::string_view text) {
    if (!text.starts_with("@\"")) return 0;
    for (std::size_t at = 2; at < text.size(); at += text[at] == '\\' ? 2 : 1)
        if (text[at] == '"') return at + 1;
    return 0;
}

/// A value ends at a comma, or at the bracket that closes the list which it is in.
std::size_t valueLength(std::string_view text) {
    int depth = 0;
    for (std::size_t at = 0; at < text.size(); at += std::max<std::size_t>(1, quotedFileLength(text.substr(at)))) {
        const char next = text[at];
        if (next == '(' || next == '[' || next == '{') ++depth;
        if (next == ')' || next == ']' || next == '}') --depth;
        if (depth < 0 || (depth == 0 && next == ',')) return at;
    }
    return text.size();
}

std::string valueNaming(const Path& file, bool isInList) {
    const std::string path = file.string();
    const bool needsQuotes = path.starts_with('"') || trim(path) != path ||
                             (isInList && path.find_first_of(",()[]{}\"") != std::string::npos);
    if (!needsQuotes) return "@" + path;
    std::ostringstream value;
    value << '@' << std::quoted(path);
    return value.str();
}

} // namespace

std::vector<std::string> splitValues(std::string_view text) {
    std::vector<std::string> values;
    while (true) {
        auto length = valueLength(text);
        // A stray bracket stays in its value, whose reader will name it.
        if (length < text.size() && text[length] != ',') length = text.size();
        values.emplace_back(trim(text.substr(0, length)));
        if (length == text.size()) return values;
        text.remove_prefix(length + 1);
    }
}

std::optional<std::vector<std::string>> partsOf(std::string_view spec, std::string_view name) {
    if (!spec.starts_with(name)) return std::nullopt;
    const auto list = trim(spec.substr(name.size()));
    if (!list.starts_with('(') || !list.ends_with(')')) return std::nullopt;
    return splitValues(list.substr(1, list.size() - 2));
}

Path fileOf(std::string_view value) {
    std::string path(value.substr(1));
    if (quotedFileLength(value) == value.size()) std::istringstream(path) >> std::quoted(path);
    return path;
}

std::string withFiles(std::string_view argument, const std::function<Path(const Path&)>& change) {
    if (argument.starts_with('@')) return valueNaming(change(fileOf(argument)), false);
    std::string changed;
    for (auto at = argument.find('@'); at != std::string::npos; at = argument.find('@')) {
        const auto value = trim(argument.substr(at, valueLength(argument.substr(at))));
        changed += argument.substr(0, at);
        changed += valueNaming(change(fileOf(value)), true);
        argument.remove_prefix(at + value.size());
    }
    return changed.append(argument);
}

std::vector<Path> filesIn(std::string_view argument) {
    std::vector<Path> files;
    withFiles(argument, [&](const Path& file) { return files.emplace_back(file); });
    return files;
}

} // namespace gg
