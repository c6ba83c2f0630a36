#include "core/analysis/counters.h"
#include "core/analysis/program_timeline.h"
#include "core/base/text.h"
#include "core/launch/arguments.h"
#include "core/run/runner.h"
#include "core/trace/container.h"
#include "core/trace/trace_file.h"
#include "tests/support/catch.h"
#include "tests/support/fixtures.h"

namespace gg::test {
namespace {

TEST_CASE("A saved trace opens as it was, without the folder that it came from") {
    const TempFolder folder;
    Trace trace = referenceSchedule(1);
    trace.output = "printed\n";
    std::get<Launch>(trace.operations[0].work).blocks[5].exitSm = 3;
    trace.operations.push_back({2, Copy{Direction::DeviceToHost, "c", 64, 1000}});
    trace.operations.push_back({0, Launch{.kernel = "bad", .findings = {{FindingKind::Assert, 7, "It failed."}}}});
    saveTrace(trace, folder / "t.ggtrace");
    const Trace opened = openTrace(folder / "t.ggtrace");
    CHECK((opened.operations == trace.operations));
    CHECK((opened.device == trace.device));
    CHECK(opened.output == trace.output);
    CHECK(opened.spec.source.text == trace.spec.source.text);
    CHECK(opened.spec.source.folder.empty());
    CHECK(std::ssize(readFile(folder / "t.ggtrace")) < 8 * std::ssize(trace.launch().blocks));
}

TEST_CASE("Detail is saved whole, and detail that contradicts itself is refused") {
    const TempFolder folder;
    const auto spec =
        specOf("reference/kernels.cu", "transposeShared", "2,2", "32,32", {"f32[4096]:i", "f32[4096]:0", "64"});
    const Trace trace = Runner().run(spec, {"sim:t4", {.detail = DetailOptions{{1}, ElementId{0, 9}}}}).trace;
    const auto reopened = [&](const std::function<void(Detail&)>& change) {
        Trace changed = trace;
        for (auto& operation : changed.operations)
            if (auto* launch = std::get_if<Launch>(&operation.work)) change(launch->detail.value());
        saveTrace(changed, folder / "t.ggtrace");
        return openTrace(folder / "t.ggtrace");
    };
    CHECK((reopened([](Detail&) {}).operations == trace.operations));
    CHECK_THROWS_AS(reopened([](Detail& detail) { detail.sites.pop_back(); }), Refusal);
    CHECK_THROWS_AS(reopened([](Detail& detail) { detail.patterns.pop_back(); }), Refusal);
    CHECK_THROWS_AS(reopened([](Detail& detail) { detail.blocks[0].block = 4; }), Refusal);
    CHECK_THROWS_AS(reopened([](Detail& detail) { detail.buffers[0].width = 0; }), Refusal);
}

TEST_CASE("Each kind of bad trace gets its own message") {
    const TempFolder folder;
    saveTrace(madeUpTrace({{20}, {32}}), folder / "t.ggtrace");
    const std::string good = readFile(folder / "t.ggtrace");
    const auto open = [&](const std::string& bytes) {
        writeFile(folder / "bad.ggtrace", bytes);
        return openTrace(folder / "bad.ggtrace");
    };
    CHECK_THROWS_WITH(open("launch,block"), has("not a Gridglass trace"));
    CHECK_THROWS_WITH(open(std::string(good).replace(8, 1, "\x63")), has("format version 99"));
    CHECK_THROWS_WITH(open(good.substr(0, good.size() - 1)), has("cut short"));
    CHECK_THROWS_WITH(open(std::string(good).replace(good.size() - 4, 4, "abcd")), has("checksum"));

    auto sections = unpackSections(good);
    sections[1].bytes.pop_back();
    CHECK_THROWS_WITH(open(packSections(sections)), has("do not match its grid"));
    sections = unpackSections(good);
    sections.insert(sections.begin() + 1, {"NEXT", "a section from a later release"});
    CHECK(open(packSections(sections)).launch().blocks.size() == 20);
}

TEST_CASE("A save that fails names the file, and one that works leaves no draft") {
    const TempFolder folder;
    CHECK_THROWS_WITH(writeFile(folder / "missing/t.ggtrace", ""), has("missing/t.ggtrace: No such file"));
    CHECK_THROWS_WITH(writeFile("/dev/full", "x"), has("No space left"));
    writeFile(folder / "a", "old");
    std::filesystem::create_hard_link(folder / "a", folder / "b");
    writeFile(folder / "a", "new");
    CHECK(readFile(folder / "b") == "old"); // So the old file was replaced whole, and never written into.
    CHECK(std::distance(std::filesystem::directory_iterator(folder / ""), {}) == 2);
}

TEST_CASE("A trace of format version 1 opens whole") {
    const Trace trace = openTrace(fixture("formats/version-1.ggtrace"));
    const Launch& launch = trace.launch();
    CHECK(trace.device.name == "NVIDIA H100 80GB HBM3");
    CHECK(trace.spec.variable("TILE")->isMacro);
    CHECK(evaluate(trace.spec).shape == launch.shape);
    CHECK(trace.all<Copy>().size() == 4);
    CHECK(launch.blocks.size() == 2304);
    CHECK(launch.blocks[0].sm == 124);
    CHECK(launch.resources == KernelResources{.registers = 32, .sharedBytes = 2048, .barriers = 1});
    CHECK(launch.probes.timerStepNs == 32);
    CHECK(launch.verdicts.at(0).elements == 589824);
}

TEST_CASE("A program's trace of format version 1 keeps its streams, calls and memory") {
    const Trace trace = openTrace(fixture("formats/version-1-program.ggtrace"));
    const ProgramTimeline timeline(trace);
    CHECK(timeline.launches.size() == 5);
    CHECK(timeline.streams.size() == 3);
    CHECK(timeText(static_cast<double>(timeline.computingNs)) == "708 µs");
    CHECK(trace.program.value().calls.at(0).name == "cudaMalloc");
    CHECK(trace.launch(4).snapshot->back().buffer.value().bytes() == 6401 * 4);
}

TEST_CASE("A trace of format version 1 keeps its detail and its measurements") {
    const Trace trace = openTrace(fixture("formats/version-1-detail.ggtrace"));
    const Detail& detail = trace.launch().detail.value();
    CHECK(CounterTables(detail).launch.globalLoadSectors == 250000);
    CHECK(detail.find(0)->warps.size() == 8);
    CHECK(detail.buffers.at(2).name == "c");
    CHECK(trace.measurements.value().l2.latencyNs > 100);
}

} // namespace
} // namespace gg::test
