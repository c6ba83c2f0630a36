#include "core/sim/checks/grid_checks.h"

#include <algorithm>

namespace gg::sim {

GridChecks::GridChecks(const Program& program, const LaunchChecks& checks, Following following)
    : program_(program), checks_(checks), following_(following),
      all_{hazards_.emplace_back(program, checks.mostFollowed)} {}

bool GridChecks::isAtEdge(std::int64_t cluster) const {
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const auto [rest, index] = std::div(cluster, grid_[axis]);
        if (index > 1 && index < grid_[axis] - 1) return false;
        cluster = rest;
    }
    return true;
}

GridChecks::Share GridChecks::newShare() {
    const std::scoped_lock lock(mutex_);
    return {isThorough() ? hazards_.front() : hazards_.emplace_back(program_, 0)};
}

bool GridChecks::start(Share& share, std::int64_t cluster) const {
    constexpr std::int64_t firstClusters = 4, sharesOfEffort = 8;
    if (isThorough()) return followsAll() || (isAtEdge(cluster) && share.hazards.followed() < checks_.mostFollowed);
    if (following_ == Following::None || (cluster >= firstClusters && !isAtEdge(cluster))) return false;
    share.hazards.startAnew(checks_.mostFollowed / sharesOfEffort); // What its thread has run before must not matter.
    return true;
}

void GridChecks::Share::addEnded(const BlockChecks& block) {
    if (block.speaksForOthers()) followedHabits.insert(block.habit());
    if (!block.isFollowed()) ++otherHabits[block.habit()];
}

void GridChecks::add(const Share& share) {
    const std::scoped_lock lock(mutex_);
    all_.sightings.add(share.sightings);
    all_.followedHabits.insert(share.followedHabits.begin(), share.followedHabits.end());
    for (const auto& [habit, blocks] : share.otherHabits) all_.otherHabits[habit] += blocks;
}

/// Habits say nothing of races between blocks, nor of where atomics go.
std::int64_t GridChecks::uncheckedBlocks(const Ledger& ledger) const {
    const bool countsHabits = !all_.otherHabits.empty() && !ledger.haveBlocksMet() && !ledger.mixesAtomics();
    std::int64_t unchecked = 0;
    for (const auto& [habit, blocks] : all_.otherHabits)
        if (!countsHabits || !(all_.followedHabits.contains(habit) || checks_.history->habits.contains(habit)))
            unchecked += blocks;
    return unchecked;
}

bool GridChecks::isClear(const Ledger& ledger) const {
    return !ledger.haveBlocksMet() && !ledger.mixesAtomics() && uncheckedBlocks(ledger) == 0 &&
           std::ranges::all_of(hazards_, [](const Hazards& own) { return own.findingsWith({}).empty(); });
}

CheckReport GridChecks::report(const Ledger& ledger, std::optional<std::int64_t> faultedBlock) {
    CheckReport report;
    const Hazards* telling = &hazards_.front();
    for (const Hazards& own : hazards_) {
        report.followed += own.followed();
        if (!isThorough() && !own.findingsWith({}).empty()) telling = &own;
    }
    const bool hasRaces = !telling->findingsWith({}).empty();
    for (const auto& [key, finding] : all_.sightings.findings)
        if (finding.block <= faultedBlock.value_or(finding.block)) report.hazards.push_back(finding);
    report.hazards = telling->findingsWith(std::move(report.hazards));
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
    if (faultedBlock) return report;

    constexpr std::size_t mostHabits = 4096;
    report.uncheckedBlocks = uncheckedBlocks(ledger);
    auto& [habits, next] = *checks_.history;
    const bool hasNews = !std::ranges::includes(habits, all_.followedHabits);
    // A habit with a race must not let a later launch pass without a word.
    if (habits.size() < mostHabits && !hasRaces) habits.insert(all_.followedHabits.begin(), all_.followedHabits.end());
    next = !isClear(ledger) ? Following::Thorough : hasNews ? Following::Samples : Following::None;
    return report;
}

} // namespace gg::sim
