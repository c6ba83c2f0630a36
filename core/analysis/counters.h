#pragma once

#include "core/trace/trace.h"

#include <map>
#include <set>

namespace gg {

/// Sums of a launch's totals. The names are the JSON's.
struct Counters {
    std::int64_t globalLoadRequests = 0, globalLoadSectors = 0, globalStoreRequests = 0, globalStoreSectors = 0;
    std::int64_t sharedLoadRequests = 0, sharedLoadWavefronts = 0, sharedStoreRequests = 0, sharedStoreWavefronts = 0;
    std::int64_t sharedBankConflicts = 0, divergentBranches = 0;
    std::int64_t globalAtomicRequests = 0, globalAtomicSectors = 0, sharedAtomicRequests = 0,
                 sharedAtomicWavefronts = 0;
    std::int64_t globalBytesUsed = 0; ///< By loads and stores
    std::int64_t localRequests = 0, localSectors = 0, constantRequests = 0, textureRequests = 0, untracedRequests = 0;
    std::int64_t branches = 0, barriers = 0, warpInstructions = 0, threadInstructions = 0, flops = 0;
    std::int64_t tensorFlops = 0, texels = 0;
    std::int64_t textureSectors = 0; ///< Of the textures whose texels have addresses
    GG_FIELDS(globalLoadRequests, globalLoadSectors, globalStoreRequests, globalStoreSectors, sharedLoadRequests,
              sharedLoadWavefronts, sharedStoreRequests, sharedStoreWavefronts, sharedBankConflicts, divergentBranches,
              globalAtomicRequests, globalAtomicSectors, sharedAtomicRequests, sharedAtomicWavefronts, globalBytesUsed,
              localRequests, localSectors, constantRequests, textureRequests, untracedRequests, branches, barriers,
              warpInstructions, threadInstructions, flops, tensorFlops, texels, textureSectors)

    void add(const Detail& detail, const Total& total);
    Counters& operator+=(const Counters& other);
    std::int64_t globalRequests() const { return globalLoadRequests + globalStoreRequests + globalAtomicRequests; }
    std::int64_t globalSectors() const { return globalLoadSectors + globalStoreSectors + globalAtomicSectors; }
    std::int64_t sharedRequests() const { return sharedLoadRequests + sharedStoreRequests + sharedAtomicRequests; }
    bool operator==(const Counters&) const = default;
};

struct CounterTables {
    explicit CounterTables(const Detail& detail);

    Counters launch;
    std::map<int, Counters> byLine, byInstruction, byArea;
};

/// As in "lines 4, 7".
std::string linesText(const std::set<int>& lines);

struct MachineCounts;

/// What the counts leave out or may overstate, a sentence each.
std::vector<std::string> countingNotes(const Launch& launch, const std::optional<MachineCounts>& machine);

} // namespace gg
