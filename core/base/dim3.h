#pragma once

#include "core/base/fields.h"

#include <array>
#include <cstdint>

namespace gg {

/// A size or an index in three dimensions. Wider than CUDA's dim3, so that an impossible size can be explained.
struct Dim3 {
    std::int64_t x = 1, y = 1, z = 1;
    GG_FIELDS(x, y, z)

    std::int64_t operator[](std::size_t axis) const { return std::array{x, y, z}[axis]; }
    std::int64_t volume() const { return x * y * z; }
    int dimensions() const {
        if (z > 1) return 3;
        return y > 1 ? 2 : 1;
    }
    /// CUDA's linear order, with x running fastest.
    Dim3 indexAt(std::int64_t linear) const { return {linear % x, linear / x % y, linear / (x * y)}; }
    std::int64_t linearOf(const Dim3& index) const { return index.x + x * (index.y + y * index.z); }
    bool operator==(const Dim3&) const = default;
};

constexpr std::array<const char*, 3> axisNames{"x", "y", "z"};

} // namespace gg
