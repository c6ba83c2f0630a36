#include "core/probes/stamps.h"

#include "core/base/error.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <unordered_map>

namespace gg {
namespace {

void countFromFirstStart(std::span<BlockRecord> blocks) {
    const auto origin = std::ranges::min(blocks, {}, &BlockRecord::startNs).startNs;
    for (auto& block : blocks) {
        block.startNs -= origin;
        block.endNs -= origin;
    }
}

/// Ties one SM's cycle counter to the shared timer. SMs' counters are unrelated, but every reading says that its true
/// time lies within one step after the timer's value, and many readings leave little room.
class SmClock {
public:
    SmClock(std::uint64_t firstCycle, double cyclesPerNs) : firstCycle_(firstCycle), cyclesPerNs_(cyclesPerNs) {}

    void observe(std::uint64_t cycle, std::int64_t timerNs, std::int64_t stepNs) {
        earliest_ = std::max(earliest_, static_cast<double>(timerNs) - elapsed(cycle));
        latest_ = std::min(latest_, static_cast<double>(timerNs + stepNs) - elapsed(cycle));
    }
    std::int64_t timeAt(std::uint64_t cycle) const { return std::llround((earliest_ + latest_) / 2 + elapsed(cycle)); }

private:
    double elapsed(std::uint64_t cycle) const {
        return static_cast<double>(static_cast<std::int64_t>(cycle - firstCycle_)) / cyclesPerNs_;
    }

    std::uint64_t firstCycle_;
    double cyclesPerNs_;
    double earliest_ = std::numeric_limits<double>::lowest(); ///< Bounds on the time of firstCycle_
    double latest_ = std::numeric_limits<double>::max();
};

} // namespace

std::vector<BlockRecord> recordsOf(std::span<const StampPair> stamps) {
    const auto time = [&](std::uint64_t stamp) { return nsBetweenStamps(stamps[0].entry, stamp); };
    const auto sm = [](std::uint64_t stamp) { return static_cast<std::int32_t>(stamp >> 48); };
    std::vector<BlockRecord> blocks;
    blocks.reserve(stamps.size());
    for (const auto& [entry, exit] : stamps) {
        if (entry == 0 || exit == 0)
            throw Refusal("block {} left no record; the kernel may have written outside its buffers", blocks.size());
        blocks.push_back({time(entry), std::max(time(entry), time(exit)), sm(entry), sm(exit)});
    }
    countFromFirstStart(blocks);
    return blocks;
}

void roundTimes(std::span<BlockRecord> blocks, std::int64_t stepNs) {
    for (auto& block : blocks) {
        block.startNs -= block.startNs % stepNs;
        block.endNs -= block.endNs % stepNs;
    }
}

void refineWithCycles(std::span<BlockRecord> blocks, std::span<const CyclePair> cycles, double cyclesPerNs,
                      std::int64_t stepNs) {
    std::unordered_map<std::int32_t, SmClock> clocks;
    const auto clockOf = [&](std::int32_t sm, std::uint64_t cycle) -> SmClock& {
        return clocks.try_emplace(sm, cycle, cyclesPerNs).first->second;
    };
    const auto forEachReading = [&](const auto& visit) {
        for (std::size_t k = 0; k < blocks.size(); ++k) {
            visit(clockOf(blocks[k].sm, cycles[k].entry), cycles[k].entry, blocks[k].startNs);
            visit(clockOf(blocks[k].exitSm, cycles[k].exit), cycles[k].exit, blocks[k].endNs);
        }
    };
    forEachReading(
        [&](SmClock& clock, std::uint64_t cycle, std::int64_t& time) { clock.observe(cycle, time, stepNs); });
    // If the SM's clock rate drifts, the time must still lie within the timer's step.
    forEachReading([&](SmClock& clock, std::uint64_t cycle, std::int64_t& time) {
        time = std::clamp(clock.timeAt(cycle), time, time + stepNs);
    });
    for (auto& block : blocks) block.endNs = std::max(block.endNs, block.startNs);
    countFromFirstStart(blocks);
}

} // namespace gg
