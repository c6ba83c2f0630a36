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
    for (const Operation& operation : trace.operations) {
        inRange(operation.startNs, -aYearNs, aYearNs, forTranslation("an operation's start"));
        inRange(operation.durationNs(), 0, aYearNs, forTranslation("an operation's length"));
        if (const auto* launch = std::get_if<Launch>(&operation.work))
            checkLaunch(*launch, trace);
        else if (!trace.program)
            require(std::get<Copy>(operation.work).direction <= Direction::DeviceToHost, "copies");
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

} // namespace gg
