#include "core/base/process.h"
#include "core/binding/npy.h"
#include "core/trace/trace_file.h"
#include "tests/support/catch.h"
#include "tests/support/command.h"
#include "tests/support/fixtures.h"

#include <fmt/core.h>

#include <set>

namespace gg::test {
namespace {

std::string recorded() { return fixture("formats/version-1.ggtrace"); }

TEST_CASE("capture passes on arguments, reports a failure, and names what is not covered") {
    const TempFolder folder;
    const std::string source = folder / "p.cu";
    const std::string trace = folder / "p.ggtrace";
    writeFile(source, "#include <stdio.h>\n__global__ void k() {}\n"
                      "int main(int, char** words) { k<<<SIZE, 1>>>(); puts(words[1]); return 5; }");
    const Json report = jsonOf({"capture", source, "-DSIZE=3", "--json", "-o", trace, "--", "--json a"}, 3);
    CHECK(report["output"] == "--json a\n");
    CHECK(report["launches"][0]["grid"][0] == 3);
    CHECK(report["program"]["exitCode"] == 5);
    CHECK(jsonOf({"report", trace, "--json"}, 3) == report);
    for (const char* view : {"program", "warps"})
        CHECK(gridglass({"export", trace, "--view", view, "-o", folder / "p.png"}).exitCode == 0);

    writeFile(source, "int main() { return cudaIpcCloseMemHandle(0) != cudaErrorNotSupported; }");
    CHECK_THAT(jsonOf({"capture", source, "--json"})["findings"].at(0)["message"].get<std::string>(),
               has("cudaIpcCloseMemHandle") && has("does not cover sharing memory between processes"));
    writeFile(source, "#include <cuda.h>\nint main() { return cuGreenCtxDestroy(0); }");
    CHECK_THAT(refusalOf({"capture", source}), has("calls cuGreenCtxDestroy") && has("does not cover"));
    writeFile(source, "extern \"C\" int cube(int); int main() { return cube(0); }");
    CHECK_THAT(refusalOf({"capture", source}), has("nothing defines cube"));
    writeFile(source, "__global__ void a() {}\n__global__ void b() { a<<<1, 1>>>(); }\nint main() {}");
    CHECK_THAT(refusalOf({"run", source, "--kernel", "b"}), has("b launches kernels") && has("gridglass capture"));
    CHECK(jsonOf({"run", source, "--kernel", "a", "--json"})["launches"].size() == 1);
    writeFile(source,
              "__global__ void a() {}\n__global__ void b() { a<<<1, 1>>>(); cudaDeviceSynchronize(); }\nint main() {}");
    CHECK_THAT(refusalOf({"capture", source}), has("cudaStreamTailLaunch"));
}

TEST_CASE("A program's report and figure have its children, its graphs and its pages") {
    const Path recordings = dataPath("resources/lessons/recordings");
    const auto reportOf = [&](const char* name) { return jsonOf({"report", recordings / name, "--json"}); };
    const Json family = reportOf("child-grids-1-after.ggtrace")["launches"];
    CHECK(!family.at(0).contains("parent"));
    CHECK(family.at(1)["parent"]["launch"] == 0);
    const Json replays = reportOf("graphs-2-after.ggtrace");
    CHECK(replays["program"]["graphs"].at(0)["nodes"].at(3)["after"] == Json{1, 2});
    CHECK(replays["launches"].back()["node"]["replay"] == 2);

    const TempFolder folder;
    const auto drawn = [&](const char* name) {
        CHECK(gridglass({"export", recordings / name, "--view", "program", "-o", folder / "p.svg"}).exitCode == 0);
        return readFile(folder / "p.svg");
    };
    CHECK_THAT(drawn("child-grids-1-after.ggtrace"), has("by thread 0, as a tail launch") && has("Children"));
    CHECK_THAT(drawn("graphs-2-after.ggtrace"), has("4 nodes") && has("combine") && has("in a graph"));
}

TEST_CASE("report prints the fields of the contract") {
    Json report = jsonOf({"report", recorded(), "--json"});
    CHECK(report["device"]["computeCapability"] == "9.0");
    CHECK(report["device"]["smCount"] == 132);
    CHECK(report["origin"] == "measured");
    CHECK(report["output"].is_string());
    CHECK(report["copies"][0]["direction"] == "hostToDevice");
    CHECK(report["copies"][0]["bytes"] == 768 * 768 * 4);
    Json& launch = report["launches"][0];
    CHECK(launch["kernel"] == "matMulTiled");
    CHECK(launch["grid"] == Json{48, 48, 1});
    CHECK(launch["block"] == Json{16, 16, 1});
    CHECK(launch["registersPerThread"] == 32);
    CHECK(launch["occupancy"]["limiters"] == Json::array({"warps", "registers"}));
    CHECK(launch["durationNs"] == openTrace(recorded()).launch().durationNs());
    CHECK(launch["findings"] == Json::array());
    CHECK_THAT(gridglass({"report", recorded()}).output, has("Measured on NVIDIA H100"));
}

TEST_CASE("A faulted trace still gives JSON, with exit code 3") {
    const TempFolder folder;
    Trace trace = madeUpTrace({});
    trace.operations = {{0, Launch{.kernel = "k", .findings = {{FindingKind::Assert, 7, "It failed."}}}}};
    saveTrace(trace, folder / "t.ggtrace");
    CHECK(jsonOf({"report", folder / "t.ggtrace", "--json"}, 3)["launches"][0]["findings"][0]["line"] == 7);
    CHECK_THAT(refusalOf({"export", folder / "t.ggtrace", "-o", folder / "t.png"}), has("no blocks to draw"));
}

TEST_CASE("occupancy, devices and lessons answer with no GPU") {
    Json occupancy = jsonOf(
        {"occupancy", "--device", "sim:a100", "--block", "16x8", "--registers", "32", "--shared", "16384", "--json"});
    CHECK(occupancy["blocksPerSm"] == 9);
    CHECK(occupancy["warpsPerSm"] == 36);
    CHECK(occupancy["limiters"] == Json::array({"shared"}));
    CHECK(jsonOf({"devices", "--json"}).at(0)["id"] == "sim:v100");
    CHECK(jsonOf({"lessons", "--json"}).at(2)["id"] == "blocks");
}

TEST_CASE("With no GPU, run uses the simulator and says so") {
    Json report = jsonOf({"run", "lesson:matrix-add", "--set", "N=64", "--json"});
    CHECK(report["origin"] == "simulated");
    CHECK(report["device"]["id"] == "sim:h100");
    CHECK(report["launches"][0]["results"][0]["wrong"] == 0);
    CHECK(!report["launches"][0].contains("probes"));
    CHECK_THAT(gridglass({"run", "lesson:matrix-add", "--sample", "10"}).output, has("10 of 4,096 blocks ran"));
}

TEST_CASE("run counts and checks by default, and its trace gives the same report and every view of a block") {
    const TempFolder folder;
    const std::string trace = folder / "t.ggtrace";
    Json report = jsonOf({"run", fixture("kernels/hazards.cu"), "--kernel", "noBarrierBeforeReading", "--grid", "8",
                          "--block", "128", "--arg", "i32[1024]:0", "--lanes", "1", "--json", "-o", trace});
    Json& launch = report["launches"][0];
    CHECK(launch["counters"]["globalStoreSectors"] == 128);
    CHECK(launch["counters"]["sharedLoadWavefronts"] == 32);
    CHECK(launch["buffers"][0]["name"] == "data");
    CHECK(launch["findings"][0]["kind"] == "shared-race");
    CHECK(jsonOf({"report", trace, "--json"}) == report);

    std::set<std::string> images;
    for (const char* view : {"warps", "latency", "source", "coalescing", "banks", "data", "roofline"}) {
        REQUIRE(gridglass({"export", trace, "-o", folder / "t.png", "--view", view, "--select", "1"}).exitCode == 0);
        CHECK(images.insert(readFile(folder / "t.png")).second);
    }
    CHECK_THAT(refusalOf({"export", trace, "-o", "x.png", "--view", "warps", "--select", "2"}),
               has("holds the lanes of"));
    CHECK_THAT(refusalOf({"export", recorded(), "-o", "x.png", "--view", "banks"}), has("blocks only"));
    CHECK_THAT(refusalOf({"export", trace, "-o", "x.png", "--view", "staircase"}), has("--measure"));
    CHECK_THAT(refusalOf({"run", "lesson:vector-add", "--measure"}), has("only a real GPU"));
    CHECK(!jsonOf({"run", "lesson:vector-add", "--detail", "blocks", "--json"})["launches"][0].contains("counters"));
}

TEST_CASE("Refused input gives exit code 2 and its cause") {
    CHECK_THAT(refusalOf({"run", "lesson:matrix-add", "--device", "gpu"}), has("there is no GPU"));
    CHECK_THAT(refusalOf({"run", "lesson:matrix-add", "--block", "64x64"}),
               has("4,096 threads and the limit is 1,024"));
    CHECK_THAT(refusalOf({"run", "--set", "N=0", "lesson:matrix-add"}), has("grid.x is 0"));
    CHECK_THAT(refusalOf({"run", "lesson:matrix-add", "--dump", "n=x.bin"}), has("n is not a buffer"));
    CHECK_THAT(refusalOf({"run", "lesson:nothing"}), has("the lessons are one-thread, many-threads"));
    CHECK_THAT(refusalOf({"run", "missing.cu"}), has("cannot read missing.cu"));
    CHECK_THAT(refusalOf({"run"}), has("SOURCE is required"));
    CHECK_THAT(refusalOf({"--device", "gpu", "run", "lesson:matrix-add"}), has("after the subcommand"));
    CHECK_THAT(refusalOf({"occupancy", "--device", "sim:x", "--block", "1", "--registers", "1"}), has("sim:rtx5090"));
    CHECK_THAT(refusalOf({"export", recorded(), "-o", "x.bmp"}), has(".png"));
    CHECK_THAT(refusalOf({"export", recorded(), "-o", "x.png", "--at", "120%"}), has("outside the launch"));
    CHECK_THAT(refusalOf({"export", recorded(), "-o", "x.csv", "--launch", "1"}), has("no launch 1"));
    CHECK_THAT(refusalOf({}), has("no display"));
}

TEST_CASE("An argument that does not fit gets a note in the text, in the JSON and in the trace") {
    const TempFolder folder;
    writeFile(folder / "k.cu", "__global__ void k(float* x, int n) { *x = n; }");
    const auto run =
        gridglass({"run", folder / "k.cu", "--arg", "f64[1]:0", "--arg", "3000000000", "-o", folder / "t.ggtrace"});
    CHECK(run.exitCode == 0);
    CHECK_THAT(run.output, has("\n  Note: x has the type float*") && has("\n  Note: 3000000000 does not fit n"));
    const Json notes = jsonOf({"report", folder / "t.ggtrace", "--json"})["launches"][0]["notes"];
    CHECK_THAT(notes.dump(), has("holds f64") && has("does not fit n"));
}

TEST_CASE("No output overwrites an input or another output, also by way of a link") {
    const TempFolder folder;
    const auto at = [&](const char* name) { return (folder / name).string(); };
    const std::map<std::string, std::string> inputs{
        {at("k.cu"), "#include \"h.h\"\n__global__ void k(char* y) {}"},
        {at("h.h"), "// A header"},
        {at("in.npy"), npyBytes(Element::I8, "ab")},
        {at("k.toml"), "source = 'k.cu'\ngrid = 1\nblock = 1\narguments = ['offset(@in.npy, 1)']"},
        {at("t.ggtrace"), readFile(recorded())}};
    for (const auto& [path, contents] : inputs) writeFile(path, contents);
    std::filesystem::create_symlink("k.cu", at("link.ggtrace"));
    std::filesystem::create_hard_link(at("h.h"), at("hard.csv"));
    std::filesystem::create_symlink("t.ggtrace", at("link.json"));
    std::filesystem::create_symlink("new.bin", at("dangling.bin"));

    const auto overwrites = [](const char* name) { return has(std::string(name) + ", which this command reads"); };
    for (const char* name : {"k.cu", "h.h", "in.npy", "k.toml"})
        CHECK_THAT(refusalOf({"run", at("k.toml"), "--dump", "y=" + at("./") + name}), overwrites(name));
    CHECK_THAT(refusalOf({"run", at("k.toml"), "--save-launch", at("k.toml")}), overwrites("k.toml"));
    CHECK_THAT(refusalOf({"run", at("k.toml"), "-o", at("link.ggtrace")}), overwrites("k.cu"));
    CHECK_THAT(refusalOf({"capture", at("k.cu"), "-o", at("link.ggtrace")}), overwrites("k.cu"));
    CHECK_THAT(refusalOf({"sweep", at("k.toml"), "--vary", "block.x=1", "-o", at("hard.csv")}), overwrites("h.h"));
    CHECK_THAT(refusalOf({"export", at("t.ggtrace"), "-o", at("link.json")}), overwrites("t.ggtrace"));
    CHECK_THAT(refusalOf({"run", at("k.toml"), "-o", at("n.ggtrace"), "--dump", "y=" + at("n.ggtrace")}),
               has("the same file"));
    CHECK_THAT(refusalOf({"run", at("k.toml"), "--dump", "y=" + at("new.bin"), "--dump", "y=" + at("dangling.bin")}),
               has("the same file"));
    CHECK(gridglass({"run", at("k.toml"), "--dump", "y=/dev/null", "--dump", "y=/dev/null"}).exitCode == 0);
    for (const auto& [path, contents] : inputs) CHECK((readFile(path) == contents));
}

TEST_CASE("export writes every block to CSV and to Perfetto") {
    const TempFolder folder;
    const BlockRecord last = openTrace(recorded()).launch().blocks.back();
    REQUIRE(gridglass({"export", recorded(), "-o", folder / "t.csv"}).exitCode == 0);
    const std::string csv = readFile(folder / "t.csv");
    CHECK(csv.starts_with("launch,block,x,y,z,sm,start_ns,end_ns\n0,0,0,0,0,124,"));
    CHECK(csv.ends_with(fmt::format("\n0,2303,47,47,0,{},{},{}\n", last.sm, last.startNs, last.endNs)));

    REQUIRE(gridglass({"export", recorded(), "-o", folder / "t.json"}).exitCode == 0);
    std::map<int, double> freeFrom;
    int slices = 0;
    Json file = Json::parse(readFile(folder / "t.json"));
    for (const Json& event : file["traceEvents"]) {
        if (event["ph"] != "X") continue;
        ++slices;
        const double start = event["ts"];
        REQUIRE(start + 1e-6 >=
                std::exchange(freeFrom[event["tid"]],
                              start + event["dur"].get<double>())); // Slices of a track must not overlap.
    }
    CHECK(slices == 2304);
}

TEST_CASE("export draws each view at the size asked for, with no display") {
    const TempFolder folder;
    std::set<std::string> images;
    for (const char* view : {"schedule", "grid", "gpu", "timeline", "hierarchy", "occupancy", "device"}) {
        REQUIRE(gridglass({"export", recorded(), "-o", folder / "t.png", "--view", view, "--size", "768x512", "--theme",
                           "dark"})
                    .exitCode == 0);
        const std::string png = readFile(folder / "t.png");
        CHECK(png.substr(12, 12) == std::string("IHDR\0\0\3\0\0\0\2\0", 12));
        CHECK(images.insert(png).second);
    }
}

} // namespace
} // namespace gg::test
