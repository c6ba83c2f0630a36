#include "core/analysis/narration.h"
#include "tests/support/catch.h"
#include "tests/support/fixtures.h"

namespace gg::test {
namespace {

std::string storyOf(const Trace& trace) {
    return join(narrate(trace.launch(), Schedule(trace.launch(), trace.device)), " ");
}

TEST_CASE("In an H200's recordings, every block has one slot and no SM holds more than fits") {
    for (std::size_t index = 0; index < 6; ++index) {
        const Trace trace = referenceSchedule(index);
        const auto& blocks = trace.launch().blocks;
        const Schedule schedule(trace.launch(), trace.device);
        CHECK(schedule.slotsPerSm() == schedule.occupancy().blocksPerSm);
        for (const double share : {0.0, 0.3, 0.9, 1.0}) {
            const double time = share * static_cast<double>(schedule.durationNs());
            const auto running = std::ranges::count_if(blocks, [&](const auto& block) {
                return static_cast<double>(block.startNs) <= time && time < static_cast<double>(block.endNs);
            });
            std::int64_t resident = 0;
            for (const int sm : schedule.sms()) resident += schedule.residentOn(sm, time);
            CHECK(resident == running);
            CHECK(schedule.countsAt(time).running == running);
        }
        std::int64_t placed = 0;
        for (const int sm : schedule.sms()) placed += schedule.blocksRunOn(sm);
        CHECK(placed == std::ssize(blocks));
    }
}

TEST_CASE("Waves go by start time, and steps by starts and ends") {
    Trace trace = madeUpTrace({{41}, {1024}}); // A T4 holds 40 of these.
    auto& blocks = std::get<Launch>(trace.operations[0].work).blocks;
    std::swap(blocks[3], blocks[40]);
    const Schedule schedule(trace.launch(), trace.device);
    CHECK(schedule.wave(3) == 1);
    CHECK(schedule.wave(40) == 0);
    CHECK(schedule.peakResident() == 40);
    CHECK(schedule.waitingAt(950)[0] == 3);
    CHECK(schedule.nextEvent(0) == 900);
    CHECK(schedule.nextEvent(900) == 1000);
    CHECK(schedule.previousEvent(1000) == 900);
    CHECK(schedule.previousEvent(1000.5) == 1000);
    CHECK(schedule.nextEvent(1900) == 1900);
}

TEST_CASE("SM numbers may have gaps") {
    Trace trace = madeUpTrace({{40}, {32}});
    std::get<Launch>(trace.operations[0].work).blocks[7] = {0, 900, 47, 47};
    const Schedule schedule(trace.launch(), trace.device);
    CHECK(schedule.sms().size() == 40);
    CHECK(schedule.sms().back() == 47);
    CHECK(std::ranges::count(schedule.sms(), 7) == 0);
}

TEST_CASE("The sentences come from the trace") {
    CHECK_THAT(storyOf(madeUpTrace({{641}, {33}})),
               has("641 blocks, but room for only 16 × 40 = 640 at a time. That is 1.01 waves."));
    CHECK_THAT(storyOf(madeUpTrace({{641}, {33}})), has("31 of its last warp's 32 lanes are unused"));
    CHECK_THAT(storyOf(referenceSchedule(0)), has("68 of the 132 SMs got no block"));
    CHECK_THAT(storyOf(referenceSchedule(0)), has("Block 0 ran on SM 124"));
    CHECK_THAT(caveatText({.probes = {.plainBlocksPerSm = 8, .probedBlocksPerSm = 6}}), has("holds 6 blocks, not 8"));
    CHECK(caveatText({.probes = {.plainBlocksPerSm = 8, .probedBlocksPerSm = 8}}).empty());
}

} // namespace
} // namespace gg::test
