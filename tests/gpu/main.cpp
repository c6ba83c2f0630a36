#include "tests/devices/device_under_test.h"
#include "tests/support/catch_runner.h"

std::string gg::test::deviceUnderTest() { return "gpu"; }

int main(int count, char** words) {
    if (const auto gpus = gg::Runner::Gpus(gg::Runner().gpus()); gpus.list.empty()) {
        std::printf("Skipped: %s.\n", gpus.whyNone.c_str());
        return gg::test::skipped;
    }
    return gg::test::runTests(count, words);
}
