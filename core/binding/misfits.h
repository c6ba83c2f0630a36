#pragma once

#include "core/launch/contents.h"
#include "core/launch/expression.h"
#include "core/launch/signature.h"

/// Notes on arguments that the kernel will not see as the user wrote them. C allows them all, so none is refused. Each
/// function gives a sentence, or nothing if the argument fits or the source leaves its type in doubt.
namespace gg {

/// For a number that a scalar cannot hold.
std::string valueMisfit(const std::string& name, const Expression& value, const Parameter& scalar);

/// For a fill whose values the buffer's elements cannot hold. A large buffer is checked at a sample of its indices.
std::string fillMisfit(const std::string& name, const Contents& buffer);

/// For a buffer whose elements are of another type than those of the pointer or the variable that gets it.
std::string typeMisfit(const std::string& name, const Contents& buffer, const Parameter& receiver);

} // namespace gg
