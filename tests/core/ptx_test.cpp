#include "core/compile/compiler.h"
#include "core/ptx/link.h"
#include "core/ptx/parser.h"
#include "core/ptx/printer.h"
#include "core/ptx/writes.h"
#include "tests/support/catch.h"
#include "tests/support/fixtures.h"

namespace gg::test {
namespace {

ptx::Instruction instructionOf(std::string_view text) {
    return std::get<ptx::Instruction>(ptx::parseStatements(text).at(0));
}

std::vector<bool> writtenBy(const std::string& cuda) {
    const auto module = ptx::parse(compileToPtx({"k.cu", cuda}, {90}).ptx);
    return ptx::parametersWrittenThrough(*module.entries().at(0));
}

TEST_CASE("An instruction is taken apart") {
    const auto load = instructionOf("@!%p1 ld.global.L2::128B.v2.f32 {%f1, _}, [ %rd1 + -8 ];");
    CHECK(load.guard == ptx::Operand{.text = "%p1", .negated = true});
    CHECK(load.opcode == "ld");
    CHECK(load.modifiers == std::vector<std::string>{".global", ".L2::128B", ".v2", ".f32"});
    CHECK(load.operands.at(0).parts.at(1).text == "_");
    CHECK(load.operands.at(1).parts.at(0) == ptx::Operand{.text = "%rd1", .offset = "+ -8"});

    CHECK(instructionOf("shfl.sync.down.b32 a|p, %r1, 1, 31, -1;").operands.at(0).kind == ptx::Operand::Kind::Pair);
    CHECK(instructionOf("mov.u32 r, %tid.x;").operands.at(1).text == "%tid.x");
    CHECK(instructionOf("and.b32 a, b, (1<<4)-1;").operands.at(2).text == "(1<<4)-1");
    CHECK(instructionOf("call.uni (r), f, (a, b);").operands.at(2).parts.size() == 2);
}

TEST_CASE("Declarations know their size") {
    const auto bytes = [](std::string_view text) {
        return std::get<ptx::Variable>(ptx::parseStatements(text).at(0)).bytes();
    };
    CHECK(bytes(".shared .align 4 .b8 tile[4096];") == 4096);
    CHECK(bytes(".const .v4 .f32 table[2][3];") == 96);
    CHECK(bytes(".reg.f16x2 h;") == 4);
    CHECK(bytes(".param .u64 .ptr .global .align 16 p;") == 8);
    CHECK(ptx::parseStatements(".reg .b32 a, b<3>;").size() == 2);
}

TEST_CASE("Printing and parsing again gives the same module") {
    for (const char* file :
         {"reference/kernels.cu", "kernels/awkward.cu", "kernels/grid_sync.cu", "kernels/handwritten.ptx"}) {
        for (const int architecture : {75, 120}) {
            CAPTURE(file, architecture);
            const auto module = ptx::parse(compileToPtx(Source::read(fixture(file)), {architecture}).ptx);
            CHECK(!module.entries().empty());
            CHECK((ptx::parse(ptx::print(module)) == module));
        }
    }
}

TEST_CASE("Bad PTX is refused with its line") {
    CHECK_THROWS_WITH(ptx::parse(".version 8.0\n.entry k() {\n mov.u32 %r1 %r2; }"), has("line 3"));
    CHECK_THROWS_WITH(ptx::parse(".entry k() { ret;"), has("the end of the file"));
    CHECK_THROWS_WITH(ptx::parse("/* open"), has("not closed"));
    CHECK_THROWS_WITH(ptx::parseStatements("ld a, " + std::string(5000, '[')), has("16 nested"));
    CHECK_THROWS_WITH(ptx::parseStatements(".reg " + join(std::vector<std::string>(99, ".b32"), " ") + " x;"),
                      has("a name"));
}

TEST_CASE("Units are not linked if a file's number is none") {
    const std::string number = GENERATE("x", "99999999999");
    CHECK_THROWS_WITH(ptx::link({".version 9.0\n.file " + number + " \"k.cu\"\n"}),
                      has("line 2") && has("a file's number"));
}

TEST_CASE("Linking leaves an instruction without its operands for ptxas to refuse") {
    const std::string unit = ".version 9.0\n.visible .entry k() { mov; }\n";
    CHECK(ptx::withEntriesOf(ptx::parse(unit), ptx::link({unit})).entries().size() == 1);
}

TEST_CASE("A buffer counts as written unless it certainly is not") {
    CHECK(writtenBy("__global__ void k(float* a, float* b) { b[threadIdx.x] = a[threadIdx.x]; }") ==
          std::vector{false, true});
    CHECK(writtenBy("__global__ void k(int* index, int* bins) { atomicAdd(bins + index[0], 1); }") ==
          std::vector{false, true});
    CHECK(writtenBy("__global__ void k(int* a, int* b) { *(threadIdx.x ? a : b) = 1; }") == std::vector{true, true});
    CHECK(writtenBy("__global__ void k(int* a, int** out) { *out = a; }") == std::vector{true, true});
    CHECK(writtenBy("__device__ __noinline__ void f(int* p) { *p = 1; } __global__ void k(int* a) { f(a); }") ==
          std::vector{true});
}

} // namespace
} // namespace gg::test
