#include "core/trace/trace_file.h"

#include "core/base/error.h"
#include "core/base/input_file.h"
#include "core/launch/snapshot.h"
#include "core/trace/block_columns.h"
#include "core/trace/checks.h"
#include "core/trace/container.h"
#include "core/trace/section_json.h"
#include "core/trace/step_sections.h"
#include "core/trace/trace_json.h"

namespace gg {
namespace {

Trace checkedTraceOf(const std::vector<Section>& sections) {
    auto section = sections.begin();
    const auto next = [&](std::string_view tag) -> const std::string& {
        section = std::ranges::find(section, sections.end(), tag, &Section::tag);
        if (section == sections.end()) throw Refusal("it is damaged: a {} section is missing", tag);
        return section++->bytes;
    };
    auto trace = parseSection(next("META"), Json::input_format_t::json).get<Trace>();
    checkOutline(trace);
    for (auto& operation : trace.operations) {
        auto* launch = std::get_if<Launch>(&operation.work);
        if (!launch) continue;
        const std::string& bytes = next("BLKS");
        if (!bytes.empty() || (launch->findings.empty() && !trace.program)) {
            launch->blocks = decodeBlocks(bytes, launch->shape.grid.volume());
            checkRecords(launch->blocks, launch->shape);
        }
        if (section != sections.end() && section->tag == "DETL") {
            launch->detail = parseSection(section++->bytes, Json::input_format_t::msgpack).get<Detail>();
            checkDetail(*launch->detail, launch->shape);
        }
        if (section != sections.end() && section->tag == "SNAP") {
            launch->snapshot = std::make_shared<const Snapshot>(
                parseSection(section++->bytes, Json::input_format_t::msgpack).get<Snapshot>());
            checkSnapshot(*launch->snapshot);
        }
        launch->steps = takeSteps(section, sections.end(), launch->shape);
        if (launch->detail && section != sections.end() && section->tag == "SASS") {
            launch->machineCode = std::make_shared<const MachineCode>(
                parseSection(section++->bytes, Json::input_format_t::msgpack).get<MachineCode>());
            checkMachineCode(*launch->machineCode, *launch->detail);
        }
        if (!trace.program) trace.spec.captured = launch->snapshot;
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
    std::int64_t snapshotRoom = 64 << 20; // A trace must stay small enough to hand out.
    std::vector<Section> sections{{"META", jsonText(trace)}};
    for (const auto* launch : trace.all<Launch>()) {
        sections.push_back({"BLKS", encodeBlocks(launch->blocks)});
        if (launch->detail) Json::to_msgpack(*launch->detail, sections.emplace_back(Section{"DETL"}).bytes);
        if (launch->snapshot && bytesOf(*launch->snapshot) <= snapshotRoom) {
            snapshotRoom -= bytesOf(*launch->snapshot);
            Json::to_msgpack(*launch->snapshot, sections.emplace_back(Section{"SNAP"}).bytes);
        }
        addSteps(sections, launch->steps);
        // It comes last, where earlier releases pass over what they do not know.
        if (launch->detail && launch->machineCode)
            Json::to_msgpack(*launch->machineCode, sections.emplace_back(Section{"SASS"}).bytes);
    }
    writeFile(path, packSections(sections));
}

Trace openTrace(const Path& path) {
    InputFile input(path);
    std::string file = input.read(traceMagic.size());
    // What does not start as a trace is refused without the rest, which may never end.
    if (file == traceMagic) file += input.readRest(std::int64_t{4} << 30);
    try {
        return traceOf(unpackSections(file));
    } catch (const Refusal& refusal) {
        throw Refusal("cannot open {}: {}", path.string(), refusal.what());
    }
}

} // namespace gg
