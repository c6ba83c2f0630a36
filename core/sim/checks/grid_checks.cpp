#include "core/sim/checks/grid_checks.h"

#include "core/sim/checks/memory_uses.h"

#include <algorithm>

namespace gg::sim {

GridChecks::GridChecks(const Program& program, const LaunchChecks* checks)
    : program_(program), checks_(checks), mostFollowed_(checks ? checks->mostFollowed : INT64_MAX),
      hazards_(program, mostFollowed_) {}

bool GridChecks::isAtEdge(std::int64_t cluster) const {
    const Dim3 grid = program_.shape.clusterGrid();
    const Dim3 index = grid.indexAt(cluster);
    return std::ranges::all_of(std::array{0, 1, 2},
                               [&](std::size_t axis) { return index[axis] <= 1 || index[axis] == grid[axis] - 1; });
}

void GridChecks::Share::addEnded(const BlockChecks& block) {
    if (block.speaksForOthers()) followedHabits.insert(block.habit());
    if (!block.isFollowed()) ++otherHabits[block.habit()];
}

void GridChecks::add(const Share& share, bool haveBlocksMet) {
    const std::scoped_lock lock(mutex_);
    all_.sightings.add(share.sightings);
    all_.followedHabits.insert(share.followedHabits.begin(), share.followedHabits.end());
    for (const auto& [habit, blocks] : share.otherHabits) all_.otherHabits[habit] += blocks;
    haveBlocksMet_ = haveBlocksMet_ || haveBlocksMet;
}

CheckReport GridChecks::report(const GlobalMemory& memory, std::optional<std::int64_t> faultedBlock) {
    CheckReport report{.followed = hazards_.followed()};
    for (const auto& [key, finding] : all_.sightings.findings)
        if (finding.block <= faultedBlock.value_or(finding.block)) report.hazards.push_back(finding);
    report.hazards = hazards_.findingsWith(std::move(report.hazards));
    std::ranges::stable_sort(report.hazards, {}, &Finding::line);
    for (const auto& [line, use] : all_.sightings.unsetUses) {
        // A read that only came too early is a race, and nothing more.
        const auto isItsRace = [own = line](const Finding& other) {
            return other.cause == Cause::AcrossBlocks &&
                   (other.race->earlier.line == own || other.race->later.line == own);
        };
        if (use.block <= faultedBlock.value_or(use.block) && std::ranges::none_of(report.hazards, isItsRace))
            report.unsetUses.push_back(use);
    }
    if (!checks_ || faultedBlock) return report;

    constexpr std::size_t mostHabits = 4096;
    std::set<Bits>& known = *checks_->knownHabits;
    if (known.size() < mostHabits) known.insert(all_.followedHabits.begin(), all_.followedHabits.end());
    for (const auto& [habit, blocks] : all_.otherHabits)
        if (haveBlocksMet_ || !known.contains(habit)) report.uncheckedBlocks += blocks;
    report.uses = usesOf(memory, *checks_);
    return report;
}

} // namespace gg::sim
