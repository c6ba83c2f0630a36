#pragma once

#include "core/base/byte_ranges.h"
#include "core/device/finding.h"

#include <set>

/// What a program's runtime asks the simulator to look for in a launch, and what that has seen.
namespace gg {

/// So many freed allocations are still known as such.
constexpr std::size_t mostRememberedFrees = 1024;

/// One of the program's allocations.
struct CheckedMemory {
    const char* start = nullptr;       ///< As kernels find it
    const ByteRanges* unset = nullptr; ///< Null if all of it is set, or if that is not known
    bool isReadOnly = false;           ///< Whether the kernel is sure not to write it
};

/// Which blocks are followed lane by lane, to find their races.
enum class Following {
    None,    ///< Each block must have the habit of one that was followed in an earlier launch.
    Samples, ///< Each must have the habit of one of the first few, or of one at the grid's edges.
    Thorough ///< As many as the budget allows. A launch for which the other two do not hold is run again in this way.
};

/// What the launches of one kernel have shown so far.
struct RaceHistory {
    std::set<std::uint64_t> habits; ///< How its blocks have used memory when they were followed
    Following next = Following::Samples;
};

struct LaunchChecks {
    std::vector<CheckedMemory> memory;
    /// Following each lane for races is slow, so it stops after so many lanes' accesses.
    std::int64_t mostFollowed = INT64_MAX;
    RaceHistory* history = nullptr; ///< The launch adds to it.
};

/// The bytes of one allocation that an operation used.
struct MemoryUse {
    ByteRanges read, written;
    ByteRanges updated; ///< By atomics, which do not race with each other

    bool operator==(const MemoryUse&) const = default;
};

/// A value from memory that nothing had set, which a kernel went on to use.
struct UnsetUse {
    const char* memory = nullptr; ///< The start of a checked allocation
    std::int64_t offset = 0;
    int elementBytes = 1;
    bool isUpdate = false; ///< Whether the kernel writes the element back
    int line = 0;
    std::int64_t block = 0;
    int thread = 0;
};

struct CheckedUse {
    const char* memory = nullptr;
    MemoryUse bytes;
    ByteRanges set; ///< The whole words that it wrote any part of
};

struct CheckReport {
    std::vector<Finding> hazards;
    std::vector<UnsetUse> unsetUses;
    std::vector<CheckedUse> uses;
    std::int64_t followed = 0;        ///< Lanes' accesses
    std::int64_t uncheckedBlocks = 0; ///< Those in which a race may have been missed
};

} // namespace gg
