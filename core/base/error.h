#pragma once

#include <fmt/core.h>

#include <stdexcept>

namespace gg {

/// Input that cannot be used. The message is for the user and names the cause.
class Refusal : public std::runtime_error {
public:
    template <class... Args>
    explicit Refusal(fmt::format_string<Args...> format, Args&&... args)
        : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

} // namespace gg
