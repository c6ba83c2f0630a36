#include "core/detail/event_log.h"

#include <algorithm>

namespace gg {

EventLog::EventLog(const std::vector<std::int64_t>& blocks, std::int64_t warpsPerBlock) : patterns_(blocks.size()) {
    for (const auto block : blocks) blocks_.push_back({block, std::vector<WarpDetail>(warpsPerBlock)});
}

int EventLog::positionOf(std::int64_t block) const {
    const auto found = std::ranges::find(blocks_, block, &BlockDetail::block);
    return found == blocks_.end() ? -1 : static_cast<int>(found - blocks_.begin());
}

void EventLog::add(int position, int warp, Event event, const Lanes<Bits>* places) {
    auto& warps = blocks_[position].warps;
    if (std::ssize(warps[warp].events) == mostEventsPerWarp(std::ssize(warps))) return omit(position, warp, 1);
    Lanes<std::int64_t> pattern{};
    if (places) {
        event.first = (*places)[firstLane(event.acting)];
        forEachLane(event.acting,
                    [&](int lane) { pattern[lane] = static_cast<std::int64_t>((*places)[lane] - event.first); });
    }
    Patterns& known = patterns_[position];
    event.pattern = known.try_emplace(pattern, static_cast<int>(known.size())).first->second;
    warps[warp].events.push_back(event);
}

void EventLog::moveTo(Detail& detail) {
    for (std::size_t position = 0; position < blocks_.size(); ++position) {
        // Numbered in the patterns' own order, which does not depend on the order in which the warps ran.
        std::vector<int> numbers(patterns_[position].size());
        for (const auto& [pattern, number] : patterns_[position]) {
            numbers[number] = static_cast<int>(detail.patterns.size());
            detail.patterns.push_back(pattern);
        }
        for (auto& warp : blocks_[position].warps)
            for (auto& event : warp.events) event.pattern = numbers[event.pattern];
    }
    detail.blocks = std::move(blocks_);
}

} // namespace gg
