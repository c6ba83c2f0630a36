#include "core/sim/checks/race_evidence.h"

#include "core/base/i18n.h"

namespace gg::sim {
namespace {

struct Remedy {
    std::string why, fix;
    Cause cause = Cause::None;
};

bool isAtomic(const Stamp& stamp) { return stamp.sharing == Sharing::Sum || stamp.sharing == Sharing::Attempt; }

Remedy remedyAcrossBlocks(const RaceEvidence& evidence) {
    const auto& [earlier, later, earlierWrites, laterWrites, element, offset] = evidence.example;
    Remedy remedy{evidence.barrierLine > 0
                      ? translated("__syncthreads() holds only the threads of one block, so either may come first.")
                      : translated("Blocks do not wait for each other, so either may come first."),
                  {},
                  Cause::AcrossBlocks};
    const bool readsFirst =
        earlierWrites != laterWrites && (earlierWrites ? later.pc < earlier.pc : earlier.pc < later.pc);
    if (earlierWrites && laterWrites && isAtomic(earlier) != isAtomic(later))
        remedy.fix = translated("Set the first value before the launch, with cudaMemset or in a launch of its own.");
    else if (evidence.barrierLine > 0)
        remedy.fix = translated("End the launch at that barrier, and do what follows in another launch. A grid sync in "
                                "a cooperative launch also holds all blocks.");
    else if (readsFirst)
        remedy.fix = translated("Write the results into a second buffer, so that no block changes what others read.");
    else
        remedy.fix = translated("Use two launches: one that writes, and then one that goes on with the results.");
    return remedy;
}

Remedy remedyByBarrier(const RaceEvidence& evidence, const Program& program) {
    const bool isInWarp = evidence.reach == RaceEvidence::Reach::Warp;
    const char* barrier =
        std::array{"__syncwarp()", "__syncthreads()", "cluster.sync()"}.at(static_cast<std::size_t>(evidence.reach));
    const auto [first, second] = std::minmax(evidence.example.earlier.pc, evidence.example.later.pc);
    const std::string firstLine = lineText(program.lineBefore(first));
    const std::string secondLine = lineText(program.lineBefore(second));
    Remedy remedy{isInWarp ? translated("The lanes of a warp need not run in step, so either may come first.")
                           : translated("No __syncthreads() stands between them, so either may come first.")};
    auto parting = Effect::Kind::Barrier;
    if (evidence.reach == RaceEvidence::Reach::Cluster) {
        parting = Effect::Kind::ClusterBarrier;
        remedy.cause = Cause::AcrossBlocks;
        remedy.why = translated(
            "The two blocks are in one cluster, but no cluster.sync() stands between them, so either may come first.");
    }
    const auto between = std::span(program.effects).subspan(first, second - first);
    if (firstLine != secondLine && std::ranges::count(between, parting, &Effect::kind) > 0)
        remedy.fix = i18n("Put {} after {}, before the loop comes round to {} again.", barrier, secondLine, firstLine);
    else if (firstLine != secondLine)
        remedy.fix = i18n("Put {} between {} and {}, where all threads reach it.", barrier, firstLine, secondLine);
    else if (!evidence.hasSteps)
        remedy.fix = i18n("Read into a variable, call {} where all threads reach it, and only then write.", barrier);
    else if (evidence.isWithinStep)
        remedy.fix = i18n("In each step, read into a variable, call {0}, write, and call {0} again.", barrier);
    else
        remedy.fix = i18n("Put {} after each step, where all threads reach it.", barrier);
    if (isInWarp && program.shape.block.volume() <= laneCount)
        remedy.fix += translated(" A block of more than one warp may need __syncthreads() there.");
    return remedy;
}

Remedy remedyOf(const RaceEvidence& evidence, const Program& program) {
    const auto& example = evidence.example;
    if (evidence.losesUpdates)
        return {
            translated(
                "Each reads the old value and writes a new one, so updates can be lost; an atomic would keep them."),
            translated("Update it with an atomic, such as atomicAdd or atomicMax.")};
    if (example.earlierWrites && example.laterWrites &&
        program.lineBefore(example.earlier.pc) == program.lineBefore(example.later.pc))
        return {translated("Their values differ, and either may be the one that stays."),
                translated("Give each thread an element of its own, or let only one thread write it.")};
    return evidence.reach == RaceEvidence::Reach::Grid ? remedyAcrossBlocks(evidence)
                                                       : remedyByBarrier(evidence, program);
}

} // namespace

void foldRacesOfWarps(std::map<RaceKey, RaceEvidence>& races) {
    using enum RaceEvidence::Reach;
    std::set<int> linesOfBlocks;
    for (const auto& [key, evidence] : races)
        if (evidence.reach == Block) linesOfBlocks.insert(std::get<1>(key));
    std::erase_if(races, [&](const auto& race) {
        return race.second.reach == Warp && linesOfBlocks.contains(std::get<1>(race.first));
    });

    std::vector<RaceKey> steps;
    for (const auto& [key, evidence] : races)
        if (evidence.reach == Warp && evidence.isWithinStep && std::get<0>(key) == std::get<1>(key))
            steps.push_back(key);
    if (steps.size() < 2) return;
    RaceEvidence first = races[steps[0]];
    first.hasSteps = true;
    for (const RaceKey& step : std::span(steps).subspan(1)) first.otherSteps.insert(std::get<0>(step));
    std::erase_if(races, [&](const auto& race) {
        return race.second.reach == Warp && first.otherSteps.contains(std::get<1>(race.first));
    });
    races[steps[0]] = std::move(first);
}

Finding findingOf(const RaceEvidence& evidence, const Program& program) {
    const auto& [earlier, later, earlierWrites, laterWrites, element, offset] = evidence.example;
    const auto who = [&](const Stamp& stamp) {
        return evidence.isShared && evidence.reach < RaceEvidence::Reach::Cluster
                   ? threadText(program.shape, stamp.thread)
                   : threadText(program.shape, stamp.thread, stamp.block);
    };
    const auto deed = [](bool writes) { return writes ? translated("writes") : translated("reads"); };
    const int line = program.lineBefore(later.pc);
    const int otherLine = program.lineBefore(earlier.pc);
    const Remedy remedy = remedyOf(evidence, program);
    Finding finding{.kind = evidence.isShared ? FindingKind::SharedRace : FindingKind::GlobalRace,
                    .line = std::max(line, otherLine),
                    .message = i18n("{}, {} {} {}, which {} {} on {}. {}", onLine(line), who(later), deed(laterWrites),
                                    element, who(earlier), deed(earlierWrites), lineText(otherLine), remedy.why),
                    .fix = remedy.fix,
                    .marks = {{{.line = line}, who(later) + ' ' + deed(laterWrites)},
                              {{.line = otherLine}, who(earlier) + ' ' + deed(earlierWrites)}},
                    .cause = remedy.cause,
                    .block = later.block,
                    .thread = line >= otherLine || earlier.block != later.block ? later.thread : earlier.thread,
                    .race =
                        Race{{earlier.block, earlier.thread, otherLine}, {later.block, later.thread, line}, offset}};
    if (remedy.cause == Cause::AcrossBlocks && evidence.barrierLine > 0)
        finding.marks.push_back({{.line = evidence.barrierLine}, translated("this holds only one block")});
    for (const int step : evidence.otherSteps)
        finding.marks.push_back({{.line = step}, translated("so does this step")});
    return finding;
}

} // namespace gg::sim
