#pragma once

#include "core/base/fields.h"
#include "core/base/lanes.h"

#include <array>
#include <cstdint>
#include <string>

namespace gg {

/// A size or an index in three dimensions. Wider than CUDA's dim3, so that an impossible size can be explained.
struct Dim3 {
    std::int64_t x = 1, y = 1, z = 1;
    GG_FIELDS(x, y, z)

    std::int64_t operator[](std::size_t axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
    std::int64_t volume() const { return x * y * z; }
    int dimensions() const { return z > 1 ? 3 : y > 1 ? 2 : 1; }
    /// CUDA's linear order, with x running fastest.
    Dim3 indexAt(std::int64_t linear) const { return {linear % x, linear / x % y, linear / (x * y)}; }
    std::int64_t linearOf(const Dim3& index) const { return index.x + x * (index.y + y * index.z); }
    bool operator==(const Dim3&) const = default;
};

constexpr std::array<const char*, 3> axisNames{"x", "y", "z"};
constexpr std::int64_t threadsPerWarp = laneCount; ///< As wide as the sizes that it meets

/// What stands between <<< and >>>.
struct Shape {
    Dim3 grid, block;
    std::int64_t sharedBytes = 0;
    GG_FIELDS(grid, block, sharedBytes)

    std::int64_t warpsPerBlock() const { return (block.volume() + threadsPerWarp - 1) / threadsPerWarp; }
    int dimensions() const { return std::max(grid.dimensions(), block.dimensions()); }
    bool operator==(const Shape&) const = default;
};

/// "256", "16×16"
std::string sizeText(const Dim3& size);
/// "7", "(47, 25)": an index within `size`, without the axes that it does not use
std::string indexText(const Dim3& index, const Dim3& size);
/// "<<<dim3(48,48), dim3(16,16)>>>", which is valid CUDA
std::string chevronText(const Shape& shape);

} // namespace gg
