#pragma once

#include "core/launch/arguments.h"

namespace gg {

/// Gives a launch one named argument for each parameter, in order, followed by those of variables. What the user gave
/// stays, also for a parameter that was renamed. The rest is guessed and marked, and so is the shape if there is none.
void fitLaunch(LaunchSpec& spec, const Signature& signature);

} // namespace gg
