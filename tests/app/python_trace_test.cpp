// A trace of a Python kernel must serve where there is no Python. tests/python has the tests that use the frameworks.
#include "app/figures/program/program_figure.h"
#include "app/window/widgets/code_editor.h"
#include "core/capture/script_trace.h"
#include "core/device/presets.h"
#include "core/trace/trace_file.h"
#include "tests/support/catch.h"
#include "tests/support/fixtures.h"
#include "tests/support/window_driver.h"

#include <QTest>

namespace gg::test {
namespace {

LaunchSpec numbering() {
    const std::string ptx = R"(
        .version 8.0
        .target sm_80
        .address_size 64
        .visible .entry number(.param .u64 size, .param .u64 x) {
            .reg .b32 %r<2>;
            .reg .b64 %rd<3>;
            .loc 1 2 1
            mov.u32 %r1, %tid.x;
            ld.param.u64 %rd1, [x];
            mad.wide.u32 %rd2, %r1, 4, %rd1;
            st.global.u32 [%rd2], %r1;
            ret;
        }
        .file 1 "script.py")";
    const Prebuilt built{.compiler = "Numba",
                         .line = 1,
                         .ptx = ptx,
                         .parameters = {{"x.size", Element::I64, false, true}, {"x", Element::I32, true}}};
    const Snapshot arguments{
        {.name = "x.size", .scalar = std::string(8, '\0')},
        {.name = "x", .scalar = std::string(8, '\0'), .pointers = {{0, 2, 0}}},
        {.name = "x",
         .buffer = Contents{.element = Element::I32, .count = 64, .data = std::string(256, '\0'), .shape = {8, 8}},
         .mayBeWritten = true,
         .role = BoundArgument::Role::Pointee}};
    return {.source = {"script.py", "def number(x):\n    x.flat[cuda.threadIdx.x] = cuda.threadIdx.x\n", {}, built},
            .block = {"32", "1", "1"},
            .captured = std::make_shared<const Snapshot>(arguments)};
}

TEST_CASE("A saved Python kernel runs again in the window, which does not offer to edit it", "[window]") {
    const TempFolder folder;
    saveTrace(Runner().run(numbering(), {"sim:a100"}).trace, folder / "a.ggtrace");
    WindowDriver window({"sim:t4"});
    window.session.runs.showRecording(std::make_shared<Run>(openTrace(folder / "a.ggtrace")));
    QTest::mouseClick(&window.find("Run again"), Qt::LeftButton);
    window.session.document.edit([](LaunchSpec& spec) { spec.block[0] = "64"; });
    REQUIRE(eventually([&] { return window.session.runs.current()->launch.shape.block.x == 64; }));
    CHECK(window.session.runs.current()->trace.device.id == "sim:a100");

    window.press({"Ctrl+6"});
    CHECK(window.find<CodeEditor>("Source code").isReadOnly());
    CHECK(eventually([&] { return window.text("The launch") == "number[1, 64](x)"; }));
    CHECK(!window.lookFor("x.size"));

    window.open(fixture("reference/kernels.cu"));
    CHECK(!window.find<CodeEditor>("Source code").isReadOnly());
}

TEST_CASE("A Python kernel that does not fit is refused by name", "[model]") {
    Runner runner;
    LaunchSpec spec = numbering();
    CHECK_THROWS_WITH(runner.run(spec, {"sim:t4"}), has("Numba compiled this kernel for sm_80"));
    spec.source.prebuilt.value().parameters[0].element = Element::I32;
    CHECK_THROWS_WITH(Runner().run(spec, {"sim:a100"}), has("passes a kernel's arguments in a way"));
}

TEST_CASE("A script's timeline does not claim that it made no copies", "[model]") {
    const Trace run = Runner().run(numbering(), {"sim:a100"}).trace;
    ScriptTrace script(run.device, {}, false, {"script.py"});
    for (int k = 0; k < 2; ++k) script.add(run, {"script.py", 5});
    CHECK(script.trace.operations[1].startNs == run.launch().durationNs());
    const std::string summary = programSummary(ProgramTimeline(script.trace)).toStdString();
    CHECK_THAT(summary, has("2 launches"));
    CHECK_THAT(summary, !has("PCIe"));
}

} // namespace
} // namespace gg::test
