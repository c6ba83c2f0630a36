#include "core/sim/traffic.h"

#include <atomic>

namespace gg::sim {

void Traffic::learnLines(Pattern& pattern, Bits first, int bytes) {
    pattern.lines = linesOf(pattern.addressesFrom(first), pattern.lanes, bytes);
    for (auto& line : pattern.lines.lines) line -= first / lineBytes;
}

void Traffic::visitLines(Tally& tally, Use use, const Region& region, Bits baseLine, const LineUse& lines) {
    if (const std::atomic_ref isClaimed(region.isClaimed); !isClaimed.load(std::memory_order_relaxed)) isClaimed = true;
    bool missed = false;
    for (int at = 0; at < lines.count; ++at) {
        const Bits line = baseLine + lines.lines[at];
        const unsigned sectors = lines.sectorsOf(at);
        unsigned fresh = sectors;
        if (use == Use::Load) { // Stores and atomics always go through to L2.
            CachedLine& cached = l1_[(line * 0x9e3779b97f4a7c15) >> 55];
            if (cached.line != line || cached.block != tally.block)
                cached = {line, static_cast<std::int32_t>(tally.block), 0};
            fresh &= ~cached.sectors;
            cached.sectors |= fresh;
        }
        missed = missed || fresh != 0;
        forEachLane(sectors, [&](int sector) {
            claim(region.claims[4 * line + sector - region.address / sectorBytes], lines.words[at] >> 8 * sector & 0xff,
                  use != Use::Load);
            tally.l2Sectors += fresh >> sector & 1;
        });
    }
    tally.wavefronts += lines.count;
    tally.loads += use == Use::Load ? 1 : 0;
    tally.l2Writes += use == Use::Load ? 0 : lines.count;
    tally.missedLoads += use == Use::Load && missed ? 1 : 0;
}

/// L2 takes a line's sectors one at a time, and lanes that share a word one after another.
void Traffic::queueAtomics(Tally& tally, const Requests& from, const Pattern& pattern, Bits baseLine) {
    const LineUse& lines = pattern.lines;
    int words = 0;
    for (int at = 0; at < lines.count; ++at) words += std::popcount(lines.words[at]);
    const int repeats =
        from.isCombined ? 1 : std::max(1, std::popcount(pattern.lanes) * std::max(1, from.bytes / 4) / words);
    for (int at = 0; at < lines.count; ++at) {
        const int turns = repeats * std::popcount(lines.sectorsOf(at));
        atomicsByLine[baseLine + lines.lines[at]] += turns;
        tally.atomics += turns;
    }
}

/// The lowest byte of a claim marks the sector's words that were read, and the next those that were written. The rest
/// names the host thread.
void Traffic::claim(std::uint32_t& sector, std::uint32_t words, bool writes) {
    constexpr std::uint32_t several = 0xffff;
    const std::atomic_ref shared(sector);
    std::uint32_t old = shared.load(std::memory_order_relaxed);
    for (std::uint32_t claimed = 0;;) {
        const bool isOwn = old == 0 || old >> 16 == thread_;
        if (!isOwn && (words & (writes ? old | old >> 8 : old >> 8)) != 0) hasCollided_ = true;
        claimed = old | (isOwn ? thread_ : several) << 16 | (writes ? words << 8 : words);
        if (claimed == old || shared.compare_exchange_weak(old, claimed, std::memory_order_relaxed)) return;
    }
}

} // namespace gg::sim
