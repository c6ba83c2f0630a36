#pragma once

namespace gg::test {

/// The exit code that makes CTest report a test as skipped.
constexpr int skipped = 77;

int runTests(int count, char** words);

} // namespace gg::test
