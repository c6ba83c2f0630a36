#pragma once

#include "core/device/device.h"

namespace gg {

Texture createGpuTexture(const TextureLayout& layout, const char* texels);

} // namespace gg
