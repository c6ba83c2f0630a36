#include "core/launch_file/toml_table.h"

#include "core/base/pasted_characters.h"

namespace gg {

std::string causeOf(const toml::parse_error& error, std::string_view text) {
    for (auto line = error.source().begin.line; line > 1; --line) text.remove_prefix(text.find('\n') + 1);
    const auto line = text.substr(0, text.find('\n'));
    // Strings and comments may hold any character, so only what comes before the first of them is looked at.
    const auto code = line.substr(0, line.find_first_of("\"'#"));
    const auto pasted = pastedCharactersIn(code, code);
    return pasted.empty() ? std::string(error.description()) : pasted.front();
}

} // namespace gg
