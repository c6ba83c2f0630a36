#pragma once

#include <compare>
#include <cstdint>

namespace gg {

/// How often warps came by a place in the code, and the sum of their active lanes.
struct Passes {
    std::int64_t warps = 0, lanes = 0;

    Passes operator+(const Passes& other) const { return {warps + other.warps, lanes + other.lanes}; }
    auto operator<=>(const Passes&) const = default;
};

} // namespace gg
