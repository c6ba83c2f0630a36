// Sources as people really save them: in any encoding, under any name, and pasted from anywhere.
#include "core/capture/capture.h"
#include "core/device/presets.h"
#include "core/lesson/course.h"
#include "tests/support/catch.h"

namespace gg::test {
namespace {

/// An array of that name, whose elements count from 1 to 255 unless a byte in a comment hides some of them.
std::string numbersBetweenComments(const std::string& name) {
    std::string text = fmt::format("__device__ const unsigned char {}[255] = {{\n", name);
    for (int number = 1; number <= 255; ++number) {
        const auto byte = static_cast<char>(number);
        // A line's end ends a // comment, and a backslash before one continues it, unless it is part of a character.
        const char* lead = byte == '\\' ? "\x95" : "";
        text += fmt::format("/* {0} */ // {1}{0}\n{2},\n", byte, lead, number);
    }
    return text + "};\n";
}

/// A string of that name with the bytes from 1 to 255.
std::string stringOfAllBytes(const std::string& name) {
    std::string text = fmt::format("__device__ const unsigned char {}[] = \"", name);
    for (int number = 1; number <= 255; ++number) {
        const auto byte = static_cast<char>(number);
        const bool needsEscape = std::string_view("\n\r\"\\").find(byte) != std::string::npos;
        text += needsEscape ? fmt::format("\\{:03o}", number) : std::string(1, byte);
    }
    return text + "\";\n";
}

/// Writes a source with a header, each with every byte in comments and in strings. Its kernel counts the right ones.
Path sourceWithAllBytes(const Path& folder, const std::string& name, const std::string& hostCode) {
    create_directories(folder / "inner");
    writeFile(folder / "inner/bytes.h", "#pragma once\n" + numbersBetweenComments("a") + stringOfAllBytes("b"));
    writeFile(folder / "outer.h", "#include \"inner/bytes.h\"\n");
    writeFile(folder / name, "#include \"outer.h\"\n#include \"inner/bytes.h\"\n" + numbersBetweenComments("c") +
                                 stringOfAllBytes("d") +
                                 "#if 0\n\xff\n#endif\n"
                                 "__device__ const unsigned char raw[] = R\"x(\"//\xff)x\";\n"
                                 "__global__ void count(int* out) {\n"
                                 "    int i = threadIdx.x, byte = i + 1;\n"
                                 "    out[i] = (a[i] == byte) + (b[i] == byte) + (c[i] == byte) + (d[i] == byte) +\n"
                                 "             (sizeof raw == 5 && raw[3] == 255);\n}\n" +
                                 hostCode);
    return folder / name;
}

const std::string oddName = "a \"b\" \\c 'd' $(e) `f`, \xff;#%";

TEST_CASE("Any byte may stand in a comment or a string, and any character in a name, with either compiler") {
    const TempFolder folder;
    const std::string hostCode = GENERATE("", "int main() {}\n");
    LaunchSpec spec = openSource(sourceWithAllBytes(folder / oddName, oddName + ".cu", hostCode));
    spec.block[0] = "255";
    spec.arguments = {{"out", "i32[255]:0"}};
    spec.expected = {{"out", "5"}};
    const Launch launch = Runner().run(spec, {defaultPreset}).trace.launch();
    CHECK(launch.verdicts.at(0).wrong == 0);
    CHECK(!launch.header);
}

TEST_CASE("A whole program takes any byte and any name too") {
    const TempFolder folder;
    const Path source = sourceWithAllBytes(folder / oddName, oddName + ".cu",
                                           "#include <stdio.h>\nint main() {\n"
                                           "    int *out, sum = 0;\n    cudaMallocManaged(&out, 255 * sizeof(int));\n"
                                           "    count<<<1, 255>>>(out);\n    cudaDeviceSynchronize();\n"
                                           "    for (int i = 0; i < 255; ++i) sum += out[i];\n"
                                           "    printf(\"\xff %d\", sum);\n}\n");
    const Path before = std::filesystem::current_path();
    current_path(source.parent_path());
    Runner runner;
    std::string output;
    CHECK_NOTHROW(output =
                      captureProgram(runner, {.sources = {Source::read(source)}, .input = ""}, {defaultPreset}).output);
    current_path(before);
    CHECK(output == "\xff 1275");
}

TEST_CASE("A kernel is found in a header whose name is not ASCII, and PTX may have any byte in a comment") {
    const TempFolder folder;
    writeFile(folder / "ядро.cuh", "__global__ void k(int* out) { *out = 1; }");
    Runner runner;
    LaunchSpec spec{.source = {"k.cu", "#include \"ядро.cuh\"", folder / ""}, .arguments = {{"", "i32[1]:0"}}};
    CHECK_THAT(runner.run(spec, {defaultPreset}).trace.launch().header.value().text, has("*out = 1"));

    spec.source = {"k.ptx", "// Я \xff\n/* \x80 */\n" + compileToPtx(spec.source, {90}).ptx};
    CHECK(runner.run(spec, {defaultPreset}).trace.launch().kernel == "k");
}

TEST_CASE("Parameters keep their names in a file whose lines end in CR alone") {
    const LaunchSpec spec{.source = {"k.cu", "// A comment\r__global__ void k(int* out) {}\r"}};
    CHECK(KernelCache().describe(spec, preset(defaultPreset)).signature.parameters.at(0).name == "out");
}

std::string failureOf(const std::string& text) {
    try {
        compileToPtx({"k.cu", text}, {90});
    } catch (const Refusal& refusal) {
        return refusal.what();
    }
    return "It compiles.";
}

TEST_CASE("A pasted character is named with its line and its column") {
    const auto failure = [](const std::string& statement) {
        return failureOf("__global__ void k(int* p) {\n/* é */" + statement + "\n}");
    };
    CHECK_THAT(failure("\u00a0*p = 1;"),
               has("k.cu(2): error: Column 8 has a no-break space (U+00A0). Type an ordinary space in its place."));
    CHECK_THAT(failure("*p\u200b = 1;"), has("k.cu(2): error: Column 10 has a zero-width space (U+200B). Delete it."));
    CHECK_THAT(failure("printf(“a”);"), has("Column 15 has a curly quote (U+201C). Type \" in") && has("Column 17"));
    CHECK_THAT(failure("*p = ‘a’;"), has("a curly quote (U+2018). Type ' in"));
    CHECK_THAT(failure("*p = 2 – 1;"), has("a dash (U+2013). Type - in"));
    CHECK_THAT(failure("*p = −1;"), has("a minus sign (U+2212)"));
    CHECK_THAT(failure("*p = 1；"), has("a full-width character (U+FF1B). Type ; in"));
    CHECK_THAT(failure("\xa0*p = 1;"), has("Column 8 has the byte 0xA0"));
    CHECK_THAT(failure("*p = 1;\xff"), has("Column 15 has the byte 0xFF"));
    CHECK(diagnosticsIn(failure("\u00a0"), "k.cu").at(0).line == 2);

    const TempFolder folder;
    writeFile(folder / "h.h", "\n#define N 2 × 3");
    CHECK_THAT(compileFailure({"k.cu", "#include \"h.h\"", folder / ""}, {}, "log"),
               has("h.h(2): error: Column 13 has a multiplication sign") && has("\nlog"));
    CHECK_THROWS_WITH(Expression("−5", {}), has("Column 1 has a minus sign"));
    writeFile(folder / "k.toml", "grid = 1\nsource = “k.cu”");
    CHECK_THROWS_WITH(openSource(folder / "k.toml"), has("line 2: Column 10 has a curly quote"));
}

TEST_CASE("A notebook's line is named") {
    const std::string kernel = "__global__ void k() {}\n";
    CHECK_THAT(failureOf("%%writefile a.cu\n" + kernel),
               has("k.cu(1): error: %%writefile is a command for a notebook"));
    CHECK_THAT(failureOf("%load_ext nvcc4jupyter\n%%cuda\n" + kernel),
               has("(1): error: %load_ext") && has("(2): error: %%cuda"));
    CHECK_THAT(failureOf(kernel + "!nvcc a.cu\n!./a.out"), has("(2): error: !nvcc") && has("(3): error: !./a.out"));
    CHECK_THAT(failureOf("```cuda\n" + kernel + "```"), has("(1): error: This line is a Markdown fence"));
}

TEST_CASE("What is allowed in a file is never blamed on pasting, even when something else is wrong with it") {
    const std::string allowed = "// “a”\u00a0–\n#if 0\n%%cuda\n“b”\n#endif\n"
                                "#define NOT(x) \\\n!x\n"
                                "constexpr bool no =\n!true;\n"
                                "__global__ void k(int* p, int size) {\n"
                                "    printf(\"“c”\" R\"(\n%%d “e”\n)\", L'–', 1'000);\n"
                                "    *p = size\n%3;\n!p ? 0 : ++*p;\n}\n";
    CHECK(failureOf(allowed) == "It compiles.");
    CHECK(compileFailure({"k.cu", allowed}, {}, "log") == "k.cu does not compile:\nlog");
    CHECK(failureOf("__global__ void k(int* p, int größe) { *p = größe; }") == "It compiles.");
}

} // namespace
} // namespace gg::test
