#include "core/trace/checks.h"

#include "core/base/error.h"
#include "core/base/i18n.h"
#include "core/device/limits.h"

#include <algorithm>

namespace gg {
namespace {

constexpr std::int64_t aYearNs = 32'000'000'000'000'000;

[[noreturn]] void refuseValue(std::int64_t value, const char* what) {
    throw Refusal("it is damaged: {} is {}", translated(what), value);
}

void inRange(std::int64_t value, std::int64_t least, std::int64_t most, const char* what) {
    if (value < least || value > most) refuseValue(value, what);
}

void checkDevice(const DeviceInfo& device) {
    inRange(device.smCount, 1, 4096, forTranslation("the number of SMs"));
    inRange(device.gpcCount, 0, device.smCount, forTranslation("the number of GPCs"));
    inRange(device.blocksPerSm, 1, 256, forTranslation("the number of blocks per SM"));
    inRange(device.threadsPerSm, 32, 1 << 16, forTranslation("the number of threads per SM"));
    inRange(device.registersPerSm, 1024, 1 << 24, forTranslation("the number of registers per SM"));
    for (const auto bytes : {device.sharedPerSm, device.sharedPerBlock, device.sharedReservedPerBlock + 1})
        inRange(bytes, 1, 1 << 30, forTranslation("a size of shared memory"));
}

void checkFindings(const std::vector<Finding>& findings, const Trace& trace) {
    for (const Finding& finding : findings) {
        inRange(finding.count, 1, std::int64_t{1} << 40, forTranslation("a finding's count"));
        inRange(finding.hostNs.value_or(0), -aYearNs, aYearNs, forTranslation("a finding's time"));
        // A launch that is saved apart from its program keeps its findings as they are.
        for (const std::int64_t operation :
             trace.program ? std::span(finding.operations) : std::span<const std::int64_t>())
            inRange(operation, 0, std::ssize(trace.operations) - 1, forTranslation("a finding's operation"));
    }
}

void checkLaunch(const Launch& launch, const Trace& trace) {
    inRange(launch.resources.registers, 0, maxRegistersPerThread, forTranslation("the number of registers"));
    inRange(launch.resources.barriers, 0, 16, forTranslation("the number of barriers"));
    inRange(launch.resources.sharedBytes, 0, trace.device.sharedPerBlock, forTranslation("the kernel's shared memory"));
    inRange(launch.probes.clustersPerGpu, 0, 1 << 20, forTranslation("the number of clusters that fit"));
    checkShape(launch.shape);
    checkFindings(launch.findings, trace);
    checkFit(trace.device, launch.resources, launch.shape);
    if (trace.program)
        inRange(launch.source, 0, std::ssize(trace.program->sources) - 1, forTranslation("a launch's source"));
}

void require(bool holds, std::string_view part) {
    if (!holds) throw Refusal("it is damaged: its {} do not fit its launch", part);
}

bool isBelow(std::int64_t index, std::int64_t count) { return index >= 0 && index < count; }

void checkSpan(std::int64_t startNs, std::int64_t durationNs) {
    inRange(startNs, -aYearNs, aYearNs, forTranslation("an operation's start"));
    inRange(durationNs, 0, aYearNs, forTranslation("an operation's length"));
}

void checkProgram(const ProgramRecord& program) {
    for (const NamedRange& range : program.ranges) {
        checkSpan(range.endNs, 0);
        inRange(range.startNs, -aYearNs, range.endNs, forTranslation("a range's start"));
    }
    for (const GraphRecord& graph : program.graphs)
        for (std::int64_t node = 0; node < std::ssize(graph.nodes); ++node)
            for (const int earlier : graph.nodes[node].after)
                inRange(earlier, 0, node - 1, forTranslation("a node's dependency"));
    for (const ManagedBuffer& buffer : program.managed) {
        inRange(buffer.bytes, 1, std::int64_t{1} << 44, forTranslation("a size of managed memory"));
        checkSpan(buffer.allocatedNs, 0);
    }
    for (const PageMove& move : program.pageMoves) {
        checkSpan(move.startNs, move.durationNs);
        inRange(move.buffer, 0, std::ssize(program.managed) - 1, forTranslation("the buffer of some pages"));
        const std::int64_t bytes = program.managed[move.buffer].bytes;
        inRange(move.offset, 0, bytes - 1, forTranslation("the place of some pages"));
        inRange(move.bytes, 1, bytes - move.offset, forTranslation("the size of some pages"));
        require(move.direction <= Direction::DeviceToHost, "pages");
    }
}

/// The operations before this one have been checked.
void checkOrigin(const Operation& operation, const Trace& trace) {
    if (const auto& parent = operation.parent) {
        inRange(parent->operation, 0, &operation - trace.operations.data() - 1, forTranslation("a launch's parent"));
        const auto* launch = std::get_if<Launch>(&trace.operations[parent->operation].work);
        require(launch && std::holds_alternative<Launch>(operation.work) &&
                    isBelow(parent->block, launch->shape.grid.volume()) &&
                    isBelow(parent->thread, launch->shape.block.volume()),
                "children");
    }
    if (const auto& place = operation.node)
        require(trace.program && isBelow(place->graph, std::ssize(trace.program->graphs)) &&
                    isBelow(place->node, std::ssize(trace.program->graphs[place->graph].nodes)) &&
                    isBelow(place->branch, mostGraphBranches) && isBelow(place->replay, INT32_MAX),
                "graphs");
}

void checkSites(const Detail& detail) {
    for (const Site& site : detail.sites)
        require(isBelow(site.instruction, std::ssize(detail.listing)) && site.line >= 0 &&
                    site.kind <= Site::Kind::Atomic &&
                    (!site.isAccess() || (std::has_single_bit<unsigned>(site.bytes) && site.bytes <= 32)) &&
                    isBelow(site.wideBytes, 17) && isBelow(site.instructions, 1 << 24),
                "sites");
    for (const Total& total : detail.totals)
        require(isBelow(total.site, std::ssize(detail.sites)) &&
                    isBelow(total.area, FirstBufferArea + std::ssize(detail.buffers)),
                "totals");
}

void checkBlocks(const Detail& detail, const Shape& shape) {
    require(detail.busyLanes.empty() ||
                std::ssize(detail.busyLanes) == maskedWarps(shape.grid.volume(), shape.warpsPerBlock()),
            "busy lanes");
    for (const auto& [block, warps] : detail.blocks) {
        require(isBelow(block, shape.grid.volume()) && std::ssize(warps) == shape.warpsPerBlock(), "detailed blocks");
        for (const auto& warp : warps)
            for (const Event& event : warp.events)
                require(isBelow(event.site, std::ssize(detail.sites)) &&
                            isBelow(event.pattern, std::ssize(detail.patterns)) &&
                            areaOf(event.first) < FirstBufferArea + std::ssize(detail.buffers) &&
                            (event.acting != 0 || !detail.sites[event.site].isAccess()),
                        "events");
    }
    for (const Touch& touch : detail.touches)
        require(isBelow(touch.block, shape.grid.volume()) && isBelow(touch.thread, shape.block.volume()) &&
                    isBelow(touch.site, std::ssize(detail.sites)),
                "touches");
}

void checkBuffers(const Detail& detail) {
    constexpr std::int64_t most = std::int64_t{1} << offsetBits;
    for (const BufferMap& map : detail.buffers)
        require(map.element <= Element::F64 && isBelow(map.count, most) && isBelow(map.width - 1, most) &&
                    isBelow(map.pitch - 1, most) && map.width / map.pitch < 1 << 16 &&
                    map.height() / map.pitch < 1 << 16 && map.count / map.pitch / map.pitch < 1 << 20 &&
                    std::ranges::is_sorted(map.cells, {}, &Cell::index) &&
                    (map.cells.empty() || (map.cells.front().index >= 0 && map.cells.back().index < map.count)),
                "buffers");
}

} // namespace

void checkOutline(const Trace& trace) {
    checkDevice(trace.device);
    if (trace.program) checkFindings(trace.program->findings, trace);
    if (trace.program) checkProgram(*trace.program);
    for (const Operation& operation : trace.operations) {
        checkSpan(operation.startNs, operation.durationNs());
        checkOrigin(operation, trace);
        const auto* copy = std::get_if<Copy>(&operation.work);
        if (const auto* launch = std::get_if<Launch>(&operation.work))
            checkLaunch(*launch, trace);
        else if (!trace.program)
            require(copy && copy->direction <= Direction::DeviceToHost, "copies");
    }
}

void checkRecords(const std::vector<BlockRecord>& blocks, const Shape& shape) {
    constexpr std::int64_t mostNs = (std::int64_t{1} << 40) - 1;
    require(std::ssize(blocks) == shape.grid.volume(), "block records");
    for (const BlockRecord& block : blocks) {
        inRange(block.startNs, 0, mostNs, forTranslation("a block's start"));
        inRange(block.endNs, block.startNs, mostNs, forTranslation("a block's end"));
        for (const int sm : {block.sm, block.exitSm}) inRange(sm, 0, 4095, forTranslation("a block's SM"));
    }
}

void checkDetail(const Detail& detail, const Shape& shape) {
    checkSites(detail);
    checkBlocks(detail, shape);
    checkBuffers(detail);
}

void checkMachineCode(const MachineCode& code, const Detail& detail) {
    const std::int64_t listed = std::ssize(detail.listing);
    const auto isInstruction = [&](int target) { return isBelow(target, std::ssize(code.instructions)); };
    const auto isSound = [&](const MachineInstruction& it) {
        return it.instruction >= -1 && it.instruction < listed && std::ranges::all_of(it.targets, isInstruction);
    };
    require(!code.instructions.empty() && std::ranges::all_of(code.instructions, isSound), "machine instructions");
    int end = 0;
    for (const auto& [first, last] : code.loops) {
        require(first >= end && first <= last && last < listed, "loops");
        end = last + 1;
    }
}

} // namespace gg
