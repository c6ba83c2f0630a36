#include "core/trace/trace_file.h"

#include "core/base/error.h"
#include "core/base/i18n.h"
#include "core/device/limits.h"
#include "core/launch/snapshot.h"
#include "core/trace/container.h"
#include "core/trace/detail_section.h"
#include "core/trace/section_json.h"
#include "core/trace/trace_json.h"

namespace gg {
namespace {

/// Signed numbers as zigzag varints: small ones take one byte.
void appendVarint(std::string& bytes, std::int64_t value) {
    auto bits = static_cast<std::uint64_t>(value) << 1 ^ static_cast<std::uint64_t>(value >> 63);
    for (; bits >= 0x80; bits >>= 7) bytes += static_cast<char>(bits | 0x80);
    bytes += static_cast<char>(bits);
}

std::int64_t takeVarint(std::string_view& bytes) {
    std::uint64_t bits = 0;
    for (int shift = 0; shift < 49 && !bytes.empty(); shift += 7) {
        const auto byte = static_cast<std::uint8_t>(bytes.front());
        bytes.remove_prefix(1);
        bits |= std::uint64_t{byte & 0x7fU} << shift;
        if (byte < 0x80) return static_cast<std::int64_t>(bits >> 1) ^ -static_cast<std::int64_t>(bits & 1);
    }
    throw Refusal("it is damaged: its block records do not match its grid");
}

/// One column after another, since like values compress best together.
std::string encodeBlocks(const std::vector<BlockRecord>& blocks) {
    std::string bytes;
    std::int64_t previous = 0;
    for (const auto& block : blocks) appendVarint(bytes, block.startNs - std::exchange(previous, block.startNs));
    for (const auto& block : blocks) appendVarint(bytes, block.durationNs());
    for (const auto& block : blocks) appendVarint(bytes, block.sm);
    for (const auto& block : blocks) appendVarint(bytes, block.exitSm - block.sm);
    return bytes;
}

std::int64_t inRange(std::int64_t value, std::int64_t least, std::int64_t most, const char* what) {
    if (value < least || value > most) throw Refusal("it is damaged: {} is {}", translated(what), value);
    return value;
}

std::vector<BlockRecord> decodeBlocks(std::string_view bytes, std::int64_t count) {
    constexpr std::int64_t maxNs = (std::int64_t{1} << 40) - 1;
    constexpr std::int64_t maxSm = 4095;
    if (std::ssize(bytes) < 4 * count) throw Refusal("it is damaged: its block records do not match its grid");
    std::vector<BlockRecord> blocks(count);
    std::int64_t previous = 0;
    for (auto& block : blocks)
        previous = block.startNs = inRange(previous + takeVarint(bytes), 0, maxNs, forTranslation("a block's start"));
    for (auto& block : blocks)
        block.endNs = inRange(block.startNs + takeVarint(bytes), block.startNs, maxNs, forTranslation("a block's end"));
    for (auto& block : blocks)
        block.sm = static_cast<int>(inRange(takeVarint(bytes), 0, maxSm, forTranslation("a block's SM")));
    for (auto& block : blocks)
        block.exitSm =
            static_cast<int>(inRange(block.sm + takeVarint(bytes), 0, maxSm, forTranslation("a block's SM")));
    if (!bytes.empty()) throw Refusal("it is damaged: its block records do not match its grid");
    return blocks;
}

/// The views divide by these and size their tables by them.
void checkDevice(const DeviceInfo& device) {
    inRange(device.smCount, 1, 4096, forTranslation("the number of SMs"));
    inRange(device.blocksPerSm, 1, 256, forTranslation("the number of blocks per SM"));
    inRange(device.threadsPerSm, 32, 1 << 16, forTranslation("the number of threads per SM"));
    inRange(device.registersPerSm, 1024, 1 << 24, forTranslation("the number of registers per SM"));
    for (const auto bytes : {device.sharedPerSm, device.sharedPerBlock, device.sharedReservedPerBlock + 1})
        inRange(bytes, 1, 1 << 30, forTranslation("a size of shared memory"));
}

Trace checkedTraceOf(const std::vector<Section>& sections) {
    auto section = sections.begin();
    const auto next = [&](std::string_view tag) -> const std::string& {
        section = std::ranges::find(section, sections.end(), tag, &Section::tag);
        if (section == sections.end()) throw Refusal("it is damaged: a {} section is missing", tag);
        return section++->bytes;
    };
    auto trace = parseSection(next("META"), Json::input_format_t::json).get<Trace>();
    checkDevice(trace.device);
    for (auto& operation : trace.operations) {
        constexpr std::int64_t aYearNs = 32'000'000'000'000'000;
        inRange(operation.startNs, -aYearNs, aYearNs, forTranslation("an operation's start"));
        inRange(operation.durationNs(), 0, aYearNs, forTranslation("an operation's length"));
        auto* launch = std::get_if<Launch>(&operation.work);
        if (!launch) continue;
        inRange(launch->resources.registers, 0, 255, forTranslation("the number of registers"));
        inRange(launch->resources.barriers, 0, 16, forTranslation("the number of barriers"));
        inRange(launch->resources.sharedBytes, 0, trace.device.sharedPerBlock,
                forTranslation("the kernel's shared memory"));
        checkShape(launch->shape);
        checkFit(trace.device, launch->resources, launch->shape);
        const std::string& bytes = next("BLKS");
        if (!bytes.empty() || (launch->findings.empty() && !trace.program))
            launch->blocks = decodeBlocks(bytes, launch->shape.grid.volume());
        if (section != sections.end() && section->tag == "DETL") decodeDetail(section++->bytes, *launch);
        if (section != sections.end() && section->tag == "SNAP") {
            launch->snapshot = std::make_shared<const Snapshot>(
                parseSection(section->bytes, Json::input_format_t::msgpack).get<Snapshot>());
            checkSnapshot(*launch->snapshot);
        }
        if (trace.program)
            inRange(launch->source, 0, std::ssize(trace.program->sources) - 1, forTranslation("a launch's source"));
        else
            trace.spec.captured = launch->snapshot;
    }
    return trace;
}

} // namespace

Trace traceOf(const std::vector<Section>& sections) {
    try {
        return checkedTraceOf(sections);
    } catch (const Json::exception& error) {
        throw Refusal("it is damaged: {}", error.what());
    }
}

bool isTracePath(const Path& path) { return endingOf(path) == ".ggtrace"; }

void saveTrace(const Trace& trace, const Path& path) {
    std::int64_t snapshotRoom = 64 << 20; // A trace is for handing out.
    std::vector<Section> sections{{"META", jsonText(trace)}};
    for (const auto* launch : trace.all<Launch>()) {
        sections.push_back({"BLKS", encodeBlocks(launch->blocks)});
        if (launch->detail) sections.push_back({"DETL", encodeDetail(*launch->detail)});
        if (!launch->snapshot || bytesOf(*launch->snapshot) > snapshotRoom) continue;
        snapshotRoom -= bytesOf(*launch->snapshot);
        Json::to_msgpack(*launch->snapshot, sections.emplace_back(Section{"SNAP"}).bytes);
    }
    writeFile(path, packSections(sections));
}

Trace openTrace(const Path& path) {
    const std::string file = readFile(path);
    try {
        return traceOf(unpackSections(file));
    } catch (const Refusal& refusal) {
        throw Refusal("cannot open {}: {}", path.string(), refusal.what());
    }
}

} // namespace gg
