#pragma once

#include "core/base/i18n.h"

#include <QString>

template <> struct fmt::formatter<QString> : formatter<std::string> {
    auto format(const QString& text, format_context& context) const {
        return formatter<std::string>::format(text.toStdString(), context);
    }
};

/// Between the core's text and Qt's.
namespace gg {

inline QString qt(std::string_view text) { return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size())); }

template <class... Args> QString qi18n(fmt::format_string<const Args&...> format, const Args&... arguments) {
    return qt(formatTranslated(format, fmt::make_format_args(arguments...)));
}

} // namespace gg
