#pragma once

#include "core/sim/ledger.h"
#include "core/sim/pattern.h"
#include "core/sim/work.h"

namespace gg::sim {

/// What one block asked of its SM and of memory. The model of time reads nothing else.
struct BlockCost {
    float issue = 0;      ///< Scheduler cycles, over all warps
    float latency = 0;    ///< Cycles along its slowest chain of instructions, without global memory
    float loads = 0;      ///< Round trips to global memory along that chain
    float wavefronts = 0; ///< Cycles of the pipe that shared memory and L1 share
    float l1Misses = 0;   ///< The share of those round trips that had to go to L2
    float l2Sectors = 0;
    float l2LoadSectors = 0;         ///< Those among them that loads asked for
    float l2Reads = 0, l2Writes = 0; ///< Lines, each of which is one request to L2
    float atomics = 0;               ///< Half turns at L2's atomic units
    float inStep = 0;                ///< The share of its run that lies before its cluster's last barrier
    float constants = 0;             ///< Turns at the constant cache, of requests whose addresses depend on the lane
    Work work;
    float hostSectors = 0; ///< Those that cross PCIe, to or from pinned memory

    bool operator==(const BlockCost&) const = default;
};

/// A running block's memory requests so far.
struct Tally {
    std::int64_t block = 0;
    std::int64_t wavefronts = 0, missedLoads = 0, l2Reads = 0, l2Sectors = 0, l2LoadSectors = 0, l2Writes = 0,
                 atomics = 0, constants = 0, localLoads = 0, localStores = 0, hostSectors = 0;
};

/// One instruction's requests.
struct Requests {
    std::size_t number = 0; ///< Its number among the program's accesses
    int bytes = 0;          ///< For each lane
    Use use{};
    bool isCombined = false;  ///< For atomics and constants: whether ptxas would make one operation of the whole warp's
    int site = -1;            ///< -1 if the observer is not to count it
    int machineBytes = bytes; ///< In shared memory it is more if ptxas has merged neighbouring accesses into this one.
    bool isOfReals = false;   ///< For an atomic
    Pattern::Kind kind = Pattern::kindOf(bytes, machineBytes, use == Use::Load);

    Pattern::Kind kindAt(Area area, Bits first) const { return kind | Pattern::phaseOf(area, first); }
};

/// Counts the requests of the blocks that one host thread runs, and models L1 as each block alone would see it.
class Traffic {
public:
    /// `undo` may be null.
    Traffic(std::size_t accesses, Undo* undo) : patterns(accesses), ledger(undo) {}

    /// `first` is the address of the pattern's first lane.
    [[gnu::noinline]] void global(Tally& tally, const Requests& from, const Region& region, Pattern& pattern,
                                  Bits first);

    static void shared(Tally& tally, const Requests& from, Pattern& pattern, Bits first) {
        if (pattern.wavefronts == 0) learnBanks(from, pattern, first);
        tally.wavefronts += pattern.wavefronts;
    }
    /// The constant cache serves one address at a time.
    static void constant(Tally& tally, const Requests& from, Pattern& pattern) {
        if (!from.isCombined || pattern.lowest != pattern.highest) queueConstants(tally, from, pattern);
    }
    static void local(Tally& tally, const Requests& from, Pattern& pattern);

    Patterns patterns;
    Lanes<Bits> scattered{}; ///< The distances of the latest request whose lanes were placed one by one
    Ledger ledger;
    std::int64_t instructions = 0;
    std::set<Bits> readUnlisted; ///< The regions that have been read in a way that the ledger does not show

private:
    struct CachedLine {
        Bits line = 0;
        std::int32_t block = -1;
        std::uint32_t sectors = 0;
    };
    [[gnu::noinline]] static void learnBanks(const Requests& from, Pattern& pattern, Bits first);
    [[gnu::noinline]] static void queueConstants(Tally& tally, const Requests& from, Pattern& pattern);
    template <Use How>
    void visitLines(Tally& tally, const Requests& from, const Region& region, const Pattern& pattern, Bits first);
    [[gnu::noinline]] void markBytes(const Requests& from, const Pattern& pattern, Bits first);

    std::array<CachedLine, 512> l1_{};
};

} // namespace gg::sim
