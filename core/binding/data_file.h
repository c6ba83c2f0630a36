#pragma once

#include "core/base/files.h"
#include "core/launch/arguments.h"

/// Buffers as files. The name's ending says whether one is a picture or a NumPy array.
namespace gg {

Contents readDataFile(const Path& path);

/// A name with any other ending gets the raw bytes. A picture needs the shape that `pictureShapeOf` gives.
void writeDataFile(const Path& path, Contents buffer);

bool isPicturePath(const Path& path);

/// The height, width and channels of the picture that a buffer of u8 can stand for, or nothing. They come from its own
/// shape, from a picture among the arguments, or from arguments that are named like a width and a height.
std::vector<std::int64_t> pictureShapeOf(const Contents& buffer, const std::vector<BoundArgument>& arguments);

} // namespace gg
