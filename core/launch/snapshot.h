#pragma once

#include "core/launch/arguments.h"

namespace gg {

/// The arguments of a program's launch, with the memory that they reach as it was before the launch.

std::int64_t bytesOf(const Snapshot& snapshot);

/// Throws Refusal unless its sizes and pointers agree with each other.
void checkSnapshot(const Snapshot& snapshot);

/// A copy whose buffers have the names and the types of the parameters that point to them. Throws Refusal if the
/// parameters are not those that it was taken for.
Snapshot namedFor(const Snapshot& snapshot, const std::vector<Parameter>& parameters,
                  const std::vector<Parameter>& variables);

/// Drops the pointees that no parameter or variable leads to.
void dropUnreached(std::vector<BoundArgument>& arguments);

/// A parameter's captured value, in words.
std::string capturedText(const Snapshot& snapshot, std::size_t position, const Parameter& parameter);

} // namespace gg
