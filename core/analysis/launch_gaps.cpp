#include "core/analysis/launch_gaps.h"

#include "core/base/numbers.h"

#include <algorithm>

namespace gg {
namespace {

LaunchGaps::Summary summaryOf(const std::vector<std::int64_t>& times) {
    if (times.empty()) return {};
    return {std::ssize(times), median(times)};
}

} // namespace

LaunchGaps::LaunchGaps(const Trace& program) {
    if (program.program.value().isScript) return;
    std::map<int, const Operation*> latestOfStream;
    std::map<std::pair<int, int>, const Operation*> latestOfNode; // By graph and node
    std::map<Kind, std::vector<std::int64_t>> lengths;
    std::vector<std::int64_t> durations;
    const auto keepLater = [](const Operation*& kept, const Operation* other) {
        if (other && (!kept || other->endNs() >= kept->endNs())) kept = other;
    };
    for (std::size_t k = 0; k < program.operations.size(); ++k) {
        const Operation& operation = program.operations[k];
        if (!operation.isTimed) continue;
        const Operation* before = nullptr;
        Kind kind = Kind::OneByOne;
        if (const auto& place = operation.node) {
            const auto& after = program.program->graphs[place->graph].nodes[place->node].after;
            for (const int node : after)
                if (const Operation* ran = latestOfNode[{place->graph, node}];
                    ran && ran->node.value().replay == place->replay)
                    keepLater(before, ran);
            latestOfNode[{place->graph, place->node}] = &operation;
            kind = after.empty() ? Kind::BeforeGraph : Kind::InGraph;
        }
        if (kind != Kind::InGraph) before = latestOfStream[operation.stream];
        keepLater(latestOfStream[operation.stream], &operation);
        const auto isKernel = [](const Operation* it) { return it && std::holds_alternative<Launch>(it->work); };
        if (operation.parent || !isKernel(before) || !isKernel(&operation) || operation.startNs < before->endNs())
            continue;
        all.push_back({before->endNs(), operation.startNs, k, kind});
        lengths[kind].push_back(operation.startNs - before->endNs());
        durations.push_back(operation.durationNs());
    }
    oneByOne = summaryOf(lengths[Kind::OneByOne]);
    inGraphs = summaryOf(lengths[Kind::InGraph]);
    constexpr std::int64_t fewestGaps = 8, longestLaunchGapNs = 20'000;
    matter = inGraphs.count > 0 || (oneByOne.count >= fewestGaps && oneByOne.medianNs < longestLaunchGapNs &&
                                    4 * oneByOne.medianNs > summaryOf(durations).medianNs);
}

std::optional<std::int64_t> LaunchGaps::savedNs() const {
    if (oneByOne.count == 0 || inGraphs.count == 0) return std::nullopt;
    return inGraphs.count * (oneByOne.medianNs - inGraphs.medianNs);
}

} // namespace gg
