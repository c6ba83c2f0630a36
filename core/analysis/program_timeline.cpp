#include "core/analysis/program_timeline.h"

#include "core/analysis/run_findings.h"
#include "core/base/i18n.h"
#include "core/base/text.h"

#include <algorithm>
#include <cstring>
#include <map>

namespace gg {

const char* nameOf(Direction direction) {
    constexpr std::array names{forTranslation("copy in"), forTranslation("copy out"),
                               forTranslation("copy on the device to"), forTranslation("copy on the host"),
                               forTranslation("fill")};
    return translated(names.at(static_cast<std::size_t>(direction)));
}

namespace {

std::vector<std::string> scriptNotes(const Trace& trace) {
    constexpr std::size_t mostNamed = 12;
    const ProgramRecord& script = trace.program.value();
    if (!script.isScript) return {};
    std::vector notes = script.notes;
    if (trace.operations.empty())
        notes.emplace_back(translated("The script launched no kernel that Gridglass could record."));
    if (trace.operations.size() > 1)
        notes.emplace_back(translated("Only the script's launches are recorded, so they are drawn end to end, without "
                                      "its copies and its own time."));
    std::map<std::string, std::vector<std::string>> byCause;
    for (const auto& [name, why, count] : script.leftOut)
        byCause[why].push_back(count > 1 ? i18n("{} ({} times)", name, grouped(count)) : name);
    for (auto& [why, names] : byCause) {
        const std::string rest = names.size() > mostNamed ? i18n(" and {} more", names.size() - mostNamed) : "";
        names.resize(std::min(names.size(), mostNamed));
        notes.push_back(i18n("Left out, because {}: {}{}.", why, join(names), rest));
    }
    return notes;
}

} // namespace

std::vector<std::string> programNotes(const Trace& trace) {
    if (!trace.program) return {};
    constexpr std::size_t mostNamed = 8;
    std::vector<std::string> notes;
    for (const HostCall& call : trace.program->calls) {
        const std::string note = i18n("{} failed with {}.", call.name, call.error);
        if (!call.error.empty() && notes.size() < mostNamed && std::ranges::count(notes, note) == 0)
            notes.push_back(note);
    }
    if (std::ranges::count(trace.operations, false, &Operation::isTimed) > 0)
        notes.emplace_back(translated("Some operations have no times, because a fault or a crash came first."));
    std::ranges::copy(uncheckedNotes(trace), std::back_inserter(notes));
    std::ranges::copy(scriptNotes(trace), std::back_inserter(notes));
    const int code = trace.program->exitCode;
    if (code > 128 && code < 160)
        notes.push_back(i18n("The program was ended by signal {} ({}).", code - 128, ::strsignal(code - 128)));
    else if (code != 0)
        notes.push_back(i18n("The program ended with exit code {}.", code));
    return notes;
}

ProgramTimeline::ProgramTimeline(const Trace& recorded)
    : trace(recorded), findings(allFindingsOf(recorded)), links{{translated("PCIe in")}, {translated("PCIe out")}},
      sms(recorded.device.smCount) {
    for (const HostCall& call : trace.program.value().calls)
        host.spans.push_back({call.startNs, call.endNs, host.spans.size()});
    std::map<int, int> rowOfStream;
    for (const Operation& operation : trace.operations) rowOfStream[operation.stream];
    for (auto& [stream, row] : rowOfStream) {
        if (streams.size() == mostStreamRows)
            streams.back().name = translated("Other streams");
        else
            streams.push_back({stream == 0 ? translated("Default stream") : i18n("Stream {}", stream)});
        row = static_cast<int>(streams.size()) - 1;
    }

    std::map<std::string, int> kernels;
    std::vector<std::tuple<std::int64_t, int, int>> changes; // A time, and how many copies and kernels start then
    for (std::size_t k = 0; k < trace.operations.size(); ++k) {
        const Operation& operation = trace.operations[k];
        const Span span{operation.startNs, operation.endNs(), k};
        streams[colours.emplace_back(rowOfStream[operation.stream])].spans.push_back(span);
        workStartNs = k == 0 ? span.startNs : std::min(workStartNs, span.startNs);
        workEndNs = std::max({workEndNs, span.endNs, workStartNs + 1});
        if (const auto* copy = std::get_if<Copy>(&operation.work)) {
            if (copy->direction > Direction::DeviceToHost) continue;
            links[static_cast<std::size_t>(copy->direction)].spans.push_back(span);
            changes.insert(changes.end(), {{span.startNs, 1, 0}, {span.endNs, -1, 0}});
            continue;
        }
        const auto& launch = std::get<Launch>(operation.work);
        launches.push_back(k);
        changes.insert(changes.end(), {{span.startNs, 0, 1}, {span.endNs, 0, -1}});
        if (streams.size() == 1) colours.back() = kernels.try_emplace(launch.kernel, kernels.size()).first->second;
        for (const BlockRecord& block : launch.blocks) {
            if (block.sm >= std::ssize(sms)) sms.resize(block.sm + 1);
            auto& spans = sms[block.sm].spans;
            if (spans.empty() || spans.back().item != k) spans.push_back({span.endNs, span.startNs, k});
            spans.back() = {std::min(spans.back().startNs, span.startNs + block.startNs),
                            std::max(spans.back().endNs, span.startNs + block.endNs), k};
        }
    }
    for (auto* rows : {&links, &streams, &sms})
        for (Row& row : *rows) std::ranges::sort(row.spans, {}, &Span::startNs);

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
    }
    startNs = host.spans.empty() ? workStartNs : std::min(workStartNs, host.spans.front().startNs);
    endNs = host.spans.empty() ? workEndNs : std::max(workEndNs, host.spans.back().endNs);
    if (!launches.empty()) leaveOutStragglers();
    if (trace.operations.empty())
        std::tie(workStartNs, workEndNs) = std::pair(startNs, endNs = std::max(endNs, startNs + 1));
}

/// A fill that comes long before the rest would squeeze that into a corner.
void ProgramTimeline::leaveOutStragglers() {
    workStartNs = INT64_MAX, workEndNs = INT64_MIN;
    const auto take = [&](const Operation& operation) {
        workStartNs = std::min(workStartNs, operation.startNs);
        workEndNs = std::max({workEndNs, operation.endNs(), workStartNs + 1});
    };
    const auto takeIfNear = [&](const Operation& operation) {
        const std::int64_t gap = std::max(workStartNs - operation.endNs(), operation.startNs - workEndNs);
        if (gap <= std::max<std::int64_t>(1'000'000, 2 * (workEndNs - workStartNs + operation.durationNs())))
            take(operation);
    };
    for (const auto launch : launches) take(trace.operations[launch]);
    std::for_each(trace.operations.rbegin(), trace.operations.rend(), takeIfNear);
    std::ranges::for_each(trace.operations, takeIfNear);
}

std::optional<std::size_t> ProgramTimeline::launchAt(std::size_t operation) const {
    const auto found = std::ranges::lower_bound(launches, operation);
    return found != launches.end() && *found == operation ? std::optional<std::size_t>(found - launches.begin())
                                                          : std::nullopt;
}

} // namespace gg
