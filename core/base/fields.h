#pragma once

#include <string_view>
#include <tuple>

/// Lists a struct's members once, for both the worker protocol and JSON. The names become JSON keys, so renaming a
/// member of a struct that a trace holds changes the file format.
#define GG_FIELDS(...)                                                                                                 \
    static constexpr std::string_view fieldNames = #__VA_ARGS__;                                                       \
    auto fields() { return std::tie(__VA_ARGS__); }                                                                    \
    auto fields() const { return std::tie(__VA_ARGS__); }

namespace gg {

/// The same for a struct of whole numbers that comes in thousands. A vector of them is sent as one piece, and saved
/// column by column.
#define GG_TABLE(...)                                                                                                  \
    static constexpr bool isTableRow = true;                                                                           \
    GG_FIELDS(__VA_ARGS__)

template <class T>
concept TableRow = T::isTableRow;

template <class T>
concept HasFields = requires { T::fieldNames; };

} // namespace gg
