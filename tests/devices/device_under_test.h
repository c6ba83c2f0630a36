#pragma once

#include "core/run/runner.h"

/// The tests in this folder hold for every device, and are part of both sim-tests and gpu-tests.
namespace gg::test {

/// Each of the two programs defines it.
std::string deviceUnderTest();

RunOutcome runOnDevice(const LaunchSpec& spec, std::vector<std::string> dumps = {}, RecordOptions options = {});

Trace runInDetail(const LaunchSpec& spec, DetailOptions options = {});
Detail detailOf(const LaunchSpec& spec, DetailOptions options = {});

/// Checks that two recordings of one launch counted the same, and saw the same requests.
void checkSameRecords(const Detail& one, const Detail& other);

/// Checks that the launch runs, with and without detail, and leaves `buffer` holding an expression in `i`.
void checkResult(LaunchSpec spec, const std::string& buffer, const std::string& expected, double tolerance = 0);

/// A launch of one of the kernels in kernels/awkward.cu.
LaunchSpec awkward(const std::string& kernel, std::string_view grid, std::string_view block,
                   const std::vector<std::string>& arguments);

/// The same for kernels/patterns.cu.
LaunchSpec pattern(const std::string& kernel, std::string_view grid, std::string_view block,
                   const std::vector<std::string>& arguments);

/// A launch of one of the kernels in kernels/tiles.cu, whose tile in shared memory has rows of `pitch` halves.
LaunchSpec tiles(const std::string& kernel, const std::string& pitch);

/// One warp of a kernel in kernels/textures.cu. `numbers` are its arguments after the texture and the output.
LaunchSpec fetches(const std::string& kernel, const std::string& texture, std::vector<std::string> numbers);

/// Each kernel of kernels/features.cu and tensor.cu, which fills its buffer with ones if all is well.
std::vector<LaunchSpec> featureCases();

/// Small launches that between them have every kind of access and branch.
std::vector<LaunchSpec> contrastingCases();

/// The number of the first line of the source that holds the text.
int lineOf(const LaunchSpec& spec, const std::string& text);

} // namespace gg::test
