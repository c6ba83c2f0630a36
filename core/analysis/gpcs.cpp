#include "core/analysis/gpcs.h"

#include "core/device/clusters.h"

#include <numeric>

namespace gg {

std::vector<std::vector<int>> gpcsOf(const Launch& launch, const Trace& trace) {
    const Shape& shape = launch.shape;
    const bool isAskedFor = shape.hasClusters() || (trace.device.isToy() && trace.device.hasClusters());
    if (!isAskedFor || launch.blocks.empty()) return {};
    if (trace.origin == Origin::Simulated) return smsOfGpcs(trace.device);

    // Each SM carries the lowest number of those that it is joined to.
    std::vector<int> lowest(std::ranges::max(launch.blocks, {}, &BlockRecord::sm).sm + 1);
    std::iota(lowest.begin(), lowest.end(), 0);
    std::vector<bool> isUsed(lowest.size());
    for (std::int64_t block = 0; const BlockRecord& record : launch.blocks) {
        const int own = lowest[record.sm];
        const int first = lowest[launch.blocks[shape.blockOf(shape.clusterOf(block++), 0)].sm];
        if (own != first) std::ranges::replace(lowest, std::max(own, first), std::min(own, first));
        isUsed[record.sm] = true;
    }
    std::vector<std::vector<int>> groups(lowest.size());
    for (int sm = 0; sm < std::ssize(lowest); ++sm)
        if (isUsed[sm]) groups[lowest[sm]].push_back(sm);
    std::erase_if(groups, [](const auto& sms) { return sms.empty(); });
    return groups;
}

} // namespace gg
