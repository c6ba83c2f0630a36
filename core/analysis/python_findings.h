#pragma once

#include "core/device/finding.h"
#include "core/launch/snapshot.h"

/// Findings are made for CUDA C++. These fit them to the language that a kernel was written in.
namespace gg {

/// Triton, and not its user, shares a block's work out among threads. What they do to each other in shared memory is
/// therefore dropped. In global memory it is only advice, since spare threads repeat loads whose values they never use.
void weighHazards(const Prebuilt& built, std::vector<Finding>& hazards);

/// Names what to call or to change as the framework does.
void wordFor(const Prebuilt& built, Finding& finding);

/// Gives the elements of Numba's arrays an index for each axis, as the kernel does.
void wordForAxes(const Snapshot& arguments, Finding& finding);

} // namespace gg
