// libFuzzer's entry. FUZZ names the reader, as tests/fuzz/run lists them.
// Each may refuse its input, and no more.
#include "core/analysis/block_story.h"
#include "core/analysis/machine_counts.h"
#include "core/analysis/widening.h"
#include "core/base/error.h"
#include "core/detail/sites.h"
#include "core/machine/hints.h"
#include "core/machine/reader.h"
#include "core/protocol/messages.h"
#include "core/ptx/parser.h"
#include "core/ptx/printer.h"
#include "core/replay/history.h"
#include "core/report/block_tables.h"
#include "core/report/fact_tables.h"
#include "core/report/values_report.h"
#include "core/trace/checks.h"
#include "core/trace/container.h"
#include "core/trace/trace_file.h"
#include "tests/fuzz/file_readers.h"

#include <cstdlib>
#include <map>

namespace {

using namespace gg;

void readPtx(std::string_view text) {
    const std::string printed = ptx::print(ptx::parse(text));
    try {
        if (ptx::print(ptx::parse(printed)) != printed) std::abort();
    } catch (const Refusal&) {
        std::abort();
    }
}

void readExpression(std::string_view text) {
    const Scope scope{{"N", std::int64_t{7}}, {"x", 0.5}};
    const Expression expression(text, scope, Expression::Index::Allowed);
    std::array<std::int64_t, 5> wholes{};
    std::array<double, 5> reals{};
    expression.evaluate(0, reals);
    expression.evaluate(0, wholes);
    parseAxes(text);
}

void replay(const steps::Steps& recorded) {
    for (const auto& block : recorded.blocks) {
        const steps::Replay replay(recorded.stage, block);
        const steps::History history(replay);
        for (const steps::History::Row& row : history.rows) history.countersOf(row);
        for (const steps::Spot& spot : block->spots)
            report::of(replay, steps::Inspection(replay, {spot.file, spot.line}, 1), report::Format::Text);
        steps::Ancestry ancestry(replay.stage, *block, replay.memory);
        for (steps::Index effect = 0; effect < block->effects.size(); ++effect)
            ancestry.add({effect, firstLane(block->effects[effect].lanes)});
    }
}

void analyse(const Trace& trace) {
    report::of(trace, report::Format::Json);
    report::comparing(trace, trace, report::Format::Text);
    blocksAsCsv(trace, {0});
    const Launch& launch = trace.launch();
    replay(launch.steps);
    if (!launch.detail || launch.blocks.empty()) return;
    const Schedule schedule(launch, trace.device);
    const MemoryTraffic traffic(launch, trace.device, schedule);
    for (const BlockDetail& block : launch.detail->blocks) BlockStory(launch, block, schedule, traffic).cycles();
}

/// A checksum would turn nearly every change away, so the input may also be the sections themselves: each a tag and
/// its bytes, with "\n--\n" between them.
void readTrace(std::string_view bytes) {
    std::vector<Section> sections;
    if (bytes.starts_with("GGTRACE")) sections = unpackSections(bytes), bytes = {};
    while (bytes.size() >= 4) {
        const auto end = std::min(bytes.find("\n--\n", 4), bytes.size());
        sections.push_back({std::string(bytes.substr(0, 4)), std::string(bytes.substr(4, end - 4))});
        bytes.remove_prefix(std::min(end + 4, bytes.size()));
    }
    analyse(traceOf(sections));
}

/// The input is the PTX of a kernel `k`, a line "--", and what nvdisasm prints for it. Every site is taken to run.
void readSass(std::string_view text) {
    const std::string_view ptx = text.substr(0, text.find("\n--\n"));
    const auto code = std::make_shared<const MachineCode>(readMachineCode(text.substr(ptx.size()), ptx, "k"));
    const ptx::Module module = ptx::parse(ptx);
    const SiteMap map = findSites(module, module.entry("k"));
    Detail detail{map.sites, map.listing};
    for (int site = 0; site < std::ssize(map.sites); ++site) detail.totals.push_back({site, SharedArea, 8, 200, 8, 8});
    try {
        checkMachineCode(*code, detail);
    } catch (const Refusal&) {
        std::abort();
    }
    hintsOf({*code, map.sites, map.listing});
    const Launch launch{.shape = {{2}, {50}}, .detail = detail, .machineCode = code};
    machineCountsOf(launch);
    wideningsOf(launch);
}

/// A request starts with ">".
void readMessage(std::string_view bytes) {
    protocol::Request request;
    protocol::Reply reply;
    if (bytes.starts_with('>')) return protocol::decode(bytes.substr(1), request);
    protocol::decode(bytes, reply);
    const auto* result = std::get_if<protocol::RunResult>(&reply);
    if (!result) return;
    const Shape shape{{1}, {2}}; // The seed's
    const Launch launch{.shape = shape, .blocks = result->recording.blocks, .detail = result->recording.detail};
    checkRecords(launch.blocks, shape);
    if (launch.detail) checkDetail(*launch.detail, shape);
    analyse({.device = {.smCount = 2, .threadsPerSm = 1024, .blocksPerSm = 16, .registersPerSm = 65536},
             .operations = {{.work = launch}}});
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) { // NOLINT(readability-identifier-naming)
    static const auto read = [] {
        test::Readers readers = test::fileReaders();
        readers.insert({{"ptx", readPtx},
                        {"expression", readExpression},
                        {"trace", readTrace},
                        {"sass", readSass},
                        {"protocol", readMessage}});
        return readers.at(std::getenv("FUZZ"));
    }();
    try {
        read({data, size});
    } catch (const Refusal&) {
        return 0;
    }
    return 0;
}
