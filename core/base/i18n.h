#pragma once

#include <fmt/format.h>

#include <string>

/// Text for people goes through one of these, or through Refusal or counted(). gettext then finds it in the sources
/// and looks it up in the user's language. docs/translating.md has the commands.
namespace gg {

/// Takes the language from the environment, and the catalogs from `folder`.
void useCatalogsIn(const std::string& folder);

const char* translated(const char* text);
const char* translated(const char* one, const char* many, unsigned long count);
/// Marks text in a constant table. It is looked up where it is shown.
constexpr const char* forTranslation(const char* text) { return text; }

std::string formatTranslated(fmt::string_view format, fmt::format_args arguments);

template <class... Args> std::string i18n(fmt::format_string<const Args&...> format, const Args&... arguments) {
    return formatTranslated(format, fmt::make_format_args(arguments...));
}

} // namespace gg
