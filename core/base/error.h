#pragma once

#include "core/base/i18n.h"

#include <stdexcept>

namespace gg {

/// Input that cannot be used. The message is for the user and names the cause.
class Refusal : public std::runtime_error {
public:
    template <class... Args>
    explicit Refusal(fmt::format_string<const Args&...> format, const Args&... arguments)
        : std::runtime_error(formatTranslated(format, fmt::make_format_args(arguments...))) {}
};

} // namespace gg
