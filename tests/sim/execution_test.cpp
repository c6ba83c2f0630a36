#include "core/compile/compiler.h"
#include "core/device/presets.h"
#include "core/probes/block_probes.h"
#include "core/ptx/names.h"
#include "core/ptx/parser.h"
#include "core/ptx/printer.h"
#include "tests/devices/device_under_test.h"
#include "tests/support/catch.h"
#include "tests/support/fixtures.h"

#include <cstring>

namespace gg::test {
namespace {

LaunchSpec mistake(const std::string& kernel, std::string_view grid, std::string_view block,
                   const std::vector<std::string>& arguments = {}) {
    return specOf("kernels/mistakes.cu", kernel, grid, block, arguments);
}

Finding faultOf(const LaunchSpec& spec, RecordOptions options = {}) {
    const Trace trace = runOnDevice(spec, {}, std::move(options)).trace;
    REQUIRE(trace.launch().fault());
    return *trace.launch().fault();
}

TEST_CASE("A fault names the block, the thread, the line, the buffer and the index") {
    const auto global = mistake("offByOne", "4", "256", {"f32[1000]:0", "f32[1000]:0", "1000"});
    const int line = lineOf(global, "past the buffer");
    CHECK(faultOf(global) ==
          Finding{FindingKind::OutOfBounds,
                  line,
                  fmt::format(
                      "On line {}, thread 232 of block 3 wrote index 1000 of out, which has 1,000 elements of 4 bytes.",
                      line),
                  "Check the index against the number of elements before it is used, as in if (i < n).",
                  {},
                  Cause::None,
                  3,
                  232});

    const Finding shared = faultOf(mistake("pastTheTile", "1", "64", {"f32[64]:0"}));
    CHECK(shared.line == lineOf(global, "before the tile"));
    CHECK_THAT(shared.message, has("thread 0 of block 0 read index -1 of tile"));
}

TEST_CASE("A deadlock is found without waiting for the time to run out") {
    const auto spec = mistake("twoBarriers", "1", "64");
    const Finding finding = faultOf(spec, {.timeoutSeconds = 1000});
    CHECK(finding.kind == FindingKind::Deadlock);
    CHECK(finding.line == lineOf(spec, "never met"));
}

TEST_CASE("An instruction that the simulator lacks is refused by name and line") {
    const auto spec = mistake("lacking", "1", "1");
    CHECK_THROWS_WITH(runOnDevice(spec), has(fmt::format("lacks the instruction istypep.texref, on line {}",
                                                         lineOf(spec, "not simulated"))));
}

TEST_CASE("A register that is read before it is written holds a huge number, and nothing of the block before") {
    const LaunchSpec spec{.source = {"k.ptx", R"(.version 8.0
        .target sm_75
        .address_size 64
        .visible .entry k(.param .u64 out) {
            .reg .b32 %r<2>; .reg .b64 %d<2>;
            ld.param.u64 %d0, [out]; mov.u32 %r1, %ctaid.x; mad.wide.u32 %d1, %r1, 4, %d0;
            add.u32 %r0, %r0, 1; st.global.u32 [%d1], %r0; ret;
        })"},
                          .grid = {"3", "1", "1"},
                          .arguments = {{"", "i32[3]:0"}},
                          .expected = {{"0", std::to_string(0x7FF7DEAD + 1)}}};
    CHECK(runOnDevice(spec, {}, {.threads = 1}).trace.launch().verdicts.at(0).wrong == 0);
}

TEST_CASE("Any number of threads gives the same trace and result, even for a kernel that races") {
    for (const auto& [spec, buffer] :
         {std::pair{mistake("lostUpdates", "20000", "32", {"i32[1]:0"}), "total"},
          {specOf("reference/kernels.cu", "collatzSteps", "300", "128", {"i32[38400]:i", "i32[38400]:0"}), "out"}}) {
        const auto alone = runOnDevice(spec, {buffer}, {.threads = 1});
        for (const unsigned threads : {2, 3, 8}) {
            const auto together = runOnDevice(spec, {buffer}, {.threads = threads});
            CHECK(together.trace.operations == alone.trace.operations);
            CHECK(together.dumps[0].bytes == alone.dumps[0].bytes);
        }
    }
    CHECK_THAT(
        faultOf(mistake("offByOne", "4000", "64", {"f32[1]:0", "f32[6400]:0", "1000000"}), {.threads = 8}).message,
        has("thread 0 of block 100 "));
}

TEST_CASE("What blocks print comes in their order") {
    std::string expected;
    for (int block = 0; block < 200; ++block)
        expected += fmt::format("{:3} {:.1f} of 10000000000%\n", block, block / 2.0);
    CHECK(runOnDevice(mistake("announce", "200", "64"), {}, {.threads = 4}).trace.output == expected);
}

TEST_CASE("No printed line is lost in silence") {
    const auto printed = [](const char* grid, const char* lines, const char* width, unsigned threads) {
        return runOnDevice(mistake("chatter", grid, "1024", {lines, width}), {}, {.threads = threads}).trace.output;
    };
    CHECK(std::ranges::count(printed("1", "100", "22", 1), '\n') == 102400);

    // Each block prints 5 MiB, in lines of 1,280 bytes.
    const std::string cut = printed("8", "4", "1279", 4);
    const std::string lastLines = cut.substr(cut.size() - 100);
    CHECK_THAT(lastLines, has(" 3\n[The kernel printed more than 16 MiB. The rest is left out.]\n"));
    CHECK(std::ranges::count(cut, '\n') == (16 << 20) / 1280 + 1);
    CHECK((cut == printed("8", "4", "1279", 1)));
}

TEST_CASE("Recursion without end overflows the stack, and says how to get a larger one") {
    const Finding fault = faultOf(mistake("bottomless", "1", "1", {"i32[1]:0"}));
    CHECK_THAT(fault.message + fault.fix, has("1,024 calls deep") && has("cudaLimitStackSize"));
}

TEST_CASE("Every preset runs a kernel, on its own SMs") {
    Runner runner;
    auto spec = specOf("reference/kernels.cu", "reduceShuffle", "400", "256", {"i32[102400]:1", "i32[1]:0"});
    spec.expected = {{"out", "102400"}};
    for (const auto& device : presets()) {
        const Trace trace = runner.run(spec, {device.id}).trace;
        CAPTURE(device.id);
        CHECK(trace.origin == Origin::Simulated);
        CHECK(trace.launch().verdicts.at(0).wrong == 0);
        CHECK(std::ranges::max(trace.launch().blocks, {}, &BlockRecord::sm).sm == device.smCount - 1);
    }
}

TEST_CASE("The probes stamp each block's start and each warp's exit, and leave the result as it is") {
    constexpr int blocks = 150;
    constexpr int slots = 3; // The start, and two warps
    const auto check = [](const std::string& kernel, std::vector<std::string> arguments, const std::string& expected) {
        const bool countsCycles = GENERATE(false, true);
        const int words = countsCycles ? 2 : 1;
        arguments.insert(arguments.end(), {fmt::format("u64[{}]:0", blocks * slots * words), std::to_string(slots)});
        auto spec = awkward(kernel, "10,5,3", "5,5,2", arguments);
        const auto module = ptx::parse(compileToPtx(spec.source, {90}).ptx);
        spec.source = {"probed.ptx",
                       ptx::print(withProbes(module, {{entriesNamed(module, kernel).at(0)->name, {3, countsCycles}}}))};
        checkResult(spec, "0", expected);

        std::vector<std::uint64_t> stamps(blocks * slots * words);
        std::memcpy(stamps.data(), runOnDevice(spec, {std::to_string(arguments.size() - 2)}).dumps.at(0).bytes.data(),
                    8 * stamps.size());
        for (int slot = 0; slot < blocks * slots; ++slot) {
            const auto stamp = stamps[slot * words];
            REQUIRE(static_cast<int>(stamp >> 48) == slot / slots % 132); // The simulator's stand-in for %smid
            REQUIRE(stamp << 16 > 0);
            if (slot % slots == 1) REQUIRE(stamp > stamps[(slot - 1) * words]);
        }
    };
    SECTION("exit in a function") { check("exitInFunction", {"i32[7500]:0", "7"}, "7"); }
    SECTION("a guarded exit") { check("exitInAssembly", {"i32[7500]:0"}, "i%2 ? 1 : 2"); }
    SECTION("recursion") { check("recurse", {"i32[7500]:0"}, "0xd8532110 >> 4*(i%8) & 15"); }
}

} // namespace
} // namespace gg::test
