#include "tests/devices/device_under_test.h"
#include "tests/support/catch_runner.h"

std::string gg::test::deviceUnderTest() { return "sim:h200"; }

int main(int count, char** words) { return gg::test::runTests(count, words); }
