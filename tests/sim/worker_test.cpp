#include "tests/devices/device_under_test.h"
#include "tests/support/catch.h"
#include "tests/support/workers.h"

namespace gg::test {
namespace {

TEST_CASE("A worker's death costs the run that it was on, and no other") {
    const auto killAll = [](const auto&...) {
        REQUIRE_FALSE(workers().empty());
        std::ranges::for_each(workers(), killWorker);
    };
    Runner runner;
    const RunOptions options{deviceUnderTest()};
    const auto blocksRun = [&] {
        return runner.run(awkward("bounded", "2", "64", {"i32[128]:0"}), options).trace.launch().blocks.size();
    };
    CHECK(blocksRun() == 2);
    killAll();
    CHECK(blocksRun() == 2);

    RunOptions fatal = options;
    fatal.progress = killAll;
    CHECK_THROWS_WITH(runner.run(awkward("endless", "1", "1", {"i32[1]:0"}), fatal), has("ended unexpectedly"));
    CHECK(blocksRun() == 2);
}

} // namespace
} // namespace gg::test
