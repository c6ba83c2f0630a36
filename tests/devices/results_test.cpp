#include "core/base/process.h"
#include "core/lesson/course.h"
#include "tests/devices/device_under_test.h"
#include "tests/support/catch.h"
#include "tests/support/fixtures.h"

namespace gg::test {
namespace {

TEST_CASE("The reference cases give an H200's results, bit for bit") {
    const TempFolder folder;
    for (const Json& reference : referenceCases("cases.json")) {
        CAPTURE(reference["name"]);
        for (const RecordOptions& options : {RecordOptions(), RecordOptions{.detail = DetailOptions()}}) {
            writeFile(folder / "output",
                      runOnDevice(specOf(reference), {reference["output"].dump()}, options).dumps.at(0).bytes);
            CHECK_THAT(runCommand({"sha256sum", folder / "output"}).output, has(reference["sha256"]));
        }
    }
}

TEST_CASE("Every feature works") {
    for (const auto& spec : featureCases()) checkResult(spec, "0", "1");
}

TEST_CASE("Textures are addressed and filtered as documented") {
    const auto check = [](const std::string& kernel, std::vector<std::string> arguments, const std::string& expected) {
        arguments.insert(arguments.begin() + 1, "f32[64]:-1");
        checkResult(specOf("kernels/textures.cu", kernel, "1", "64", arguments), "out", expected, 1e-6);
    };
    check("fetch", {"texture(i32[100]:i, channels=2)"}, "i < 50 ? 2*i + 1 : 0");
    check("along", {"texture(f32[16]:i+1, width=16)", "-3.5", "1"}, "max(1, min(16, i - 3))");
    check("along", {"texture(f32[16]:i+1, width=16, border)", "-3.5", "1"}, "i >= 4 && i < 20 ? i - 3 : 0");
    check("along", {"texture(f32[32]:4*i, width=32, linear)", "0.5", "0.25"}, "i");
    check("along", {"texture(f32[8]:i, width=8, normalized, wrap)", "-15/16.0", "1/8.0"}, "i % 8");
    check("along", {"texture(f32[8]:i, width=8, normalized, mirror)", "1/16.0", "1/8.0"}, "i/8 % 2 ? 7 - i%8 : i%8");
    check("plane", {"texture(u8[64]:i, width=8, height=8, scaled)", "0.5"}, "i / 255.0");
    check("plane", {"texture(f32[81]:i, width=9, height=9, linear)", "1"}, "i/8*9 + i%8 + 5");
    check("volume", {"texture(f32[64]:i, width=4, height=4, depth=4)"}, "i/16 + i/4%4*4 + i%4*16");
    checkResult(
        specOf("kernels/arrays.cu", "layered", "1", "64", {"texture(f32[64]:i, width=16, layers=4)", "f32[64]:-1"}),
        "out", "i%4*16 + i/4");
    checkResult(specOf("kernels/arrays.cu", "doubleInPlace", "1", "64", {"surface(f32[64]:i, width=8, height=8)"}),
                "out", "2*i");
}

TEST_CASE("Early exits, recursion and a grid-wide barrier give the right results") {
    for (const char* n : {"1", "40", "127"})
        checkResult(awkward("returnBeforeBarrier", "50", "128", {fmt::format("i32[50*{}]:0", n), n}), "out",
                    fmt::format("1000 + {0} - 1 - i%{0}", n));
    checkResult(awkward("exitInFunction", "9,2", "50", {"i32[900]:0", "7"}), "out", "7");
    checkResult(awkward("exitInAssembly", "9", "50", {"i32[450]:0"}), "out", "i%2 ? 1 : 2");
    checkResult(awkward("recurse", "9", "50", {"i32[450]:0"}), "out", "0xd8532110 >> 4*(i%8) & 15");
    checkResult(specOf("kernels/grid_sync.cu", "", "16", "64", {"i32[16]:0", "i32[16]:0"}), "second", "(i+1)%16");
}

TEST_CASE("A run has the effects of one launch") {
    const auto spec = awkward("inPlace", "4", "64", {"i32[256]:i"});
    checkResult(spec, "data", "i+1");
    CHECK(runOnDevice(spec).trace.output == "launch 11\n");
    CHECK(runInDetail(spec).output == "launch 11\n");
}

TEST_CASE("printf formats as the host's does, but takes no precision from its arguments") {
    CHECK(runOnDevice(awkward("formats", "1", "1", {"0"})).trace.output ==
          "   7|8  |-2|0x10000000000|9223372036854775808|x|ab|(null)|0x1p+0|+1.23e+04| 99.4%|%.*f\n");
}

TEST_CASE("A fault is named, and the next run works") {
    const auto checkFault = [](const LaunchSpec& spec, FindingKind kind) {
        const Trace trace = runOnDevice(spec, {}, {.timeoutSeconds = 0.5}).trace;
        REQUIRE(trace.launch().fault());
        CHECK(trace.launch().fault()->kind == kind);
        checkResult(awkward("bounded", "2", "64", {"i32[128]:0"}), "out", "1");
        return *trace.launch().fault();
    };
    checkFault(awkward("wildStore", "1", "1", {"i32[1]:0", "1<<40"}), FindingKind::OutOfBounds);
    checkFault(awkward("misalignedStore", "1", "1", {"u8[8]:0"}), FindingKind::Misaligned);
    checkFault(awkward("endless", "1", "1", {"i32[1]:0"}), FindingKind::Timeout);

    const auto spec = awkward("failedAssert", "1", "32", {"5"});
    const Finding finding = checkFault(spec, FindingKind::Assert);
    CHECK_THAT(finding.message, has("thread (5,0,0)") || has("thread 5 "));
    CHECK(finding.line == lineOf(spec, "assert("));
}

TEST_CASE("A wrong result is reported even if the detail probes hide the race behind it") {
    auto checked = specOf("kernels/awkward.cu", "handOver", "1024", "512", {"i32[1024*512]:i+1", "i32[1024*512]:0"});

    checked.expected = {{"out", "i - i%512 + 512 - i%512"}};
    CHECK(runInDetail(checked).launch().verdicts.at(0).wrong > 0);
}

TEST_CASE("Every lesson is right as it comes, and wrong on a grid that is too small") {
    for (const Lesson& lesson : builtInCourse().lessons) {
        LaunchSpec spec = lesson.launch;
        CAPTURE(spec.lesson.id);
        const Trace trace = runOnDevice(spec).trace;
        if (spec.expected.empty()) continue;
        CHECK((trace.launch().verdicts.at(0).wrong > 0) == (spec.lesson.id == "find-the-bug"));
        // A reference kernel would run on the small grid too, and a buffer that follows the grid would shrink with it.
        if (spec.expected[0].value.starts_with("reference") ||
            spec.arguments[0].spec.find("grid.x") != std::string::npos)
            continue;
        spec.freeGrid = trace.launch().shape.grid;
        spec.freeGrid->x -= 1;
        // One kernel strides over its data, and so is right on any grid.
        CHECK((runOnDevice(spec).trace.launch().verdicts.at(0).wrong > 0) ==
              (spec.source.text.find("gridDim") == std::string::npos));
    }
}

} // namespace
} // namespace gg::test
