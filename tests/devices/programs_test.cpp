#include "core/analysis/advice.h"
#include "core/analysis/counters.h"
#include "core/analysis/program_timeline.h"
#include "core/analysis/run_findings.h"
#include "core/base/regex.h"
#include "core/capture/capture.h"
#include "core/toolkit/toolkit.h"
#include "core/trace/trace_file.h"
#include "tests/devices/device_under_test.h"
#include "tests/support/catch.h"
#include "tests/support/fixtures.h"

#include <deque>
#include <set>

namespace gg::test {
namespace {

Trace captured(std::vector<Source> sources, std::optional<double> timeoutSeconds = {}) {
    Runner runner;
    const ProgramRequest request{.sources = std::move(sources), .arguments = {"s", "4"}, .input = "mississippi\n"};
    return captureProgram(
        runner, request,
        {deviceUnderTest(), {.timeoutSeconds = timeoutSeconds, .detail = DetailOptions(), .checksHazards = true}});
}

/// Each file or folder of tests/programs. They run once, several at a time, since compiling them is slow.
const std::map<std::string, Trace>& programs() {
    static const auto traces = [] {
        std::map<std::string, std::vector<Source>> sources;
        for (const Path& path : std::filesystem::recursive_directory_iterator(fixture("programs")))
            if (path.extension() == ".cu" || path.extension() == ".cpp")
                sources[path.lexically_relative(fixture("programs")).begin()->stem()].push_back(Source::read(path));
        // Those that look at times or at the free memory have the device to themselves.
        const std::set<std::string> alone{"concurrent_kernels", "device_query", "events", "overlap"};
        std::map<std::string, Trace> all;
        std::deque<std::pair<std::string, std::future<Trace>>> running;
        const auto finishTo = [&](std::size_t most) {
            for (; running.size() > most; running.pop_front())
                all[running.front().first] = running.front().second.get();
        };
        for (auto& [name, files] : sources) {
            std::ranges::sort(files, {}, &Source::name);
            if (!alone.contains(name))
                running.emplace_back(name, std::async(std::launch::async, captured, files, std::nullopt));
            finishTo(std::thread::hardware_concurrency());
        }
        finishTo(0);
        for (const auto& name : alone) all[name] = captured(sources[name]);
        return all;
    }();
    return traces;
}

TEST_CASE("Every program passes its own checks, and its first launch is counted", "[programs]") {
    REQUIRE(programs().size() >= 20);
    for (const auto& [name, trace] : programs()) {
        CAPTURE(name, trace.output);
        CHECK(trace.program->exitCode == 0);
        CHECK(trace.output.ends_with("PASSED\n"));
        CHECK(std::ranges::all_of(trace.operations, &Operation::isTimed));
        // Some of them make calls fail, to see their errors.
        for (const Finding& finding : allFindingsOf(trace))
            if (!finding.isAdvice() && (finding.kind != FindingKind::FailedCall ||
                                        trace.spec.source.text.find("FAILS_WITH") == std::string::npos))
                FAIL_CHECK(finding.message);
        if (trace.all<Launch>().empty()) continue;
        INFO(trace.launch().whyNoDetail);
        CHECK(trace.launch().detail.has_value());
    }
    CHECK(programs().at("hello").output.starts_with("Hello from the host\nHello from thread 0 of block 0\n"));
    CHECK(programs().at("many_launches").all<Launch>().size() == 10000);
    CHECK(programs().at("stream_per_task").launch(299).blocks.size() == 1);
    CHECK(programs().at("several_files").launch(1).header.value().name == "shift.cuh");
    CHECK_THAT(join(programNotes(programs().at("errors"))), has("cudaMalloc failed with cudaErrorMemoryAllocation"));
}

TEST_CASE("A program's operations keep their order, and overlap where streams allow", "[programs]") {
    const Trace& plain = programs().at("vector_add");
    REQUIRE(plain.operations.size() == 4);
    CHECK(plain.all<Copy>()[2]->direction == Direction::DeviceToHost);
    CHECK(plain.all<Copy>()[2]->bytes == 200000);
    CHECK(CounterTables(*plain.launch().detail).launch.globalStoreSectors == 6250);
    constexpr int clockErrorNs = 3000; // Between a GPU's events and its timer
    for (std::size_t k = 1; k < 4; ++k)
        CHECK(plain.operations[k].startNs + clockErrorNs >= plain.operations[k - 1].endNs());
    CHECK(ProgramTimeline(programs().at("overlap")).bothNs > 10000);

    const ProgramTimeline shared(programs().at("concurrent_kernels"));
    const auto launch = [&](std::size_t number) -> const Operation& {
        return shared.trace.operations[shared.launches.at(number)];
    };
    CHECK(launch(2).startNs >= launch(0).endNs());
    CHECK(launch(4).startNs < launch(3).endNs());
}

TEST_CASE("Library calls and named ranges are in the trace, and only a GPU gives the calls a time", "[programs]") {
    const Trace& blas = programs().at("blas");
    const LibraryCall& first = *blas.all<LibraryCall>().at(0);
    CHECK(first.library + ' ' + first.name + ' ' + first.size == "cuBLAS cublasSgemm 5×3×4");
    CHECK((first.durationNs == 0) == blas.device.isPreset());

    std::multimap<std::string, NamedRange> ranges;
    for (const NamedRange& range : programs().at("named_ranges").program.value().ranges)
        ranges.emplace(range.name, range);
    REQUIRE(ranges.size() == 6);
    for (const char* name : {"all", "größer", "steps", "advance", "halfway"}) REQUIRE(ranges.contains(name));
    const auto range = [&](const char* name) { return ranges.lower_bound(name)->second; };
    CHECK(range("größer").endNs <= range("advance").startNs);
    CHECK(range("advance").startNs < range("halfway").startNs);
    CHECK(range("steps").endNs < range("all").endNs);
}

TEST_CASE("A kernel's launches are recorded with their threads, their blocks and their order", "[programs]") {
    const Trace& trace = programs().at("child_grids");
    const ProgramTimeline timeline(trace);
    const auto childrenOf = [&](const std::string& kernel) {
        std::multimap<std::int64_t, const Operation*> byStart;
        for (const Operation& operation : trace.operations)
            if (operation.parent && labelOf(trace.operations[operation.parent->operation]) == kernel)
                byStart.emplace(operation.startNs, &operation);
        return byStart;
    };
    std::vector<ChildStream> streams;
    for (const auto& [start, child] : childrenOf("inOrder")) streams.push_back(child->parent->stream);
    CHECK(streams == std::vector{ChildStream::OfBlock, ChildStream::OfBlock, ChildStream::Tail, ChildStream::Tail});
    REQUIRE(childrenOf("spread").size() == 6);
    for (const auto& [start, child] : childrenOf("spread")) {
        const auto& launch = std::get<Launch>(child->work);
        CHECK(launch.kernel == "count");
        CHECK(launch.shape.block.x == child->parent->thread + 1);
        CHECK(std::ssize(launch.blocks) == 2 * (child->parent->block + 1));
        CHECK(start >= trace.operations[child->parent->operation].startNs);
    }
    CHECK(std::ranges::count(timeline.depths, 3) == 8);
    CHECK(childrenOf("tooLarge").empty());
    CHECK_THAT(timeline.findings.at(0).message, has("the launch of count by thread 0") && has("2,048 threads"));
}

TEST_CASE("Each launch of a graph is recorded node by node, in the order of its arrows", "[programs]") {
    const Trace& trace = programs().at("graph_capture");
    const ProgramTimeline timeline(trace);
    const GraphRecord& graph = trace.program->graphs.at(0);
    const auto& [launches, operations] = timeline.graphs.at(0);
    CHECK(launches == 5);
    CHECK(graph.nodes.at(3).after == std::vector{1, 2});
    CHECK(graph.nodes.at(5).kind == GraphRecord::Node::Kind::Host);
    REQUIRE(operations.size() == 5);
    for (const auto& [node, runs] : operations)
        for (std::size_t replay = 0; replay < 5; ++replay)
            for (const int earlier : graph.nodes[node].after)
                CHECK(trace.operations[runs.at(replay)].startNs >=
                      trace.operations[operations.at(earlier).at(replay)].endNs());
    CHECK(trace.operations[operations.at(2)[0]].node->branch == 1);
}

TEST_CASE("Managed memory moves to the side that touches it", "[programs]") {
    const ProgramTimeline timeline(programs().at("pools_and_hints"));
    const auto [in, out] = timeline.demandedBytes;
    if (timeline.trace.origin == Origin::Simulated) {
        // The kernel touches half of the buffer.
        CHECK(in == 128 << 10);
        CHECK(out == 128 << 10);
        const Launch& waiting = timeline.trace.launch(3);
        CHECK_THAT(assess(waiting, timeline.trace.device, Schedule(waiting, timeline.trace.device)).bound,
                   has("waiting for pages"));
    } else if (timeline.trace.program->managed.at(0).isFollowed) {
        CHECK((in >= 128 << 10 && out >= 128 << 10));
    } else {
        CHECK_THAT(join(programNotes(timeline.trace)), has("moves of managed memory were not recorded"));
    }
}

TEST_CASE("The runtime has every call that NVIDIA's header declares", "[programs]") {
    const std::string header = readFile(toolkitPath("include/cuda_runtime_api.h"));
    const std::string library = readFile(programFolder() / "libgridglass-runtime.so");
    const auto calls = Regex(R"(CUDARTAPI (cuda[A-Za-z0-9]{1,80})\()").findAll(header);
    REQUIRE(calls.size() > 300);
    for (const auto& call : calls)
        if (library.find(call.at(1) + '\0') == std::string::npos) FAIL_CHECK(call.at(1));
}

TEST_CASE("A C++ file without device code may use the names that CUDA takes", "[programs]") {
    const Trace trace =
        captured({{"main.cu", "unsigned least();\nint main() { return least(); }"},
                  {"plain.cpp", "struct dim3 {};\nunsigned umin(unsigned a, unsigned b) { return a < b ? a : b; }\n"
                                "unsigned least() { return umin(9, 7); }"}});
    CHECK(trace.program->exitCode == 7);
}

TEST_CASE("A saved program's launch runs again with its captured memory, in another shape", "[programs]") {
    const TempFolder folder;
    const auto reopened = [&](const std::string& name, std::size_t launch) {
        saveTrace(programs().at(name), folder / "t.ggtrace");
        LaunchSpec spec = launchOf(openTrace(folder / "t.ggtrace"), launch).spec;
        spec.includes = {fixture("programs")};
        return spec;
    };
    LaunchSpec sum = reopened("vector_add", 0);
    sum.block[0] = "96";
    checkResult(sum, "c", "3*i");
    sum.arguments = {{"n", "10"}};
    checkResult(sum, "a", "i");
    checkResult(reopened("matrix_struct", 0), "c.elements", "i/64 * 2016");
    if (programs().at("bulk_copies").device.architecture() == 90) {
        CHECK(programs()
                  .at("bulk_copies")
                  .output.ends_with("PASSED\n")); // Without sm_90a, these two would skip their checks.
        CHECK(programs().at("warpgroup_multiply").output == "PASSED\n");
        checkResult(reopened("bulk_copies", 1), "out", "i < 4 ? 0 : i < 54 ? i - 3 : i < 64 ? 0 : -1");
    }
    checkResult(reopened("textures", 1), "out", "11");
    CHECK(runInDetail(reopened("unified_memory", 0)).launch().detail.value().buffers.size() == 10);
}

TEST_CASE("A program's fault is sticky and named, and an endless kernel is stopped", "[programs]") {
    const auto running = [](const std::string& body) {
        return captured(
            {{"mistake.cu",
              "#include <stdio.h>\n__global__ void wrong(volatile int* data) { " + body + " }\n" +
                  "int main() { int* data; cudaMalloc(&data, 4); cudaMemset(data, 0, 4); wrong<<<1, 1>>>(data);\n"
                  "  printf(\"%d \", cudaDeviceSynchronize()); printf(\"%d \", cudaFree(data));\n"
                  "  printf(\"%d \", cudaSetDevice(0)); printf(\"%d \", cudaDeviceReset());\n"
                  "  printf(\"%d\", cudaMalloc(&data, 4)); }"}},
            1);
    };
    const Trace wild = running("data[1ll << 32] = 1;");
    CHECK(wild.output == "700 700 0 0 46");
    REQUIRE(wild.launch().fault());
    CHECK(wild.launch().fault()->kind == FindingKind::OutOfBounds);
    const Trace endless = running("while (*data == 0) {}");
    REQUIRE(endless.launch().fault());
    CHECK(endless.launch().fault()->kind == FindingKind::Timeout);
}

TEST_CASE("With per-thread default streams, each host thread has a stream of its own", "[programs]") {
    const Source source{"threads.cu", R"(
        #include <thread>
        __global__ void k() {}
        void work() { k<<<1, 1>>>(); k<<<1, 1>>>(); cudaStreamSynchronize(0); }
        int main() { std::thread(work).join(); work(); })"};
    Runner runner;
    const Trace trace =
        captureProgram(runner, {.sources = {source}, .defines = {"CUDA_API_PER_THREAD_DEFAULT_STREAM"}, .input = ""},
                       {deviceUnderTest()});
    std::vector<int> streams;
    for (const Operation& operation : trace.operations) streams.push_back(operation.stream);
    CHECK(streams == std::vector{1, 1, 2, 2});
}

TEST_CASE("All of a kernel's lines are printed, or a note says that they are not", "[programs]") {
    const Trace trace = captured({{"lines.cu", R"(
        #include <stdio.h>
        __global__ void k(int lines) { for (int i = 0; i < lines; ++i) printf("%60d\n", i); }
        int main() {
            cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 32 << 20);
            k<<<1, 1024>>>(100);
            cudaDeviceSynchronize();
            puts("and more");
            k<<<1, 1024>>>(300);
            cudaDeviceSynchronize();
        })"}});
    CHECK(std::ranges::count(trace.output.substr(0, trace.output.find("and more")), '\n') == 102'400);
    CHECK((trace.output.find("may be missing") != std::string::npos ||
           trace.output.find("is not kept") != std::string::npos));
}

} // namespace
} // namespace gg::test
