#include "core/base/i18n.h"

#include <libintl.h>

#include <clocale>

namespace gg {
namespace {

constexpr const char* textDomain = "gridglass";

} // namespace

void useCatalogsIn(const std::string& folder) {
    std::setlocale(LC_MESSAGES, "");
    ::bindtextdomain(textDomain, folder.c_str());
    ::bind_textdomain_codeset(textDomain, "UTF-8");
}

// gettext answers an empty text with the catalog's header.
const char* translated(const char* text) { return *text == '\0' ? text : ::dgettext(textDomain, text); }

const char* translated(const char* one, const char* many, unsigned long count) {
    return ::dngettext(textDomain, one, many, count);
}

std::string formatTranslated(fmt::string_view format, fmt::format_args arguments) {
    try {
        return fmt::vformat(translated(std::string(format.begin(), format.end()).c_str()), arguments);
    } catch (const fmt::format_error&) {
        return fmt::vformat(format, arguments); // A translator's slip must not hide the message.
    }
}

} // namespace gg
