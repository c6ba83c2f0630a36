#include "core/analysis/machine_counts.h"
#include "core/analysis/warp_path.h"
#include "core/base/json.h"
#include "tests/devices/device_under_test.h"
#include "tests/support/catch.h"
#include "tests/support/fixtures.h"

namespace gg::test {
namespace {

Counters countersOf(const LaunchSpec& spec) { return CounterTables(detailOf(spec)).launch; }

std::string notesOf(const LaunchSpec& spec) {
    const Launch launch = runInDetail(spec).launch();
    return join(countingNotes(launch, machineCountsOf(launch)));
}

} // namespace

TEST_CASE("The reference cases have Nsight Compute's counters") {
    for (const Json& reference : referenceCases("cases.json")) {
        const Json counters = countersOf(specOf(reference));
        for (const auto& [name, value] : reference.at("counters").items()) {
            CAPTURE(reference["name"], name);
            CHECK(counters.at(name) == value);
        }
    }
}

TEST_CASE("With 1,000 elements the last warp has 8 lanes, and the idle ones touch nothing") {
    const Detail detail = detailOf(pattern("guarded", "4", "256", {"f32[1024]:i", "f32[1024]:0", "1000"}));
    int touched = 0;
    for (const Event& event : detail.find(3)->warps.at(7).events) {
        if (detail.sites[event.site].isAccess()) CHECK(event.acting == 0xff);
        detail.forEachElement(event, [&](int lane, ElementId element) {
            CHECK(element.index == 992 + lane);
            ++touched;
        });
    }
    CHECK(touched == 16);
    CHECK(detail.buffers[0].find(999)->reads == 1);
    CHECK(detail.buffers[0].find(1000)->reads == 0);
    CHECK(detail.buffers[1].valueOf(*detail.buffers[1].find(999)) == 999);
    CHECK(CounterTables(detail).launch.globalLoadSectors == 125);
}

TEST_CASE("The threads that touch no memory are known in every block") {
    const Detail detail = detailOf(pattern("guarded", "8", "40", {"f32[320]:i", "f32[320]:0", "115"}));
    const std::vector<Mask> busy{allLanes, 0xff, allLanes, 0xff, allLanes, 0x7, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0};
    CHECK(detail.busyLanes == busy);
}

TEST_CASE("Rows on x cost 32 sectors a request, and columns on x cost 4") {
    for (const auto& [kernel, sectors] : {std::pair{"matAddRowsOnX", 32}, {"matAddColumnsOnX", 4}}) {
        const Counters counters = countersOf(specOf("reference/kernels.cu", kernel, "2,16", "32,4",
                                                    {"f32[4096]:1", "f32[4096]:2", "f32[4096]:0", "64"}));
        CHECK(counters.globalRequests() == 3 * 128);
        CHECK(counters.globalSectors() == 3 * 128 * sectors);
    }
}

TEST_CASE("Wide loads and broadcasts are no conflict, and a stride of four is") {
    const Counters wide =
        countersOf(specOf("reference/kernels.cu", "sharedGather16", "1", "32", {"f32[128]:i", "f32[128]:0", "1"}));
    CHECK(wide.sharedLoadRequests == 1);
    CHECK(wide.sharedLoadWavefronts == 4);
    CHECK(wide.sharedBankConflicts == 0);

    const Counters strided = countersOf(pattern("everyFourth", "1", "64", {"f32[64]:0"}));
    CHECK(strided.sharedStoreWavefronts == 8);
    CHECK(strided.sharedLoadWavefronts == 2);
    CHECK(strided.sharedBankConflicts == 6);
}

TEST_CASE("A branch diverges only where one warp's lanes part, and they rejoin after it") {
    CHECK(countersOf(pattern("sides", "2", "128", {"f32[256]:0", "32", "9"})).divergentBranches == 0);

    const auto spec = pattern("sides", "2", "128", {"f32[256]:0", "1", "9"});
    const Detail detail = detailOf(spec);
    CHECK(CounterTables(detail).launch.divergentBranches == 8);
    CHECK(CounterTables(detail).byLine.at(lineOf(spec, "the branch")).divergentBranches == 8);
    const auto path = pathOf(detail, detail.find(0)->warps[0]);
    const auto runs = [&](const char* mark, Mask lanes) {
        return std::ranges::any_of(
            path, [&](const WarpStep& step) { return step.line == lineOf(spec, mark) && step.active == lanes; });
    };
    CHECK(runs("one side", 0xaaaaaaaa));
    CHECK(runs("the other side", 0x55555555));
    CHECK(runs("together again", 0xffffffff));
    CHECK(std::ranges::count(path, true, &WarpStep::rejoins) == 1);
}

TEST_CASE("A generic address counts in the area that it points into") {
    const CounterTables tables(detailOf(pattern("everyArea", "1", "32", {"i32[32]:0"})));
    CHECK(tables.launch.sharedLoadWavefronts == 1);
    CHECK(tables.byArea.at(FirstBufferArea).globalLoadSectors == 4);
    CHECK(tables.launch.constantRequests == 1);
    CHECK(tables.launch.localSectors == 8 * 4 + 4); // Each word of local memory lies side by side for the 32 lanes.
}

TEST_CASE("Lanes that leave a loop with an atomic go on without the others") {
    CHECK(CounterTables(detailOf(pattern("loopWithAtomic", "1", "32", {"i32[65]:0"}))).launch.globalStoreRequests ==
          32);
}

TEST_CASE("Any block's lanes can be had, and any element's threads") {
    const auto spec = specOf("reference/kernels.cu", "matMulTiled", "4,4", "16,16",
                             {"f32[4096]:1", "f32[4096]:2", "f32[4096]:0", "64"});
    const Detail detail = detailOf(spec, {{7}, ElementId{0, 20 * 64 + 35}});
    CHECK(detail.find(7));
    CHECK(!detail.find(1));
    std::vector<std::pair<std::int64_t, int>> threads;
    for (const Touch& touch : detail.touches) threads.emplace_back(touch.block, touch.thread);
    CHECK(threads == decltype(threads){{4, 67}, {5, 67}, {6, 67}, {7, 67}});
    CHECK(detail.buffers[0].width == 64);
    CHECK(detail.buffers[0].find(20 * 64 + 35)->reads == 4);
    CHECK(detail.buffers[2].find(0)->writes == 1);
}

TEST_CASE("What is not kept or cannot be traced is said") {
    const Detail detail = detailOf(pattern("longLoop", "1", "32", {"i32[32]:1", "i32[32]:0", "10000"}), {{}, {{0, 0}}});
    CHECK(CounterTables(detail).launch.globalLoadRequests == 10000);
    const WarpDetail& warp = detail.blocks.at(0).warps.at(0);
    std::int64_t events = 0;
    for (const Total& total : detail.totals) events += total.count;
    CHECK(std::ssize(warp.events) == mostEventsPerWarp(1));
    CHECK(std::ssize(warp.events) + warp.omitted == events);
    CHECK(std::ssize(detail.touches) + detail.omittedTouches == 313 * 32);

    CHECK_THAT(notesOf(fetches("atLevel", "texture(f32[32]:i, width=8, height=4)", {})),
               has("The addresses of tex on line"));
    CHECK_THAT(notesOf(pattern("widened", "1", "64", {"f32[256]:1", "f32[64]:0"})),
               has("ptxas is likely to merge") && has("never has the 24 conflicts"));
}

} // namespace gg::test
