#include "app/figures/program/program_figure.h"
#include "app/window/widgets/code_editor.h"
#include "tests/support/command.h"
#include "tests/support/fixtures.h"
#include "tests/support/window_driver.h"

#include <QTest>
#include <QtWidgets>

#include <ranges>

namespace gg::test {
namespace {

/// Right for its own launch, and out of bounds for any usual guess.
constexpr const char* pairsKernel = "__global__ void pairs(float* out, int n) {\n"
                                    "    __shared__ float both[2];\n"
                                    "    both[threadIdx.x] = n;\n"
                                    "    __syncthreads();\n"
                                    "    out[blockIdx.x * 2 + threadIdx.x] = both[1 - threadIdx.x];\n"
                                    "}\n";

struct FindingsWindow : WindowDriver {
    FindingsWindow() : WindowDriver({"sim:t4", {.detail = DetailOptions(), .checksHazards = true}}) {
        window.resize(1280, 720);
    }

    void fillIn(const QString& name, const QString& text) const {
        auto& field = find<QLineEdit>(name);
        field.selectAll();
        QTest::keyClick(&field, Qt::Key_Delete);
        QTest::keyClicks(&field, text);
        QTest::keyClick(&field, Qt::Key_Return);
        settle();
    }

    bool isInSight(const QString& label) const {
        return eventually([&] {
            const auto* found = lookFor<QLabel>(label);
            return found && found->visibleRegion().boundingRect().height() >= std::min(found->height(), 80);
        });
    }
};

} // namespace

TEST_CASE("A report marks a mistake's lines as a compiler would, and its JSON has them too") {
    const std::string program = fixture("mistakes/faulty/host-pointer.cu");
    const TempFolder folder;
    const auto captured = gridglass({"capture", program, "-o", folder / "t.ggtrace"});
    CHECK(captured.exitCode == 3);
    CHECK_THAT(captured.output, has("host-pointer.cu:6: fault: out-of-bounds: ") &&
                                    has("     6 |     if (i < n) out[i] = 2 * in[i];") &&
                                    has("--- 'in' gets a host address") && has("  fix: Pass memory from cudaMalloc"));
    const Json report = jsonOf({"report", folder / "t.ggtrace", "--json"}, 3);
    const Json& finding = report["findings"].at(0);
    CHECK(finding["file"] == "host-pointer.cu");
    CHECK(finding["lines"].size() == 2);
    CHECK(finding["cause"] == "host-pointer");
    CHECK(finding["severity"] == "fault");
    CHECK(report["launches"][0]["findings"][0]["message"] == finding["message"]);
}

TEST_CASE("--guess follows the file's own launch, and a fault under a guess is not the user's") {
    const TempFolder folder;
    writeFile(folder / "alone.cu", pairsKernel);
    writeFile(folder / "whole.cu",
              std::string(pairsKernel) + "int main() { float* d; cudaMalloc(&d, 16); pairs<<<2,2>>>(d, 4); }");
    const Json whole = jsonOf({"run", folder / "whole.cu", "--guess", "--json"});
    CHECK(whole["launches"][0]["block"] == Json{2, 1, 1});
    CHECK(whole["findings"].empty());
    const Json alone = jsonOf({"run", folder / "alone.cu", "--guess", "--json"}, 3)["findings"].at(0);
    CHECK_THAT(alone["message"].get<std::string>(), has("Our guess does not fit"));
    CHECK(alone["severity"] == "advice");
    CHECK(jsonOf({"run", folder / "alone.cu", "--guess", "--block", "2", "--grid", "3", "--json"})["findings"].empty());
    CHECK_THAT(refusalOf({"run", folder / "whole.cu", "--guess", "--arg", "m=1"}), has("m"));
}

TEST_CASE("A finding in code with no lines names none, and stands at its kernel") {
    const TempFolder folder;
    writeFile(folder / "bare.ptx",
              ".version 8.0\n.target sm_75\n.address_size 64\n.visible .entry bare(.param .u64 out) {\n"
              ".reg .b64 %rd; .reg .b32 %r; ld.param.u64 %rd, [out]; mov.u32 %r, %tid.x;\n"
              "st.global.u32 [%rd], %r; ret; }\n");
    const Json finding =
        jsonOf({"run", folder / "bare.ptx", "--block", "64", "--arg", "i32[1]:0", "--json"})["findings"].at(0);
    CHECK(finding["line"] == 4);
    CHECK_THAT(finding["message"].get<std::string>(), !has("line 0"));
}

TEST_CASE_METHOD(FindingsWindow, "A file with a main() offers to run, and its mistake is then marked and in sight",
                 "[window]") {
    open(fixture("mistakes/faulty/read-before-sync.cu"));
    CHECK_THAT(text("What is guessed"), has("the file's own launch"));
    CHECK(session.findings.all().empty());
    QTest::mouseClick(&find<QPushButton>("Run the whole program"), Qt::LeftButton);
    REQUIRE(eventually([&] { return !session.findings.all().empty(); }));
    CHECK(isInSight("Finding"));
    CHECK_THAT(text("Finding"), has("the host reads 'h'") && has("Fix: Call cudaStreamSynchronize(s)"));
    const ProgramFigure timeline(session.programs.current()->timeline, session.view.programView(), session.view.theme(),
                                 {900, 400});
    CHECK(std::ranges::any_of(std::views::iota(100, 900),
                              [&](int x) { return timeline.findingAt(QPointF(x, 48)) != nullptr; }));

    QTest::mouseClick(&find<QLabel>("Finding"), Qt::LeftButton);
    auto& editor = find<QsciScintilla>("Source code");
    CHECK(editor.isVisible());
    const Finding finding = session.findings.all().at(0);
    CHECK_THAT(editor.annotation(finding.line - 1).toStdString(), has("the host reads"));
    CHECK_THAT(editor.annotation(finding.marks.at(1).place.line - 1).toStdString(), has("only queues"));

    editor.insertAt("\n", 0, 0); // The lines of the run no longer hold.
    CHECK(eventually([&] { return session.findings.all().empty() && lookFor<QPushButton>("Run the program again"); }));
}

TEST_CASE_METHOD(FindingsWindow, "A guess that does not fit is told as ours, and what the user types is remembered",
                 "[window]") {
    const TempFolder folder;
    writeFile(folder / "alone.cu", pairsKernel);
    open(folder / "alone.cu");
    CHECK(isInSight("Problem"));
    CHECK_THAT(text("Problem"), has("Our guess does not fit"));
    CHECK(find<QLabel>("Problem").property("role") == "caution");
    fillIn("block", "2");
    fillIn("n", "7");
    open("lesson:vector-add");
    open(folder / "alone.cu");
    CHECK(text("Problem").empty());
    CHECK(session.runs.current()->launch.shape.block.x == 2);
    CHECK(session.document.spec().arguments.at(1).spec == "7");
    fillIn("n", "");
    CHECK(eventually([&] {
        return session.document.spec().arguments.size() == 2 && session.document.spec().arguments[1].isGuessed;
    }));
}

} // namespace gg::test
