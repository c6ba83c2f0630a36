#pragma once

#include "core/run/runner.h"

/// The tests in this folder hold for every device, and are part of both sim-tests and gpu-tests.
namespace gg::test {

/// Each of the two programs defines it.
std::string deviceUnderTest();

RunOutcome runOnDevice(const LaunchSpec& spec, std::vector<std::string> dumps = {}, RecordOptions options = {});

/// Checks that the launch runs, and leaves `buffer` holding an expression in `i`.
void checkResult(LaunchSpec spec, const std::string& buffer, const std::string& expected, double tolerance = 0);

/// A launch of one of the kernels in kernels/awkward.cu.
LaunchSpec awkward(const std::string& kernel, std::string_view grid, std::string_view block,
                   const std::vector<std::string>& arguments);

/// The number of the first line of the source that holds the text.
int lineOf(const LaunchSpec& spec, const std::string& text);

} // namespace gg::test
