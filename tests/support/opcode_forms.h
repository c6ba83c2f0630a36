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

/// One source of one case.
std::uint64_t edgeOperand(const std::string& type, int testCase, std::size_t source);

/// 64 bits for each case of each form.
std::string runOpcodeForms(Runner& runner, const std::string& device);

} // namespace gg::test
