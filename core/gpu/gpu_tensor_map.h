#pragma once

#include "core/launch/tensor_map.h"

namespace gg {

/// The map in the GPU's own form, as its driver encodes it. Throws DriverError.
std::string encodedForGpu(const TensorMap& map);

} // namespace gg
