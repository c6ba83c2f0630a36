#pragma once

#include "core/sim/memory.h"
#include "core/sim/pattern.h"

#include <unordered_map>
#include <utility>

namespace gg::sim {

/// What one block asked of its SM and of memory. The model of time reads nothing else.
struct BlockCost {
    float issue = 0;      ///< Scheduler cycles, over all warps
    float latency = 0;    ///< Cycles along its slowest chain of instructions, without global memory
    float loads = 0;      ///< Round trips to global memory along that chain
    float wavefronts = 0; ///< Cycles of the pipe that shared memory and L1 share
    float l1Misses = 0;   ///< The share of those round trips that had to go to L2
    float l2Sectors = 0;
    float l2LoadSectors = 0; ///< Those among them that loads asked for
    float l2Writes = 0;      ///< Lines, each of which is one request to L2
    float atomics = 0;       ///< Turns at L2's atomic units
    float inStep = 0;        ///< The share of its run that lies before its cluster's last barrier
};

/// A running block's memory requests so far.
struct Tally {
    std::int64_t block = 0;
    std::int64_t wavefronts = 0, loads = 0, missedLoads = 0, l2Sectors = 0, l2LoadSectors = 0, l2Writes = 0,
                 atomics = 0;
};

enum class Use { Load, Store, Atomic };

/// One instruction's requests.
struct Requests {
    std::size_t number = 0; ///< Its number among the program's accesses
    int bytes = 0;          ///< For each lane
    Use use{};
    bool isCombined = false; ///< For an atomic: whether ptxas would make one operation of the whole warp's
    int site = -1;           ///< -1 if the observer is not to count it
};

/// Counts the requests of the blocks that one host thread runs, and models L1 as each block alone would see it.
class Traffic {
public:
    Traffic(std::size_t accesses, unsigned thread) : patterns_(accesses), thread_(thread) {}

    Pattern& patternOf(const Requests& from) { return patterns_[from.number]; }

    /// `first` is the address of the pattern's first lane.
    void global(Tally& tally, const Requests& from, const Region& region, Pattern& pattern, Bits first) {
        if (std::exchange(pattern.phase, first % lineBytes) != first % lineBytes)
            learnLines(pattern, first, from.bytes);
        visitLines(tally, from.use, region, first / lineBytes, pattern.lines);
        if (from.use == Use::Atomic) queueAtomics(tally, from, pattern, first / lineBytes);
    }

    static void shared(Tally& tally, const Requests& from, Pattern& pattern, Bits first) {
        if (const Bits phase = lineBytes + first % 4; std::exchange(pattern.phase, phase) != phase)
            pattern.cost =
                banksOf(pattern.addressesFrom(first), pattern.lanes, from.bytes, from.use == Use::Load).wavefronts;
        tally.wavefronts += pattern.cost;
    }

    /// Whether another host thread has used a word that this one has, and one of the two wrote it.
    bool hasCollided() const { return hasCollided_; }

    /// The same for any two blocks, unless both used atomics. It may also be true when they only shared a sector.
    bool haveBlocksMet() const { return haveBlocksMet_; }

    std::unordered_map<Bits, std::int64_t> atomicsByLine;
    std::int64_t instructions = 0;
    std::int64_t newSectors = 0;

private:
    struct CachedLine {
        Bits line = 0;
        std::int32_t block = -1;
        std::uint32_t sectors = 0;
    };
    static void learnLines(Pattern& pattern, Bits first, int bytes);
    void visitLines(Tally& tally, Use use, const Region& region, Bits baseLine, const LineUse& lines);
    void queueAtomics(Tally& tally, const Requests& from, const Pattern& pattern, Bits baseLine);
    void claim(Claim& sector, std::uint32_t words, Use use, std::int64_t block);

    std::vector<Pattern> patterns_;
    std::array<CachedLine, 512> l1_{};
    unsigned thread_;
    bool hasCollided_ = false, haveBlocksMet_ = false;
};

} // namespace gg::sim
