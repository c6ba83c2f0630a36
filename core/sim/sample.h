#pragma once

#include "core/base/numbers.h"
#include "core/launch/shape.h"

#include <algorithm>

namespace gg::sim {

/// The clusters that run, which are single blocks in most launches. Each stands for a stretch of the grid, which is
/// just itself unless the launch is sampled.
class Sample {
public:
    Sample(const Shape& shape, std::int64_t wantedBlocks)
        : clusters_(shape.clusterGrid().volume()),
          count_(wantedBlocks > 0 ? std::min(ceilDiv(wantedBlocks, shape.cluster.volume()), clusters_) : clusters_) {}

    std::int64_t count() const { return count_; }
    bool isWhole() const { return count_ == clusters_; }
    std::int64_t scale() const { return ceilDiv(clusters_, count_); }
    std::int64_t firstOf(std::int64_t stretch) const { return isWhole() ? stretch : stretch * clusters_ / count_; }
    /// Always taking the first of a stretch could pick the same column of every row of the grid.
    std::int64_t clusterOf(std::int64_t stretch) const {
        const std::int64_t first = firstOf(stretch);
        return isWhole() ? first : first + (stretch * 0x9e3779b9 >> 8) % (firstOf(stretch + 1) - first);
    }

private:
    std::int64_t clusters_, count_;
};

} // namespace gg::sim
