#include "core/report/report.h"

#include "core/analysis/advice.h"
#include "core/analysis/counters.h"
#include "core/analysis/machine_counts.h"
#include "core/analysis/memory_traffic.h"
#include "core/analysis/narration.h"
#include "core/analysis/program_timeline.h"
#include "core/analysis/run_findings.h"
#include "core/analysis/widening.h"
#include "core/base/i18n.h"
#include "core/base/numbers.h"
#include "core/report/findings_report.h"
#include "core/source/guess.h"
#include "core/trace/trace_json.h"

#include <fmt/core.h>

namespace gg::report {
namespace {

Json axesJson(const Dim3& size) { return {size.x, size.y, size.z}; }

Json deviceJson(const DeviceInfo& device) {
    Json json = device;
    json["computeCapability"] = device.computeCapability();
    return json;
}

Json occupancyJson(const Occupancy& occupancy) {
    Json json{
        {"blocksPerSm", occupancy.blocksPerSm}, {"warpsPerSm", occupancy.warpsPerSm}, {"limiters", Json::array()}};
    for (const auto& limit : occupancy.limiters()) json["limiters"].push_back(limit.id);
    for (const auto& limit : occupancy.limits) json["limits"][std::string(limit.id)] = limit.blocks;
    return json;
}

/// A row of a table leaves out the counters that are 0.
Json rowJson(Json row, const Counters& counters) {
    for (const Json all = counters; const auto& [name, value] : all.items())
        if (value != 0) row[name] = value;
    return row;
}

void addDetail(Json& json, const Launch& launch, const Assessment& assessment) {
    const Detail& detail = launch.detail.value();
    const CounterTables tables(detail);
    json["counters"] = tables.launch;
    if (const auto& machine = assessment.machine) {
        json["machineCounters"] = machine->all;
        json["estimatedMachineCounters"] = Json::array();
        for (const Json estimated = machine->estimated; const auto& [name, value] : estimated.items())
            if (value != 0) json["estimatedMachineCounters"].push_back(name);
    } else if (launch.whyNoMachineCode.empty()) {
        json["notes"].push_back(translated("The machine code was not recorded, so it is not counted."));
    }
    json["bound"] = assessment.bound;
    json["lines"] = json["buffers"] = Json::array();
    for (const auto& [line, counters] : tables.byLine) json["lines"].push_back(rowJson({{"line", line}}, counters));
    for (const auto& [area, counters] : tables.byArea)
        if (area >= FirstBufferArea) json["buffers"].push_back(rowJson({{"name", detail.nameOf(area)}}, counters));
    const MemoryTraffic& traffic = assessment.traffic.value();
    json["modelledCaches"] = {{"l1HitRate", traffic.l1HitRate},
                              {"l2HitRate", traffic.l2HitRate},
                              {"l2Bytes", traffic.l2},
                              {"dramBytes", traffic.dram}};
}

Json launchJson(const Launch& launch, const Trace& trace) {
    const DeviceInfo& device = trace.device;
    Json json{{"kernel", launch.kernel},
              {"grid", axesJson(launch.shape.grid)},
              {"block", axesJson(launch.shape.block)},
              {"cluster", axesJson(launch.shape.cluster)},
              {"registersPerThread", launch.resources.registers},
              {"staticSharedBytes", launch.resources.sharedBytes},
              {"dynamicSharedBytes", launch.shape.sharedBytes},
              {"occupancy", occupancyJson(occupancyOf(device, launch.resources, launch.shape))},
              {"durationNs", launch.durationNs()},
              {"findings", launchFindingsJson(launch.findings)},
              {"results", launch.verdicts}};
    json["hazardsChecked"] = launch.hazardsChecked;
    if (trace.program) json["uncheckedBlocks"] = launch.uncheckedBlocks;
    const auto addNotes = [&](const std::optional<MachineCounts>& machine) {
        json["notes"] = countingNotes(launch, machine);
        for (const auto& note : launch.inputNotes()) json["notes"].push_back(note);
        if (const std::string guesses = guessText(trace.spec); !guesses.empty()) json["notes"].push_back(guesses);
    };
    if (launch.blocks.empty()) {
        addNotes(machineCountsOf(launch));
        return json;
    }
    const Schedule schedule(launch, device);
    const Assessment assessment = assess(launch, device, schedule);
    addNotes(assessment.machine);
    json["findings"] = launchFindingsJson(assessment.findings);
    if (launch.detail) addDetail(json, launch, assessment);
    json["schedule"] = {{"waves", schedule.waveCount()},
                        {"smsUsed", schedule.smsUsed()},
                        {"peakResidentBlocks", schedule.peakResident()}};
    if (launch.shape.hasClusters())
        json["schedule"]["clustersThatFit"] = schedule.capacity() / launch.shape.cluster.volume();
    if (trace.origin == Origin::Measured)
        json["probes"] = launch.probes;
    else
        json["simulation"] = {{"warpInstructions", launch.simulatedInstructions},
                              {"sampledBlocks", launch.sampledBlocks},
                              {"registersAreEstimated", device.compiledArchitecture() != device.architecture()}};
    return json;
}

const char* listNameOf(const Operation& operation) {
    const auto* copy = std::get_if<Copy>(&operation.work);
    if (!copy) return std::holds_alternative<Launch>(operation.work) ? "launches" : "libraryCalls";
    return copy->direction == Direction::Fill ? "fills" : "copies";
}

/// `launchNumbers` has those of the launches before it, by their operations.
Json operationJson(const Operation& operation, const Trace& trace,
                   const std::map<std::int64_t, std::size_t>& launchNumbers) {
    Json json;
    if (const auto* copy = std::get_if<Copy>(&operation.work)) json = *copy;
    if (const auto* launch = std::get_if<Launch>(&operation.work)) json = launchJson(*launch, trace);
    if (const auto* call = std::get_if<LibraryCall>(&operation.work)) {
        json = *call;
        if (trace.origin == Origin::Simulated) json["durationNs"] = nullptr;
    }
    if (trace.program)
        json.update({{"stream", operation.stream}, {"startNs", operation.isTimed ? Json(operation.startNs) : Json()}});
    if (const auto& parent = operation.parent)
        json["parent"] = {{"launch", launchNumbers.at(parent->operation)},
                          {"block", parent->block},
                          {"thread", parent->thread},
                          {"stream", parent->stream}};
    if (operation.node) json["node"] = *operation.node;
    return json;
}

Json programJson(const Trace& trace) {
    const ProgramRecord& program = trace.program.value();
    Json json{{"exitCode", program.exitCode}, {"arguments", program.arguments}, {"notes", programNotes(trace)}};
    if (program.isScript) json["leftOut"] = program.leftOut;
    if (!program.ranges.empty()) json["ranges"] = program.ranges;
    if (!program.graphs.empty()) json["graphs"] = program.graphs;
    if (!program.managed.empty()) json.update({{"managed", program.managed}, {"pageMoves", program.pageMoves}});
    return json;
}

/// What only the whole program shows: its graphs and its managed memory.
std::string programText(const Trace& trace) {
    const ProgramTimeline timeline(trace);
    std::string text;
    for (const auto& [number, use] : timeline.graphs) {
        const GraphRecord& graph = trace.program.value().graphs[number];
        text += i18n("The graph '{}' has {}, and was launched {}.\n", graph.name,
                     counted(std::ssize(graph.nodes), "node"), counted(use.launches, "time"));
    }
    if (const auto& gaps = timeline.gaps; gaps.matter && gaps.oneByOne.count > 0)
        text += i18n("Between kernels that are launched one by one, the usual gap is {}.\n",
                     timeText(gaps.oneByOne.medianNs));
    if (const auto& gaps = timeline.gaps.inGraphs; gaps.count > 0)
        text += i18n("Between the kernels of a graph, the usual gap is {}.\n", timeText(gaps.medianNs));
    if (const auto [in, out] = timeline.demandedBytes; in + out > 0)
        text += i18n("Managed memory has moved on demand: {} to the GPU, and {} to the host.\n", bytesText(in),
                     bytesText(out));
    return text;
}

std::string occupancyLine(const Occupancy& occupancy, const DeviceInfo& device) {
    return i18n("{} and {} of {} warps per SM, limited by {}", counted(occupancy.blocksPerSm, "block"),
                occupancy.warpsPerSm, device.warpsPerSm(), limiterText(occupancy));
}

/// The counts of the PTX, each followed by that of the machine code if it differs.
std::vector<std::string> counterLines(const Launch& launch, const std::optional<MachineCounts>& machine) {
    const Counters ptx = CounterTables(launch.detail.value()).launch;
    const Counters& sass = machine ? machine->all : ptx;
    std::vector<std::string> lines;
    using Member = std::int64_t Counters::*;
    const auto add = [&](const char* what, Member requests, Member cost, const char* unit) {
        const auto textOf = [&](const Counters& it) {
            return it.*requests == 0 ? translated("none")
                                     : i18n("{}, {} ({:.3g} each)", counted(it.*requests, "request"),
                                            counted(it.*cost, unit), ratioOf(it.*cost, it.*requests));
        };
        if (textOf(ptx) != textOf(sass))
            lines.push_back(i18n("{}: {} in the PTX; {} in the machine code.", what, textOf(ptx), textOf(sass)));
        else if (ptx.*requests > 0)
            lines.push_back(fmt::format("{}: {}.", what, textOf(ptx)));
    };
    using C = Counters;
    add(translated("Global loads"), &C::globalLoadRequests, &C::globalLoadSectors, "sector");
    add(translated("Global stores"), &C::globalStoreRequests, &C::globalStoreSectors, "sector");
    add(translated("Global atomics"), &C::globalAtomicRequests, &C::globalAtomicSectors, "sector");
    add(translated("Shared loads"), &C::sharedLoadRequests, &C::sharedLoadWavefronts, "wavefront");
    add(translated("Shared stores"), &C::sharedStoreRequests, &C::sharedStoreWavefronts, "wavefront");
    add(translated("Shared atomics"), &C::sharedAtomicRequests, &C::sharedAtomicWavefronts, "wavefront");
    add(translated("Local memory"), &C::localRequests, &C::localSectors, "sector");
    if (machine && std::ranges::any_of(wideningsOf(launch), [](const Widening& site) { return site.into >= 0; }))
        lines.emplace_back(
            translated("ptxas has merged accesses to neighbouring addresses into fewer, wider ones, and those are what "
                       "Nsight Compute counts. To see which, save a trace with -o and export it with --view machine."));
    const auto wasteIn = [](const Counters& it) {
        return i18n("{}; {} of {} branches diverged.", counted(it.sharedBankConflicts, "bank conflict"),
                    grouped(it.divergentBranches), grouped(it.branches));
    };
    lines.push_back(wasteIn(ptx));
    if (sass.sharedBankConflicts != ptx.sharedBankConflicts || sass.divergentBranches != ptx.divergentBranches)
        lines.push_back(i18n("In the machine code: {}", wasteIn(sass)));
    return lines;
}

std::string measurementsText(const Measurements& found) {
    std::string text;
    for (const auto& [name, level] : {std::pair{translated("shared memory"), found.shared},
                                      {"L1", found.l1},
                                      {"L2", found.l2},
                                      {translated("global memory"), found.global},
                                      {"PCIe", found.pcie}})
        text += fmt::format("{:<14} {}\n", name, levelText(level));
    return text +
           fmt::format("{:<14} {} GFLOP/s\n", translated("f32 arithmetic"), grouped(std::llround(found.gigaflops)));
}

std::string launchText(const Launch& launch, const Trace& trace) {
    const DeviceInfo& device = trace.device;
    std::vector lines{launch.kernel + chevronText(launch.shape),
                      i18n("{} a thread; {}.", counted(launch.resources.registers, "register"),
                           occupancyLine(occupancyOf(device, launch.resources, launch.shape), device))};
    lines.push_back(guessText(trace.spec));
    for (const auto& note : launch.inputNotes()) lines.push_back(i18n("Note: {}", note));
    if (!launch.blocks.empty()) {
        const Schedule schedule(launch, device);
        lines.push_back(
            i18n("{} from the first block's start to the last block's end.", timeText(launch.durationNs())));
        std::ranges::copy(narrate(launch, schedule), std::back_inserter(lines));
        lines.insert(lines.end(), {methodText(trace, launch), caveatText(launch)});
        const Assessment assessment = assess(launch, device, schedule);
        if (launch.detail) std::ranges::copy(counterLines(launch, assessment.machine), std::back_inserter(lines));
        std::ranges::copy(countingNotes(launch, assessment.machine), std::back_inserter(lines));
        if (assessment.findings.empty()) lines.push_back(assessment.bound);
    }
    for (const auto& verdict : launch.verdicts) lines.push_back(verdictText(verdict));
    std::erase(lines, "");
    return join(lines, "\n  ") + "\n";
}

} // namespace

std::string of(const Trace& trace, Format format) {
    if (format == Format::Json) {
        Json json{{"device", deviceJson(trace.device)},
                  {"origin", trace.origin},
                  {"output", trace.output},
                  {"copies", Json::array()},
                  {"launches", Json::array()},
                  {"findings", findingsJson(allFindingsOf(trace))}};
        std::map<std::int64_t, std::size_t> launchNumbers;
        for (std::int64_t number = 0; const auto& operation : trace.operations) {
            launchNumbers[number++] = json["launches"].size();
            json[listNameOf(operation)].push_back(operationJson(operation, trace, launchNumbers));
        }
        if (trace.program) json["program"] = programJson(trace);
        if (trace.measurements) json["measurements"] = *trace.measurements;
        return printed(json);
    }
    std::string text = trace.output;
    if (!text.empty() && !text.ends_with('\n')) text += '\n';
    text += i18n("{} (compute capability {}, {} SMs)\n", provenanceText(trace), trace.device.computeCapability(),
                 trace.device.smCount);
    if (trace.measurements) text += measurementsText(*trace.measurements);
    // A program's repeats of one kernel and shape, or of one copy, are only counted.
    std::map<std::pair<std::string, int>, std::pair<std::int64_t, std::int64_t>> repeats; // By name and source
    for (const auto& operation : trace.operations) {
        const auto* copy = std::get_if<Copy>(&operation.work);
        const auto* launch = std::get_if<Launch>(&operation.work);
        std::string name = labelOf(operation);
        if (copy) name = fmt::format("{} {}: {}", nameOf(*copy), copy->buffer, bytesText(copy->bytes));
        if (launch) name += operation.parent ? translated(", launched by kernels") : chevronText(launch->shape);
        const auto [seen, isNew] = repeats.try_emplace({name, launch ? launch->source : 0});
        const bool hasTime = copy || launch || trace.origin == Origin::Measured;
        if (!isNew && !(launch && launch->fault()))
            seen->second = {seen->second.first + 1, seen->second.second + operation.durationNs()};
        else if (launch)
            text += launchText(*launch, trace) +
                    (operation.parent ? i18n("  It was launched by {}, in {}.\n", launcherText(operation, trace),
                                             labelOf(trace.operations[operation.parent->operation]))
                                      : "");
        else
            text += hasTime ? i18n("{} in {}\n", name, timeText(operation.durationNs()))
                            : i18n("{}, not simulated\n", name);
    }
    for (const auto& [key, more] : repeats)
        if (more.first > 0)
            text += more.second > 0
                        ? i18n("{}: {} more, in {}\n", key.first, grouped(more.first), timeText(more.second))
                        : i18n("{}: {} more\n", key.first, grouped(more.first));
    if (trace.program) text += programText(trace);
    for (const auto& note : programNotes(trace)) text += note + "\n";
    return text + findingsText(allFindingsOf(trace), trace);
}

std::string of(const Occupancy& occupancy, const DeviceInfo& device, Format format) {
    if (format == Format::Json) return printed(occupancyJson(occupancy));
    std::string text = fmt::format("{}: {}\n", device.name, occupancyLine(occupancy, device));
    for (const auto& limit : occupancy.limits)
        if (limit.blocks) text += i18n("  {:<14} room for {}\n", limit.label, counted(*limit.blocks, "block"));
    return text;
}

std::string of(const std::vector<DeviceInfo>& devices, Format format) {
    Json json = Json::array();
    std::string text;
    for (const auto& device : devices) {
        json.push_back(deviceJson(device));
        text += i18n("{:<12} {:<24} compute capability {:>4}, {:>3} SMs, {} of L2\n", device.id, device.name,
                     device.computeCapability(), device.smCount, bytesText(device.l2Bytes));
    }
    return format == Format::Json ? printed(json) : text;
}

} // namespace gg::report
