#include "core/probes/stamps.h"
#include "tests/support/catch.h"
#include "tests/support/fixtures.h"

namespace gg::test {
namespace {

TEST_CASE("Stamps become records, also across the timer's wrap") {
    const auto stamp = [](std::uint64_t sm, std::uint64_t time) { return sm << 48 | (time & 0xffff'ffff'ffff); };
    constexpr std::uint64_t wrap = 1ULL << 48;
    const std::vector<StampPair> stamps{{stamp(5, wrap - 32), stamp(5, wrap + 64)},
                                        {stamp(131, wrap - 96), stamp(2, wrap - 64)}};
    CHECK(recordsOf(stamps) == std::vector<BlockRecord>{{64, 160, 5, 5}, {0, 32, 131, 2}});
    CHECK_THROWS_WITH(recordsOf(std::vector<StampPair>{{1, 0}}), has("block 0 left no record"));
}

TEST_CASE("Cycle counts restore what a timer with 1 µs steps loses") {
    // A recording with short blocks, read through a coarse timer and counters that disagree between SMs.
    std::vector<BlockRecord> truth;
    for (std::size_t index = 0; truth.empty(); ++index)
        if (const Trace trace = referenceSchedule(index); trace.launch().kernel == "gather")
            truth = trace.launch().blocks;
    constexpr double cyclesPerNs = 1.98;
    const auto cycleAt = [](std::int64_t ns, int sm) {
        return static_cast<std::uint64_t>(static_cast<double>(ns) * cyclesPerNs) + 13'000'000ULL * sm;
    };
    std::vector<CyclePair> cycles;
    for (const auto& block : truth)
        cycles.push_back({cycleAt(block.startNs, block.sm), cycleAt(block.endNs, block.sm)});

    auto blocks = truth;
    roundTimes(blocks, 1024);
    REQUIRE(std::ranges::count(blocks, 0, &BlockRecord::durationNs) > 0);
    refineWithCycles(blocks, cycles, cyclesPerNs, 1024);
    for (std::size_t k = 0; k < blocks.size(); ++k) {
        REQUIRE(std::abs(blocks[k].durationNs() - truth[k].durationNs()) <= 2);
        REQUIRE(std::abs(blocks[k].startNs - truth[k].startNs) < 512);
    }
}

} // namespace
} // namespace gg::test
