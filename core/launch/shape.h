#pragma once

#include "core/base/dim3.h"
#include "core/base/lanes.h"

#include <algorithm>
#include <cstdint>
#include <string>

namespace gg {

constexpr std::int64_t threadsPerWarp = laneCount; ///< As wide as the sizes that it meets

/// What stands between <<< and >>>, and the size of the clusters.
struct Shape {
    Dim3 grid, block;
    std::int64_t sharedBytes = 0;
    Dim3 cluster; ///< In blocks. A launch without clusters has 1×1×1.
    GG_FIELDS(grid, block, sharedBytes, cluster)

    std::int64_t warpsPerBlock() const { return (block.volume() + threadsPerWarp - 1) / threadsPerWarp; }
    int dimensions() const { return std::max(grid.dimensions(), block.dimensions()); }

    bool hasClusters() const { return cluster != Dim3(); }
    /// The grid, counted in clusters.
    Dim3 clusterGrid() const { return {grid.x / cluster.x, grid.y / cluster.y, grid.z / cluster.z}; }
    /// These three take and give linear numbers. A block's rank is its number within its cluster.
    std::int64_t clusterOf(std::int64_t linearBlock) const;
    int rankOf(std::int64_t linearBlock) const;
    std::int64_t blockOf(std::int64_t linearCluster, int rank) const;

    bool operator==(const Shape&) const = default;
};

/// "256", "16×16"
std::string sizeText(const Dim3& size);
/// "7", "(47, 25)": an index within `size`, without the axes that it does not use
std::string indexText(const Dim3& index, const Dim3& size);
/// "thread 5", or "thread (5, 1)"
std::string threadText(const Shape& shape, int thread);
/// "thread 5 of block 2"
std::string threadText(const Shape& shape, int thread, std::int64_t block);
/// "<<<dim3(48,48), dim3(16,16)>>>", which is valid CUDA
std::string chevronText(const Shape& shape);

} // namespace gg
