#pragma once

#include "core/device/device.h"

namespace gg {

/// A texture or surface over an array from `createGpuArray`, or else over a copy of the texels or the texels
/// themselves.
Texture createGpuTexture(const TextureLayout& layout, const char* texels);

} // namespace gg
