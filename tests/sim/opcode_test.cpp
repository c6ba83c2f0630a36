#include "core/sim/real.h"
#include "tests/support/catch.h"
#include "tests/support/opcode_forms.h"

#include <cmath>

namespace gg::test {
namespace {

bool agree(const OpcodeForm& form, std::uint64_t ours, std::uint64_t theirs) {
    const sim::Type type = sim::Type::named("." + form.types[0].substr(0, form.types[0].find('.'))).value();
    if (ours == theirs || !type.isReal()) return ours == theirs;
    const bool isApproximate =
        form.instruction.find(".approx") != std::string::npos || form.instruction.find(".full") != std::string::npos;
    for (int shift = 0; shift < type.width(); shift += type.bits) {
        const sim::Real a = sim::realOf(ours >> shift, type);
        const sim::Real b = sim::realOf(theirs >> shift, type);
        // The PTX manual leaves a NaN's bits open. But printf widens each float to a double, and then shows its sign.
        const bool showsSign = form.instruction == "cvt.f64.f32";
        if (std::isnan(a) && std::isnan(b) && !(showsSign && std::signbit(a) != std::signbit(b))) continue;
        const auto apart =
            static_cast<std::int64_t>(lowBits(ours >> shift, type.bits) - lowBits(theirs >> shift, type.bits));
        // The manual's bounds: 2 ulp for most, an absolute 2^-22 for lg2 near 1, and a relative 2^-11 for tanh.
        const bool close = std::abs(apart) <= 2 ||
                           (form.instruction.starts_with("lg2") && std::abs(a - b) <= 0x1p-22) ||
                           (form.instruction.starts_with("tanh") && std::abs(a - b) <= 0x1p-11 * std::abs(b));
        if (apart != 0 && !(isApproximate && close)) return false;
    }
    return true;
}

TEST_CASE("Every opcode form gives a real GPU's answer for edge values") {
    Runner runner;
    const OpcodeAnswers simulated = runOpcodeForms(runner, "sim:h100");
    const OpcodeAnswers recorded = recordedAnswers();
    for (const auto& form : opcodeForms()) {
        if (!recorded.contains(form.instruction)) {
            FAIL_CHECK(form.instruction << " has no recorded answers; `gpu-tests [record]` records them");
            continue;
        }
        const auto& ours = simulated.at(form.instruction);
        const auto& theirs = recorded.at(form.instruction);
        std::string mismatch;
        for (int testCase = 0; testCase < casesPerForm && mismatch.empty(); ++testCase) {
            if (agree(form, ours[testCase], theirs[testCase])) continue;
            mismatch = form.instruction;
            for (std::size_t k = 1; k < form.types.size(); ++k)
                mismatch += fmt::format(" {:#x}", edgeOperand(form.types[k], testCase, k - 1));
            mismatch += fmt::format(" gives {:#x}, not {:#x}", ours[testCase], theirs[testCase]);
        }
        INFO(mismatch);
        CHECK(mismatch.empty());
    }
}

} // namespace
} // namespace gg::test
