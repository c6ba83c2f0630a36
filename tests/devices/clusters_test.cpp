#include "core/analysis/counters.h"
#include "core/analysis/gpcs.h"
#include "core/analysis/schedule.h"
#include "tests/devices/device_under_test.h"
#include "tests/support/catch.h"
#include "tests/support/fixtures.h"

namespace gg::test {
namespace {

bool deviceHasClusters() { return Runner().device(deviceUnderTest()).hasClusters(); }

TEST_CASE("The blocks of a cluster know their places, and use each other's shared memory", "[clusters]") {
    if (!deviceHasClusters()) return;
    for (const char* cluster : {"1", "2,2,2", "1,3"}) {
        LaunchSpec spec = specOf("kernels/clusters.cu", "places", "4,6,2", "1", {"i32[48]:0"});
        spec.cluster = parseAxes(cluster);
        checkResult(spec, "out", "1");
    }
    checkResult(clusterCase("rotate", "1"), "out", "i / 256 * 256 + (i + 64) % 256");
    checkResult(clusterCase("histogram", "4"), "out", "i < 32 ? 16 : 0");
    checkResult(clusterCase("relay", "8"), "out", "i");
    checkResult(clusterCase("throughGlobal", "2"), "out", "i ^ 64");
}

TEST_CASE("Another block's shared memory counts as shared, with banks of its own", "[clusters]") {
    if (!deviceHasClusters()) return;
    const Counters counters = CounterTables(detailOf(clusterCase("histogram", "4"))).launch;
    CHECK(counters.globalAtomicRequests == 8);
    CHECK(counters.sharedRequests() == 8 + 16 + 8);
    CHECK(counters.sharedBankConflicts == 0);
}

TEST_CASE("A cluster's blocks run at one time, and no more of them than are said to fit", "[clusters]") {
    if (!deviceHasClusters()) return;
    const Trace trace = runOnDevice(clusterCase("relay", "8", 4096)).trace;
    const Launch& launch = trace.launch();
    const Schedule schedule(launch, trace.device);
    CHECK(schedule.capacity() % 8 == 0);
    CHECK(schedule.peakResident() <= schedule.capacity());
    std::int64_t apart = 0;
    for (std::size_t first = 0; first < launch.blocks.size(); first += 8) {
        const auto blocks = std::span(launch.blocks).subspan(first, 8);
        apart += int{std::ranges::max(blocks, {}, &BlockRecord::startNs).startNs >
                     std::ranges::min(blocks, {}, &BlockRecord::endNs).endNs + launch.probes.timerStepNs};
    }
    CHECK(apart == 0);

    // Seen as a GPU's trace would be, clusters join no more SMs than a GPC has.
    Trace measured = trace;
    measured.origin = Origin::Measured;
    for (const auto& sms : gpcsOf(launch, measured)) CHECK(sms.size() <= 20);
}

TEST_CASE("Tiles may span several warps") {
    checkResult(specOf("kernels/wide_tiles.cu", "", "2", "256", {"i32[512]:0"}), "out", "1");
}

} // namespace
} // namespace gg::test
