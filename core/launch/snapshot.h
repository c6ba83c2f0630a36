#pragma once

#include "core/launch/arguments.h"

namespace gg {

/// The arguments of a program's launch, with the memory that they reach as it was before the launch.

std::int64_t bytesOf(const Snapshot& snapshot);

/// The most memory that may be set aside for running launches again.
constexpr std::int64_t mostKeptBytes = 512 << 20;

/// The snapshots that a program's run has so far.
struct KeptMemory {
    std::int64_t launches = 0, bytes = 0;

    /// Whether one more is worth its room. `isNew` says that no launch before it had its kernel and its shape.
    bool hasRoomFor(std::int64_t moreBytes, bool isNew) const;
    void add(std::int64_t moreBytes) { ++launches, bytes += moreBytes; }
};

/// Throws Refusal unless its sizes and pointers agree with each other.
void checkSnapshot(const Snapshot& snapshot);

/// A copy whose buffers have the names and the types of the parameters that point to them. Throws Refusal if the
/// parameters are not those that it was taken for.
Snapshot namedFor(const Snapshot& snapshot, const std::vector<Parameter>& parameters,
                  const std::vector<Parameter>& variables);

/// Drops the pointees that no parameter or variable leads to.
void dropUnreached(std::vector<BoundArgument>& arguments);

/// A captured buffer counts as one that may be written. If only parameters lead to it, the kernel's code may tell that
/// it is not, and a block that reads it then need not wait for the blocks before it.
void findReadOnly(std::vector<BoundArgument>& arguments, const std::vector<Parameter>& parameters);

/// Whether the kernel gives this buffer an index for each of several axes. Numba's do, unless the array is a view.
bool isIndexedByAxes(const BoundArgument& buffer, const std::vector<BoundArgument>& arguments);

/// A parameter's captured value, in words.
std::string capturedText(const Snapshot& snapshot, std::size_t position, const Parameter& parameter);

} // namespace gg
