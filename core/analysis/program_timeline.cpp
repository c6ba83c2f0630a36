#include "core/analysis/program_timeline.h"

#include "core/analysis/run_findings.h"
#include "core/base/i18n.h"
#include "core/base/text.h"

#include <algorithm>
#include <map>

namespace gg {

namespace {

/// Puts spans that overlap on different tiers, as far as there are enough.
void stackInTiers(ProgramTimeline::Row& row) {
    constexpr int mostTiers = 6;
    std::vector<std::int64_t> ends;
    for (auto& span : row.spans) {
        auto tier = std::ranges::find_if(ends, [&](std::int64_t end) { return end <= span.startNs; });
        if (tier == ends.end())
            tier = std::ssize(ends) < mostTiers ? ends.insert(tier, 0) : std::ranges::min_element(ends);
        *tier = std::max(span.endNs, span.startNs + 1);
        span.tier = static_cast<int>(tier - ends.begin());
    }
    row.tiers = std::max(1, static_cast<int>(ends.size()));
}

} // namespace

ProgramTimeline::ProgramTimeline(const Trace& recorded)
    : trace(recorded), findings(allFindingsOf(recorded)), gaps(recorded),
      links{{translated("PCIe in")}, {translated("PCIe out")}}, sms(recorded.device.smCount) {
    const ProgramRecord& program = trace.program.value();
    for (const HostCall& call : program.calls)
        host.spans.push_back({call.startNs, call.endNs, host.spans.size(), Of::Call});
    for (const NamedRange& range : program.ranges)
        ranges.spans.push_back({range.startNs, range.endNs, ranges.spans.size(), Of::Range});
    addOperations();
    descendants.resize(trace.operations.size());
    for (std::size_t k = descendants.size(); k-- > 0;)
        if (const auto& parent = trace.operations[k].parent) descendants[parent->operation] += 1 + descendants[k];
    addPages();
    const auto byStart = [](const Span& span) { return std::pair(span.startNs, -span.endNs); };
    for (const auto rows :
         {std::span(&ranges, 1), std::span(links), std::span(streams), std::span(generations), std::span(sms)})
        for (Row& row : rows) std::ranges::sort(row.spans, {}, byStart);
    stackInTiers(ranges);
    std::ranges::for_each(generations, stackInTiers);
    addUpBusyTimes();

    startNs = workStartNs, endNs = workEndNs;
    for (const Row* row : {&host, &ranges, links.data(), &links[1]})
        for (const Span& span : row->spans)
            startNs = std::min(startNs, span.startNs), endNs = std::max(endNs, span.endNs);
    if (!launches.empty()) leaveOutStragglers();
    if (trace.operations.empty())
        std::tie(workStartNs, workEndNs) = std::pair(startNs, endNs = std::max(endNs, startNs + 1));
}

void ProgramTimeline::addOperations() {
    for (const Operation& operation : trace.operations) rowOfStream[operation.stream];
    for (auto& [stream, row] : rowOfStream) {
        if (streams.size() == mostStreamRows)
            streams.back().name = translated("Other streams");
        else
            streams.push_back({stream == 0 ? translated("Default stream") : i18n("Stream {}", stream)});
        row = static_cast<int>(streams.size()) - 1;
    }

    std::map<std::pair<std::string, int>, int> kernels; // By name and depth
    for (std::size_t k = 0; k < trace.operations.size(); ++k) {
        const Operation& operation = trace.operations[k];
        Span span{operation.startNs, operation.endNs(), k};
        const int depth = depths.emplace_back(operation.parent ? depths[operation.parent->operation] + 1 : 0);
        if (operation.parent) children[operation.parent->operation].push_back(k);
        if (operation.node) addToGraph(*operation.node, k);
        colours.push_back(rowOfStream[operation.stream]);
        Row& row = depth == 0 ? streams[colours.back()] : rowOfGeneration(depth);
        row.spans.push_back(span);
        if (operation.node)
            row.tiers = std::max(row.tiers, 1 + (row.spans.back().tier = operation.node->branch % mostBranchTiers));
        workStartNs = k == 0 ? span.startNs : std::min(workStartNs, span.startNs);
        workEndNs = std::max({workEndNs, span.endNs, workStartNs + 1});
        if (const auto* copy = std::get_if<Copy>(&operation.work)) {
            if (copy->direction <= Direction::DeviceToHost)
                links[static_cast<std::size_t>(copy->direction)].spans.push_back(span);
            continue;
        }
        if (streams.size() == 1)
            colours.back() = kernels.try_emplace({labelOf(operation), depth}, kernels.size()).first->second;
        const auto* launch = std::get_if<Launch>(&operation.work);
        if (!launch) continue;
        launches.push_back(k);
        for (const BlockRecord& block : launch->blocks) {
            if (block.sm >= std::ssize(sms)) sms.resize(block.sm + 1);
            auto& spans = sms[block.sm].spans;
            if (spans.empty() || spans.back().item != k) spans.push_back({span.endNs, span.startNs, k});
            spans.back() = {std::min(spans.back().startNs, span.startNs + block.startNs),
                            std::max(spans.back().endNs, span.startNs + block.endNs), k};
        }
    }
}

ProgramTimeline::Row& ProgramTimeline::rowOfGeneration(int depth) {
    constexpr std::array names{forTranslation("Children"), forTranslation("Grandchildren"),
                               forTranslation("Their children"), forTranslation("Deeper")};
    const auto row = std::min<std::size_t>(depth, names.size()) - 1;
    if (row == generations.size()) generations.push_back({translated(names[row])});
    return generations[row];
}

void ProgramTimeline::addToGraph(const GraphPlace& place, std::size_t operation) {
    GraphUse& use = graphs[place.graph];
    use.launches = std::max(use.launches, place.replay + 1);
    use.operations[place.node].push_back(operation);
    const Operation& own = trace.operations[operation];
    Span& whole =
        graphLaunches.try_emplace({place.graph, place.replay}, Span{own.startNs, own.endNs(), operation}).first->second;
    whole = {std::min(whole.startNs, own.startNs), std::max(whole.endNs, own.endNs()), whole.item};
}

void ProgramTimeline::addPages() {
    constexpr std::size_t mostPageRows = 4;
    const ProgramRecord& program = trace.program.value();
    std::map<int, PageRow> byBuffer;
    for (std::size_t k = 0; k < program.pageMoves.size(); ++k) {
        const PageMove& move = program.pageMoves[k];
        PageRow& row = byBuffer.try_emplace(move.buffer, PageRow{&program.managed[move.buffer]}).first->second;
        row.moves.push_back(&move);
        if (move.reason == PageMove::Reason::FirstTouch) continue;
        row.crossedBytes += move.bytes;
        if (move.reason == PageMove::Reason::Prefetch) continue; // That is a copy too.
        const auto way = static_cast<std::size_t>(move.direction);
        links[way].spans.push_back({move.startNs, move.endNs(), k, Of::Pages});
        demandedBytes[way] += move.bytes;
    }
    for (auto& [buffer, row] : byBuffer) {
        std::ranges::stable_sort(row.moves, {}, &PageMove::startNs);
        if (row.crossedBytes > 0) pages.push_back(std::move(row));
    }
    std::ranges::stable_sort(pages, std::greater(), &PageRow::crossedBytes);
    pages.resize(std::min(pages.size(), mostPageRows));
}

void ProgramTimeline::addUpBusyTimes() {
    std::vector<std::tuple<std::int64_t, int, int>> changes; // A time, and how many copies and kernels start then
    for (const Row& link : links)
        for (const Span& span : link.spans) changes.insert(changes.end(), {{span.startNs, 1, 0}, {span.endNs, -1, 0}});
    for (const Operation& operation : trace.operations)
        if (!std::holds_alternative<Copy>(operation.work))
            changes.insert(changes.end(), {{operation.startNs, 0, 1}, {operation.endNs(), 0, -1}});
    std::ranges::sort(changes);
    // On a GPU copies and kernels are timed by two clocks, so one that follows the other can seem to overlap it.
    const std::int64_t leastOverlapNs = trace.origin == Origin::Simulated ? 0 : 1000;
    std::int64_t before = 0;
    int copies = 0;
    int running = 0;
    for (const auto& [time, moreCopies, moreKernels] : changes) {
        const std::int64_t passed = time - std::exchange(before, time);
        copyingNs += copies > 0 ? passed : 0;
        computingNs += running > 0 ? passed : 0;
        bothNs += copies > 0 && running > 0 && passed >= leastOverlapNs ? passed : 0;
        copies += moreCopies, running += moreKernels;
        mostAtOnce = std::max(mostAtOnce, running);
    }
}

/// A fill that comes long before the rest would squeeze that into a corner.
void ProgramTimeline::leaveOutStragglers() {
    workStartNs = INT64_MAX, workEndNs = INT64_MIN;
    const auto take = [&](const Span& span) {
        workStartNs = std::min(workStartNs, span.startNs);
        workEndNs = std::max({workEndNs, span.endNs, workStartNs + 1});
    };
    const auto takeIfNear = [&](const Span& span) {
        const std::int64_t gap = std::max(workStartNs - span.endNs, span.startNs - workEndNs);
        if (gap <= std::max<std::int64_t>(1'000'000, 2 * (workEndNs - workStartNs + span.endNs - span.startNs)))
            take(span);
    };
    std::vector<Span> others;
    for (const Operation& operation : trace.operations) {
        const Span span{operation.startNs, operation.endNs()};
        std::holds_alternative<Copy>(operation.work) ? others.push_back(span) : take(span);
    }
    for (const Row& link : links)
        std::ranges::copy_if(link.spans, std::back_inserter(others),
                             [](const Span& span) { return span.of == Of::Pages; });
    std::for_each(others.rbegin(), others.rend(), takeIfNear);
    std::ranges::for_each(others, takeIfNear);
}

std::optional<std::size_t> ProgramTimeline::launchAt(std::size_t operation) const {
    const auto found = std::ranges::lower_bound(launches, operation);
    return found != launches.end() && *found == operation ? std::optional<std::size_t>(found - launches.begin())
                                                          : std::nullopt;
}

} // namespace gg
