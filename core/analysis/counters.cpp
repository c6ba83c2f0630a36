#include "core/analysis/counters.h"

#include "core/analysis/machine_counts.h"
#include "core/analysis/widening.h"
#include "core/base/i18n.h"
#include "core/base/text.h"

namespace gg {
namespace {

void noteWidening(const Detail& detail, std::vector<std::string>& notes) {
    const auto isCured = sitesCuredByWidening(detail);
    std::set<int> widened;
    std::int64_t falseConflicts = 0;
    for (const Total& total : detail.totals) {
        if (!isCured[total.site]) continue;
        widened.insert(detail.sites[total.site].line);
        falseConflicts += total.cost - total.need;
    }
    if (widened.empty()) return;
    notes.push_back(i18n(
        "ptxas is likely to merge neighbouring shared accesses on {}, so the GPU makes fewer "
        "requests{}.",
        linesText(widened),
        falseConflicts > 0 ? i18n(", and never has the {} counted there", counted(falseConflicts, "conflict")) : ""));
}

std::vector<std::string> notesOnPtxAlone(const Launch& launch) {
    std::vector<std::string> notes{
        translated("Counts are of PTX instructions, which ptxas may still merge or remove.")};
    if (!launch.whyNoMachineCode.empty()) notes.push_back(launch.whyNoMachineCode);
    noteWidening(launch.detail.value(), notes);
    return notes;
}

std::string opcodeOf(const Detail& detail, const Site& site) {
    const std::string& text = detail.listing[site.instruction].text;
    const auto start = text.starts_with('@') ? text.find(' ') + 1 : 0;
    const std::string opcode = text.substr(start, text.find_first_of(". ", start) - start);
    if (opcode == "cp") return text.find(".bulk") == std::string::npos ? "cp.async" : "cp.async.bulk";
    return text.find(opcode + ".async") == std::string::npos ? opcode : opcode + ".async";
}

void noteAddresses(const Detail& detail, std::vector<std::string>& notes) {
    std::set<int> tracedFetches;
    for (const Total& total : detail.totals)
        if (detail.sites[total.site].via == Site::Via::Texture) tracedFetches.insert(total.site - 1);
    std::map<std::string, std::set<int>> untraced;
    std::set<int> ofWmma;
    std::set<std::string> arrays;
    for (const Total& total : detail.totals) {
        const Site& site = detail.sites[total.site];
        if (site.kind == Site::Kind::Untraced ||
            (site.kind == Site::Kind::Texture && !tracedFetches.contains(total.site)))
            untraced[opcodeOf(detail, site)].insert(site.line);
        if (site.via == Site::Via::Fragment && opcodeOf(detail, site) == "wmma") ofWmma.insert(site.line);
        if (!detail.hasAddresses(total.area)) arrays.insert(detail.nameOf(total.area));
    }
    for (const auto& [opcode, lines] : untraced)
        notes.push_back(i18n("The addresses of {} on {} cannot be traced, so no sectors or wavefronts count them.",
                             opcode, linesText(lines)));
    if (!ofWmma.empty())
        notes.push_back(i18n("The elements that wmma moves on {} are exact. Their lanes and requests follow Hopper's "
                             "layout, which NVIDIA does not promise.",
                             linesText(ofWmma)));
    for (const std::string& name : arrays)
        notes.push_back(
            i18n("{} is a CUDA array, whose texels lie in an order of the GPU's own, so no sectors count them.", name));
}

} // namespace

std::string linesText(const std::set<int>& lines) {
    return fmt::format("{} {}", translated("line", "lines", lines.size()), fmt::join(lines, ", "));
}

Counters& Counters::operator+=(const Counters& other) {
    std::apply([&](auto&... own) { std::apply([&](const auto&... added) { ((own += added), ...); }, other.fields()); },
               fields());
    return *this;
}

void Counters::add(const Detail& detail, const Total& total) {
    using enum Site::Kind;
    const Site& site = detail.sites[total.site];
    const auto addTo = [&](std::int64_t& requests, std::int64_t& cost) {
        requests += total.count;
        cost += total.cost;
    };
    if (site.kind == Step) {
        warpInstructions += total.count * site.instructions;
        threadInstructions += total.lanes * site.instructions;
        flops += total.lanes * site.flops;
        tensorFlops += total.lanes * site.tensorFlops;
    } else if (site.kind == Branch) {
        addTo(branches, divergentBranches);
    } else if (!site.isAccess()) {
        (site.kind == Barrier ? barriers : site.kind == Texture ? textureRequests : untracedRequests) += total.count;
    } else if (site.via == Site::Via::Texture) {
        texels += total.lanes;
        if (detail.hasAddresses(total.area)) textureSectors += total.cost;
    } else if (total.area == SharedArea) {
        if (site.kind == Load) addTo(sharedLoadRequests, sharedLoadWavefronts);
        if (site.kind == Store) addTo(sharedStoreRequests, sharedStoreWavefronts);
        if (site.kind == Atomic) addTo(sharedAtomicRequests, sharedAtomicWavefronts);
        if (site.kind != Atomic) sharedBankConflicts += total.cost - total.need;
    } else if (total.area == LocalArea) {
        addTo(localRequests, localSectors);
    } else if (total.area == ConstantArea) {
        constantRequests += total.count;
    } else {
        if (site.kind == Load) addTo(globalLoadRequests, globalLoadSectors);
        if (site.kind == Store) addTo(globalStoreRequests, globalStoreSectors);
        if (site.kind == Atomic) addTo(globalAtomicRequests, globalAtomicSectors);
        if (site.kind != Atomic) globalBytesUsed += total.need;
    }
}

CounterTables::CounterTables(const Detail& detail) {
    for (const Total& total : detail.totals) {
        const Site& site = detail.sites[total.site];
        for (Counters* counters : {&launch, &byLine[site.line], &byInstruction[site.instruction]})
            counters->add(detail, total);
        if (site.isAccess()) byArea[total.area].add(detail, total);
    }
}

std::vector<std::string> countingNotes(const Launch& launch, const std::optional<MachineCounts>& machine) {
    if (!launch.detail)
        return launch.whyNoDetail.empty() ? std::vector<std::string>() : std::vector{launch.whyNoDetail};
    auto notes = machine ? machine->notes : notesOnPtxAlone(launch);
    noteAddresses(*launch.detail, notes);
    if (const std::int64_t spilled = launch.resources.spillBytes; spilled > 0)
        notes.push_back(
            machine
                ? i18n("ptxas spills {} a thread to local memory, which the PTX does not show. That takes {}.",
                       bytesText(spilled), counted(machine->spills.localRequests, "request"))
                : i18n("ptxas spills {} a thread to local memory, which the PTX does not show and no count includes.",
                       bytesText(spilled)));
    for (const auto& buffer : launch.detail->buffers)
        if (!buffer.countsUses)
            notes.push_back(i18n("{} has over {} elements, so their uses are not counted one by one{}.", buffer.name,
                                 grouped(mostCountedElements),
                                 launch.hazardsChecked ? translated(", and races may be missed past that many") : ""));
    return notes;
}

} // namespace gg
