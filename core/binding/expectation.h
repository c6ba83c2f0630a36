#pragma once

#include "core/launch/arguments.h"

namespace gg {

/// The kernel that an expectation of the form reference(NAME), reference(@FILE) or reference(@FILE, NAME) names.
struct ReferenceKernel {
    Path file;          ///< Empty for the launch's own source
    std::string kernel; ///< Empty for the file's only kernel, or for the one with the launch's name
};

/// Gives nothing for an expectation of another form. Throws Refusal.
std::optional<ReferenceKernel> referenceOf(const Expectation& expectation);

/// Gives the buffer its tolerance and what it should hold. What a reference leaves is known only once that has run, so
/// it is left to the caller. Throws Refusal.
void bindExpectation(const Expectation& expectation, const Scope& scope, const std::vector<Parameter>& parameters,
                     std::vector<BoundArgument>& arguments);

} // namespace gg
