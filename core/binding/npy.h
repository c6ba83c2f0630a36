#pragma once

#include "core/base/files.h"
#include "core/launch/contents.h"

namespace gg {

/// Reads a NumPy array of any shape. Its elements come in C order, whatever order the file has.
Contents readNpy(const Path& path);

/// Without a shape, the array has one axis. NumPy has no bf16, so those elements are written as their 16 bits.
std::string npyBytes(Element element, std::string_view data, std::span<const std::int64_t> shape = {});

} // namespace gg
