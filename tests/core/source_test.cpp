#include "core/base/text.h"
#include "core/binding/npy.h"
#include "core/device/presets.h"
#include "core/launch_file/launch_file.h"
#include "core/lesson/course.h"
#include "core/run/runner.h"
#include "core/source/guess.h"
#include "core/source/source_text.h"
#include "tests/support/catch.h"
#include "tests/support/fixtures.h"

namespace gg::test {
namespace {

LaunchSpec fitted(Runner& runner, LaunchSpec spec) {
    const auto found = runner.kernels.describe(spec, preset(defaultPreset));
    spec.kernel = found.kernel;
    fitLaunch(spec, found.signature);
    return spec;
}

std::string argumentsText(const LaunchSpec& spec) {
    std::vector<std::string> parts;
    for (const auto& [name, text, isGuessed, isFromSource] : spec.arguments)
        parts.push_back(fmt::format("{}{}{}", name, isGuessed ? "~" : "=", text));
    return join(parts, " ");
}

TEST_CASE("Arguments are guessed from the signature, and the user's survive an edit") {
    Runner runner;
    LaunchSpec spec = fitted(
        runner, {{"k.cu", "__global__ void k(const float4* in, unsigned char out[], int n, float gain) {"
                          "int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) out[i] = gain * in[i].w; }"}});
    CHECK(argumentsText(spec) == "in~f32[4*N]:random out~u8[N]:0 n~N gain~1");
    CHECK(!runner.run(spec, {defaultPreset}).trace.launch().fault());

    spec.arguments[3] = {"gain", "2.5"};
    spec.source.text =
        "__global__ void renamed(const double* in, char* out, int n, float factor, int offset) { out[0] = *in; }";
    CHECK(argumentsText(fitted(runner, spec)) == "in~f64[N]:random out~i8[N]:0 n~N factor=2.5 offset~0");

    for (const char* kernel : {"matAddRowsOnX", "matMulTiled", "histogram"}) {
        CAPTURE(kernel);
        CHECK(!runner.run(fitted(runner, {Source::read(fixture("reference/kernels.cu")), kernel}), {defaultPreset})
                   .trace.launch()
                   .fault());
    }
}

TEST_CASE("A file whose host headers are missing yields its kernels, with a note") {
    Runner runner;
    const LaunchSpec spec = fitted(runner, openSource(fixture("kernels/extension.cu")));
    CHECK(spec.kernel == "scaled<float>");
    CHECK_THAT(runner.run(spec, {defaultPreset}).trace.launch().sourceNote, has("for PyTorch"));

    // A mistake in a kernel is still the user's to see.
    try {
        compileToPtx({"k.cu", "#include <absent.h>\n\n__global__ void k() { oops; }"}, {90});
        FAIL("It compiled");
    } catch (const Refusal& refusal) {
        CHECK_THAT(refusal.what(), has("absent.h was not found"));
        CHECK(diagnosticsIn(refusal.what(), "k.cu").at(0).line == 3);
    }
}

TEST_CASE("A file with no includes may use what nvcc always declares") {
    CHECK_THAT(compileToPtx({"k.cu", "__global__ void k(float* out, uint n) { out[n] = INFINITY; }"}, {90}).ptx,
               has(".entry"));
}

TEST_CASE("A program may be older or newer than C++20") {
    for (const std::string host :
         {"float lerp(float a, float, float) { return a; }", "consteval int one() { return 1; }"})
        CHECK_THAT(compileToPtx({"k.cu", "#include <math.h>\n__global__ void k() {}\n" + host}, {90}).ptx,
                   has(".entry"));
}

TEST_CASE("Line ends, marks, encodings and names make no difference") {
    const TempFolder folder;
    const Path place = folder / "Übung 1: a $(b) 'c'";
    create_directory(place);
    writeFile(place / "seven.h", "#define SEVEN 7\r\n");
    const std::string host = GENERATE("", "#include <stdio.h>\r\nint main() {}\r\n");
    // Latin-1, then Shift JIS that ends in the byte of a backslash
    writeFile(place / "Ядро: 1.CU",
              "\xef\xbb\xbf// Gr\xfc\xdf"
              "e\r\n#include \"seven.h\"\r\n__global__ void k(int* out) { // \x95\x5c\r\n*out = SEVEN;\r\n}\r\n" +
                  host);
    LaunchSpec spec = openSource(place / "Ядро: 1.CU");
    spec.arguments = {{"out", "i32[1]:0"}};
    spec.expected = {{"out", "7"}};
    const Launch launch = Runner().run(spec, {defaultPreset, {.detail = DetailOptions()}}).trace.launch();
    CHECK(launch.verdicts.at(0).wrong == 0);
    CHECK(!launch.header);
    CHECK(std::ranges::count(launch.detail.value().sites, 4, &Site::line) > 0);
}

TEST_CASE("A lone CR ends a comment") {
    CHECK_THAT(compileToPtx({"k.cu", "// A kernel\r__global__ void k() {}\r"}, {90}).ptx, has(".entry"));
}

TEST_CASE("A launch file of format version 1 opens whole") {
    const LaunchSpec spec = openSource(fixture("formats/version-1.toml"));
    CHECK(spec.lesson.prompt == "A prompt");
    CHECK(spec.variables.at(0).step == 8);
    CHECK(evaluate(spec).defines == std::vector<std::string>{"UNUSED=1", "WIDTH=32"});
    const Launch launch = Runner().run(spec, {defaultPreset}).trace.launch();
    CHECK(launch.shape.sharedBytes == 16);
    CHECK(launch.verdicts.at(0).wrong == 0);
}

TEST_CASE("A saved launch opens as it was, also after its folder has moved") {
    const TempFolder folder;
    create_directories(folder / "here/headers");
    LaunchSpec spec = openSource("lesson:matrix-multiply");
    writeFile(folder / "here/m.cu", spec.source.text);
    spec.source = Source::read(folder / "here/m.cu");
    spec.includes = {folder / "here/headers"};
    spec.lesson.title = "A \"quoted\" \\ title";
    spec.arguments[0].spec = "offset(@" + (folder / "here/a.npy").string() + ", 1)";
    saveLaunchFile(spec, folder / "here/m.toml");
    rename(folder / "here", folder / "there");

    LaunchSpec opened = openSource(folder / "there/m.toml");
    CHECK(opened.includes == std::vector{(folder / "there/headers").string()});
    CHECK(opened.arguments[0].spec == "offset(@" + (folder / "there/a.npy").string() + ", 1)");
    opened.arguments[0] = spec.arguments[0];
    opened.lesson.id = spec.lesson.id;
    CHECK(Json(opened) == Json(spec));
}

TEST_CASE("Only an edit that a compiler passes over leaves a source the same", "[source]") {
    CHECK(withoutRemarks("/**/ // a\nint a; // b\nint /* c */ b;") == "\nint a;\nint b;");
    const auto [first, second] = GENERATE(table<const char*, const char*>({{"a/**/b", "ab"},
                                                                           {"a; /* \n */ b;", "a; b;"},
                                                                           {"a; /* b", "a;"},
                                                                           {"a; /*/", "a;"},
                                                                           {"f(\"// a\");", "f(\"// b\");"},
                                                                           {"// a \\\nb;", "// a\nb;"},
                                                                           {"\"a\\\r\n// b\"", "\"a\\\r\n// c\""},
                                                                           {"#include <a//b.h>", "#include <a//c.h>"},
                                                                           {"#define A/**/(x)", "#define A(x)"}}));
    CAPTURE(first);
    CHECK(withoutRemarks(first) != withoutRemarks(second));
}

} // namespace
} // namespace gg::test
