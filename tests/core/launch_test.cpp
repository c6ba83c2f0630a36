#include "core/binding/binding.h"
#include "core/binding/npy.h"
#include "core/launch/arguments.h"
#include "core/lesson/course.h"
#include "tests/support/catch.h"
#include "tests/support/fixtures.h"

#include <cstring>

namespace gg::test {
namespace {

Number valueOf(std::string_view text) { return Expression(text, {{"N", 1000}, {"half", 0.5}}).value(); }

template <class T> std::vector<T> elementsOf(const Contents& contents) {
    std::vector<T> elements(contents.count);
    contents.writeTo({reinterpret_cast<char*>(elements.data()), static_cast<std::size_t>(contents.bytes())});
    return elements;
}

std::vector<BoundArgument> bindAll(const std::vector<std::string>& texts) {
    LaunchSpec spec;
    for (const auto& text : texts) spec.arguments.push_back(parseArgument(text));
    return bindArguments(
        spec, {{"N", 4}},
        {{"data", Parameter::Kind::Pointer, Element::I64}, {"n"}, {"scale", Parameter::Kind::Scalar, Element::F32}});
}

TEST_CASE("Expressions follow C") {
    const std::vector<std::pair<const char*, Number>> cases{{"7/2", 3},
                                                            {"7/2.0", 3.5},
                                                            {"-7/2", -3},
                                                            {"-7%3", -1},
                                                            {"1+2*3", 7},
                                                            {"10-3-2", 5},
                                                            {"1<<2+1", 8},
                                                            {"6&3==3", 0},
                                                            {"1||0&&0", 1},
                                                            {"0?1:0?2:3", 3},
                                                            {"1?2:3.0", 2.0},
                                                            {"half<1", 1},
                                                            {"!half", 0},
                                                            {"half&&2", 1},
                                                            {"~0", -1},
                                                            {"0x1e+1", 31},
                                                            {"010", 8},
                                                            {"1e3", 1000.0},
                                                            {".5f", 0.5},
                                                            {"5u", 5},
                                                            {"ceil_div(N,256)", 4},
                                                            {"min(N,half)", 0.5},
                                                            {"sqrt(16)", 4.0},
                                                            {"9007199254740993+0", std::int64_t{9007199254740993}},
                                                            {"0&&1/0", 0},
                                                            {"9223372036854775807+1", INT64_MIN}};
    for (const auto& [text, value] : cases) {
        CAPTURE(text);
        CHECK(numberText(valueOf(text)) == numberText(value));
    }
}

TEST_CASE("A bad expression names its cause") {
    CHECK_THROWS_WITH(valueOf("M+1"), has("--set M="));
    CHECK_THROWS_WITH(valueOf("N/(N-1000)"), has("division by zero"));
    CHECK_THROWS_WITH(valueOf("half%2"), has("% needs whole numbers"));
    CHECK_THROWS_WITH(valueOf("(1+2"), has("')' is missing"));
    CHECK_THROWS_WITH(valueOf("1 2"), has("'2' is not expected"));
    CHECK_THROWS_WITH(valueOf("1<<64"), has("shift"));
    CHECK_THROWS_WITH(valueOf("i"), has("only in a buffer's fill"));
    CHECK_THROWS_WITH(valueOf(std::string(100000, '(')), has("nested more than 200 deep"));
}

TEST_CASE("A bound expression keeps its meaning without its variables") {
    const Expression bound(Expression("1-N + x/2", {{"N", -3}, {"x", 1.0}}).boundText(), {});
    CHECK(bound.value() == Number(4.5));
}

TEST_CASE("Buffers are filled as C would") {
    CHECK(elementsOf<float>({Element::F32, 4, "i/3"}) == std::vector<float>{0, 0, 0, 1});
    CHECK(elementsOf<std::uint8_t>({Element::U8, 3, "255+i"}) == std::vector<std::uint8_t>{255, 0, 1});
    CHECK(elementsOf<int>({Element::I32, 3, "i ? 6/i : -1"}) == std::vector{-1, 6, 3});
    CHECK(elementsOf<int>({Element::I32, 2, "6/(2-i)"}) == std::vector{3, 6});
    CHECK(elementsOf<std::uint16_t>({Element::F16, 2, "1+i"}) == std::vector<std::uint16_t>{0x3c00, 0x4000});
    CHECK(elementsOf<std::uint16_t>({Element::BF16, 2, "257+2*i"}) == std::vector<std::uint16_t>{0x4380, 0x4382});
    CHECK(elementsOf<int>({Element::I32, 300001, "i"}).back() == 300000);
    const auto random = elementsOf<float>({Element::F32, 1000, "random", 1});
    CHECK(random == elementsOf<float>({Element::F32, 1000, "random", 1}));
    CHECK(random != elementsOf<float>({Element::F32, 1000, "random", 2}));
    CHECK(std::ranges::max(random) < 1);
    CHECK(std::ranges::max(elementsOf<std::uint16_t>({Element::F16, 100'000, "random"})) < 0x3c00);
    CHECK(std::ranges::max(elementsOf<std::uint16_t>({Element::BF16, 100'000, "random"})) < 0x3f80);
}

TEST_CASE("A verdict counts the wrong elements and shows the first") {
    const auto verdict = [](const std::vector<float>& got, double tolerance) {
        const std::vector<float> expected{1, 200, 3};
        const auto bytes = [](const auto& values) {
            return std::span(reinterpret_cast<const char*>(values.data()), 12);
        };
        return compareElements(Element::F32, bytes(got), bytes(expected), tolerance);
    };
    CHECK(verdict({1, 0, NAN}, 0) == Verdict{"", 3, 2, 1, "0", "200"});
    CHECK(verdict({1, 200.1F, 3}, 1e-3).wrong == 0);
    CHECK(verdict({1, 200.1F, 3}, 0).wrong == 1);
}

TEST_CASE("Sizes are read in all their spellings") {
    for (const char* text : {"16,4", "16x4", "16 × 4", "(16, 4)", "dim3(16,4)"})
        CHECK(parseAxes(text) == AxisExpressions{"16", "4", "1"});
    CHECK(parseAxes("0x10")[0] == "0x10");
    CHECK(parseAxes("(N+1)/2, min(N,(3))") == AxisExpressions{"(N+1)/2", "min(N,(3))", "1"});
    CHECK_THROWS_WITH(parseAxes("1,2,3,4"), has("not a size"));
    CHECK_THROWS_WITH(parseAxes("1" + std::string(2000, ' ') + "+1"), has("at most 2,000"));
}

TEST_CASE("Arguments are bound by name and by position") {
    const auto bound = bindAll({"scale=1/2.0", "f32[N*2]:i==N", "N"});
    CHECK(elementsOf<float>(bound[0].buffer.value()) == std::vector<float>{0, 0, 0, 0, 1, 0, 0, 0});
    CHECK(bound[1].scalar == std::string("\4\0\0\0", 4));
    CHECK(bound[2].scalar == std::string("\0\0\0\x3f", 4));

    CHECK_THROWS_WITH(bindAll({"f32[1]:0", "1"}), has("scale has no argument"));
    CHECK_THROWS_WITH(bindAll({"f32[1]:0", "1", "2", "3"}), has("one too many"));
    CHECK_THROWS_WITH(bindAll({"size=1"}), has("parameters are data, n, scale"));
    CHECK_THROWS_WITH(bindAll({"7", "1", "2"}), has("it is a pointer"));
    CHECK_THROWS_WITH(bindAll({"f32[1]:0", "i32[1]:0", "2"}), has("it is a scalar"));
    CHECK_THROWS_WITH(bindAll({"float[1]:0", "1", "2"}), has("not an element type"));
    CHECK_THROWS_WITH(bindAll({"f32[1]:0", "1<<32", "2"}), has("does not fit"));
}

TEST_CASE("NumPy files are written and read") {
    const TempFolder folder;
    const std::string file = npyBytes(Element::I16, "aabbcc");
    CHECK_THAT(file, has("'descr': '<i2', 'fortran_order': False, 'shape': (3,)"));
    CHECK(file.size() % 64 == 6);
    writeFile(folder / "a.npy", file);
    CHECK(readNpy(folder / "a.npy") == Contents{Element::I16, 3, "", 0, "aabbcc"});
    writeFile(folder / "a.npy", file.substr(0, file.size() - 1));
    CHECK_THROWS_WITH(readNpy(folder / "a.npy"), has("does not match its shape"));
    writeFile(folder / "a.npy", npyBytes(Element::I16, ""));
    CHECK_THROWS_WITH(readNpy(folder / "a.npy"), has("no elements"));
}

TEST_CASE("A lesson's variables drive its shape and its macros") {
    auto spec = openSource("lesson:matrix-multiply");
    spec.set("TILE", "32");
    spec.set("N", "100");
    CHECK(evaluate(spec).shape == Shape{{4, 4}, {32, 32}});
    CHECK(evaluate(spec).defines == std::vector<std::string>{"TILE=32"});
    spec.set("TILE", "12");
    CHECK_THROWS_WITH(evaluate(spec), has("one of 4, 8, 16, 32"));
    CHECK(evaluate(openSource("lesson:matrix-add")).shape == Shape{{64, 64}, {16, 16}});
}

TEST_CASE("A launch file's mistakes are named with their line") {
    const TempFolder folder;
    writeFile(folder / "k.cu", "");
    const auto open = [&](const std::string& rest) {
        writeFile(folder / "k.toml", "source = 'k.cu'\ngrid = 4\n" + rest);
        return openSource(folder / "k.toml");
    };
    CHECK(evaluate(open("block = '8x8'")).shape == Shape{{4}, {8, 8}});
    CHECK_THROWS_WITH(open("blok = 8"), has("line 3: the key blok"));
    CHECK_THROWS_WITH(open("block = [8]"), has("line 3: expected a string"));
    CHECK_THROWS_WITH(open("block = "), has("line 3"));
    CHECK_THROWS_WITH(open(""), has("block is missing"));
    CHECK_THROWS_WITH(open("version = 99"), has("newer version"));
}

} // namespace
} // namespace gg::test
