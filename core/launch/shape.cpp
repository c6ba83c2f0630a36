#include "core/launch/shape.h"

#include "core/base/i18n.h"

#include <fmt/core.h>

namespace gg {
namespace {

std::string axesText(const Dim3& value, int dimensions, std::string_view separator) {
    std::string text = std::to_string(value.x);
    for (int axis = 1; axis < dimensions; ++axis) text += fmt::format("{}{}", separator, value[axis]);
    return text;
}

std::string dim3Text(const Dim3& size) {
    const std::string axes = axesText(size, size.dimensions(), ",");
    return size.dimensions() == 1 ? axes : "dim3(" + axes + ")";
}

} // namespace

std::int64_t Shape::clusterOf(std::int64_t linearBlock) const {
    const Dim3 index = grid.indexAt(linearBlock);
    return clusterGrid().linearOf({index.x / cluster.x, index.y / cluster.y, index.z / cluster.z});
}

int Shape::rankOf(std::int64_t linearBlock) const {
    const Dim3 index = grid.indexAt(linearBlock);
    return static_cast<int>(cluster.linearOf({index.x % cluster.x, index.y % cluster.y, index.z % cluster.z}));
}

std::int64_t Shape::blockOf(std::int64_t linearCluster, int rank) const {
    const Dim3 outer = clusterGrid().indexAt(linearCluster);
    const Dim3 inner = cluster.indexAt(rank);
    return grid.linearOf({outer.x * cluster.x + inner.x, outer.y * cluster.y + inner.y, outer.z * cluster.z + inner.z});
}

std::string sizeText(const Dim3& size) { return axesText(size, size.dimensions(), "×"); }

std::string indexText(const Dim3& index, const Dim3& size) {
    const std::string axes = axesText(index, size.dimensions(), ", ");
    return size.dimensions() == 1 ? axes : "(" + axes + ")";
}

std::string threadText(const Shape& shape, int thread) {
    return i18n("thread {}", indexText(shape.block.indexAt(thread), shape.block));
}

std::string threadText(const Shape& shape, int thread, std::int64_t block) {
    return i18n("{} of block {}", threadText(shape, thread), indexText(shape.grid.indexAt(block), shape.grid));
}

std::string chevronText(const Shape& shape) {
    const std::string shared = shape.sharedBytes > 0 ? fmt::format(", {}", shape.sharedBytes) : "";
    const std::string cluster =
        shape.hasClusters() ? " /* " + i18n("clusters of {}", sizeText(shape.cluster)) + " */" : "";
    return fmt::format("<<<{}, {}{}{}>>>", dim3Text(shape.grid), dim3Text(shape.block), shared, cluster);
}

} // namespace gg
