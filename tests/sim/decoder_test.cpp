#include "core/base/error.h"
#include "core/compile/compiler.h"
#include "core/device/presets.h"
#include "core/ptx/parser.h"
#include "core/ptx/printer.h"
#include "core/sim/program.h"
#include "tests/devices/device_under_test.h"
#include "tests/support/catch.h"
#include "tests/support/fixtures.h"
#include "tests/support/opcode_forms.h"

#include <set>

namespace gg::test {
namespace {

/// Why the simulator refuses the module's entry, or nothing. The assembler is not asked, so it cannot refuse first.
std::string refusalOf(const ptx::Module& module, const ptx::Function& entry) {
    sim::GlobalMemory memory;
    sim::Variables variables;
    std::vector<std::string> arguments;
    for (const auto& parameter : entry.parameters) arguments.emplace_back(parameter.bytes(), '\0');
    try {
        sim::decode(module, entry.name, {}, preset(defaultPreset), arguments, memory, variables);
    } catch (const Refusal& refusal) {
        return refusal.what();
    }
    return "";
}

std::string refusalOf(const std::string& code) {
    const auto module = ptx::parse(".entry k() { .reg .b64 x<6>; .reg .pred p;" + code + "}");
    return refusalOf(module, module.entry("k"));
}

TEST_CASE("An opcode form with an operand or a type too many, or an operand too few, is refused") {
    for (const auto& [instruction, types] : opcodeForms()) {
        const auto withOperands = [all = types](std::string text, std::size_t count) {
            for (std::size_t k = 0; k < count; ++k) text += (k == 0 ? " " : ", ") + operandOf(all, k);
            return text + ";";
        };
        CAPTURE(instruction);
        const bool mayHaveThird = types[0].find('f') != std::string::npos &&
                                  (instruction.starts_with("min") || instruction.starts_with("max"));
        CHECK(refusalOf(withOperands(instruction, types.size())).empty());
        CHECK_THAT(refusalOf(withOperands(instruction, types.size() + (mayHaveThird ? 2 : 1))),
                   has("with the operand x"));
        CHECK_THAT(refusalOf(withOperands(instruction, types.size() - 1)), has("with this number of operands"));
        CHECK_THAT(refusalOf(withOperands(instruction + ".s8", types.size())), has("with the type .s8"));
    }
}

TEST_CASE("No instruction of a compiled kernel may have a type or two operands more") {
    std::set<std::string> tried;
    for (const char* file : {"kernels/features.cu", "kernels/tensor.cu", "kernels/textures.cu"}) {
        ptx::Module module = ptx::parse(compileToPtx(Source::read(fixture(file)), {90}).ptx);
        ptx::forEach<ptx::Function>(module.items, [&](ptx::Function& entry) {
            if (!entry.isEntry || !entry.isDefined) return;
            REQUIRE(refusalOf(module, entry).empty());
            ptx::forEach<ptx::Instruction>(entry.body, [&](ptx::Instruction& instruction) {
                if (!tried.insert(instruction.opcode + join(instruction.modifiers, "")).second) return;
                const ptx::Instruction original = instruction;
                CAPTURE(ptx::print(original));
                // Many instructions have one operand that may be left out.
                instruction.operands.insert(instruction.operands.end(), 2, {ptx::Operand::Kind::Constant, "7"});
                CHECK_THAT(refusalOf(module, entry), has("lacks the instruction " + original.opcode));
                instruction = original;
                instruction.modifiers.emplace_back(".s8");
                CHECK_THAT(refusalOf(module, entry), has("lacks the instruction " + original.opcode));
                instruction = original;
            });
        });
    }
    CHECK(tried.size() > 100);
}

TEST_CASE("Parts of an operand that no decoder reads are refused") {
    CHECK_THAT(refusalOf("add.u64 x0|p, x1, x2;"), has("with the operand p"));
    CHECK_THAT(refusalOf("add.u64 x0, x1+4, x2;"), has("with arithmetic in the operand x1"));
    CHECK_THAT(refusalOf("add.u64 x0, {x1, x2}, x2;"), has("with several values as one operand"));
    CHECK_THAT(refusalOf("ld.global.v2.u32 x0, [x1];"), has("with a vector of another length"));
    CHECK_THAT(refusalOf("vadd.u32.u32.u32 x0.h1, x1, x2, x3;"), has("with the destination x0.h1"));
    CHECK_THAT(refusalOf("vadd.u32.u32.u32.sat x0, x1, x2;"), has(".sat"));
    CHECK_THAT(refusalOf(".reg .v2 .f32 both;"), has("cannot hold the variable both"));
    CHECK_THAT(refusalOf(".global .u32 rows[2][2] = {{1}, {2}};"), has("leaves out parts of its rows"));
}

TEST_CASE("Instructions that only tune a GPU are taken") {
    for (const char* code :
         {"setmaxnreg.inc.sync.aligned.u32 232;", "discard.global.L2 [x0], 128;", "pmevent 1;",
          "createpolicy.range.L2::evict_last.b64 x0, [x1], x2, x3;", "fence.mbarrier_init.release.cluster;"})
        CHECK(refusalOf(code).empty());
}

TEST_CASE("Blackwell's forms with a third source or a second type give the manual's answers") {
    const LaunchSpec spec = specOf("kernels/blackwell.cu", "", "1", "1", {"f32[3]:i"});
    CHECK(Runner().run(spec, {"sim:rtx5090"}).trace.output ==
          "max 2 2 2, min -2 0 nan, half 3 1 5, bfloat 2.5, pair 7 -4\n");
}

} // namespace
} // namespace gg::test
