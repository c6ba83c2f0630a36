#pragma once

#include "core/launch/arguments.h"

namespace gg {

/// Gives an argument for each parameter, followed by the pointees and the variables. `notes` gets a sentence for each
/// argument that the kernel will not see as it was written.
std::vector<BoundArgument> bindArguments(const LaunchSpec& spec, const Scope& scope,
                                         const std::vector<Parameter>& parameters,
                                         const std::vector<Parameter>& variables = {},
                                         std::vector<std::string>* notes = nullptr);

} // namespace gg
