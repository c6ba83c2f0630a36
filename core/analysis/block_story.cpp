#include "core/analysis/block_story.h"

#include "core/detail/requests.h"

#include <algorithm>

namespace gg {

BlockStory::BlockStory(const Launch& launch, const BlockDetail& recorded, const Schedule& schedule,
                       const MemoryTraffic& traffic)
    : block(recorded), neighbours{static_cast<BlockId>(recorded.block)},
      startNs_(static_cast<double>(launch.blocks[recorded.block].startNs)) {
    const Detail& detail = launch.detail.value();
    const BlockRecord& record = launch.blocks[block.block];
    for (const auto& warp : block.warps) paths.push_back(pathOf(detail, warp));

    const auto lengthNs = static_cast<double>(record.durationNs());
    for (int slot = 0; slot < schedule.slotsPerSm(); ++slot)
        if (const auto other = schedule.blockAt(record.sm, slot, startNs_ + lengthNs / 2);
            other && other != block.block)
            neighbours.push_back(*other);
    std::ranges::sort(neighbours, {}, [&](BlockId id) { return std::pair(launch.blocks[id].startNs, id); });
    rank_ = std::ranges::find(neighbours, block.block) - neighbours.begin();
    smTimes = modelSm(launch, block, paths, static_cast<int>(neighbours.size()), traffic);

    for (int warp = 0; warp < std::ssize(paths); ++warp)
        if (!timesOf(warp).empty()) cycles_ = std::max<double>(cycles_, timesOf(warp).back().end);
    nsPerCycle_ = std::max(lengthNs, 1.0) / cycles_;
    for (int warp = 0; warp < std::ssize(paths); ++warp) addMoments(detail, warp);
}

void BlockStory::addMoments(const Detail& detail, int warp) {
    auto& all = moments.emplace_back();
    for (int number = 0; const WarpStep& step : paths[warp]) {
        const std::size_t first = all.size();
        for (int at = step.firstEvent; at < step.endEvent; ++at) {
            const Event& event = block.warps[warp].events[at];
            const Site& site = detail.sites[event.site];
            if (!site.isAccess()) continue;
            const int wavefronts =
                areaOf(event.first) == SharedArea
                    ? banksOf(detail.placesOf(event), event.acting, site.bytes, site.kind == Site::Kind::Load)
                          .wavefronts
                    : 1;
            for (int wavefront = 0; wavefront < wavefronts; ++wavefront) all.push_back({0, number, at, wavefront});
        }
        if (all.size() == first) all.push_back({0, number});
        const StepTimes& times = timesOf(warp)[number++];
        for (std::size_t k = first; k < all.size(); ++k)
            all[k].timeNs = timeOf(times.issue + (times.stalled - times.issue) * static_cast<double>(k - first) /
                                                     static_cast<double>(all.size() - first));
    }
}

const Moment& BlockStory::momentAt(int warp, double timeNs) const {
    const auto& all = moments[warp];
    return *std::prev(std::ranges::upper_bound(all.begin() + 1, all.end(), timeNs, {}, &Moment::timeNs));
}

} // namespace gg
