#pragma once

#include "core/run/runner.h"

/// One kernel that runs every arithmetic form on every pair of edge values, to hold the simulator against a GPU.
namespace gg::test {

struct OpcodeForm {
    std::string instruction;        ///< "add.rz.f32"
    std::vector<std::string> types; ///< Of the result, then of each source
};

const std::vector<OpcodeForm>& opcodeForms();

constexpr int edgeValues = 20;
constexpr int casesPerForm = edgeValues * edgeValues;

/// "x1", or "x1.b2" if the type ends in such a choice of parts.
std::string operandOf(const std::vector<std::string>& types, std::size_t position);

/// One source of one case.
std::uint64_t edgeOperand(const std::string& type, int testCase, std::size_t source);

/// By instruction, the result of each case. A form's operands follow from its types alone, so adding one form leaves
/// the answers of the others as they are.
using OpcodeAnswers = std::map<std::string, std::array<std::uint64_t, casesPerForm>>;

OpcodeAnswers runOpcodeForms(Runner& runner, const std::string& device);

/// What a GPU answered, from reference/opcode-answers.bin.
OpcodeAnswers recordedAnswers();
void recordAnswers(const std::string& card, const OpcodeAnswers& answers);

} // namespace gg::test
