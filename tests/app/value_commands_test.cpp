// inspect, origin, --expect and the figures of values, from the command line.
#include "core/binding/data_file.h"
#include "tests/support/command.h"
#include "tests/support/fixtures.h"

#include <QImageReader>

namespace gg::test {
namespace {

std::vector<std::string> onPlantedScan(const std::string& command, const std::vector<std::string>& more) {
    std::vector<std::string> words{command,    fixture("kernels/planted.cu"),
                                   "--kernel", "scan",
                                   "--grid",   "1",
                                   "--block",  "32",
                                   "--arg",    "in=i32[32]:i+1",
                                   "--arg",    "out=i32[32]:0"};
    words.insert(words.end(), more.begin(), more.end());
    return words;
}

TEST_CASE("inspect and origin print the values, and name what is wrong with a question") {
    const Json shown = jsonOf(onPlantedScan("inspect", {"--line", "77", "--pass", "2", "--json"}));
    CHECK(shown["threads"][5]["variables"] ==
          Json{{"in", "&in[0]"}, {"out", "&out[0]"}, {"t", 5}, {"d", 2}, {"left", 7}});
    CHECK(shown["shared"]["s"][5] == 11);

    const Json origin = jsonOf(onPlantedScan("origin", {"--element", "out[2]", "--json"}));
    CHECK((origin["value"] == 5 && origin["block"] == 0 && origin["thread"] == 2 && origin["line"] == 79));
    CHECK(origin["inputs"] == Json::parse(R"([{"buffer": "in", "index": 1}, {"buffer": "in", "index": 2}])"));

    CHECK_THAT(refusalOf(onPlantedScan("inspect", {"--line", "1"})), has("line 1"));
    CHECK_THAT(refusalOf(onPlantedScan("inspect", {"--line", "77", "--select", "1"})), has("block 1"));
    CHECK_THAT(refusalOf(onPlantedScan("origin", {"--element", "result[0]"})), has("result"));
}

TEST_CASE("A buffer is held against an expression, a file or a reference kernel") {
    const TempFolder folder;
    writeDataFile(folder / "sums.npy", {.element = Element::I64, .count = 32, .fill = "(i+1)*(i+2)/2"});
    for (const std::string& expected :
         {std::string("in[i]*(in[i]+1)/2"), "@" + (folder / "sums.npy").string(), std::string("reference(plainScan)")})
        CHECK_THAT(gridglass(onPlantedScan("run", {"--expect", "out=" + expected})).output, has("out[1] is 2, not 3"));
    CHECK_THAT(refusalOf(onPlantedScan("run", {"--expect", "out=in[i+1]"})), has("in[32]"));
    CHECK_THAT(refusalOf(onPlantedScan("run", {"--expect", "out=reference(nothing)"})), has("nothing"));
}

TEST_CASE("A picture goes in and comes out") {
    const TempFolder folder;
    Contents picture{.element = Element::U8, .count = 72, .fill = "i", .shape = {4, 6, 3}, .isPicture = true};
    writeDataFile(folder / "in.png", picture);
    CHECK(gridglass({"run", fixture("kernels/planted.cu"), "--kernel", "brighten", "--grid", "3", "--block", "32",
                     "--arg", "@" + (folder / "in.png").string(), "--arg", "u8[72]", "--arg", "72", "--dump",
                     "out=" + (folder / "out.png").string()})
              .exitCode == 0);
    const QImage image(QString::fromStdString(folder / "out.png"));
    CHECK(image.size() == QSize(6, 4));
    CHECK(image.pixel(1, 2) == qRgb(99, 100, 101));
}

TEST_CASE("The steps in a released trace replay without the simulator") {
    const TempFolder folder;
    const auto [exitCode, output] = gridglass({"export", fixture("formats/version-1-steps.ggtrace"), "--view", "origin",
                                               "--element", "out[31]", "-o", folder / "f.svg"});
    CHECK(exitCode == 0);
    CHECK_THAT(output, !has("runs it now"));
    CHECK_THAT(readFile(folder / "f.svg"), has("out[31] = 527") && has("in[1 to 31]"));
}

TEST_CASE("Each view of values exports from a trace that keeps its steps, and one moves as a GIF") {
    const TempFolder folder;
    const std::string trace = folder / "t.ggtrace";
    REQUIRE(gridglass(onPlantedScan("run", {"--steps", "0", "-o", trace})).exitCode == 0);
    for (const auto& [view, text] : {std::pair{"step", "Where it came from"},
                                     {"code", "out[t] = s[t];"},
                                     {"variables", ">thread<"},
                                     {"arrays", ">527<"},
                                     {"history", "d = 16"},
                                     {"origin", "in[1 to 31]"}}) {
        CAPTURE(view);
        REQUIRE(gridglass({"export", trace, "--view", view, "--element", "out[31]", "-o", folder / "f.svg"}).exitCode ==
                0);
        CHECK_THAT(readFile(folder / "f.svg"), has(text) && has("imulat"));
    }
    REQUIRE(gridglass({"export", trace, "--view", "history", "--size", "600x400", "-o", folder / "f.gif"}).exitCode ==
            0);
    QImageReader gif(QString::fromStdString(folder / "f.gif"));
    const QImage first = gif.read();
    QImage last;
    while (gif.canRead()) last = gif.read();
    CHECK((!last.isNull() && last != first));
}

} // namespace
} // namespace gg::test
