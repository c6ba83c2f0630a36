#pragma once

#include "core/base/files.h"
#include "core/launch/contents.h"

namespace gg {

/// Reads a NumPy array of any shape as a flat buffer.
Contents readNpy(const Path& path);

/// A one-dimensional NumPy array. NumPy has no bf16, so those elements are written as their 16 bits.
std::string npyBytes(Element element, std::string_view data);

} // namespace gg
