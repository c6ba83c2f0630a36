#include "core/gpu/gpu_tensor_map.h"

#include "core/gpu/driver.h"

#include <bit>

namespace gg {

std::string encodedForGpu(const TensorMap& map) {
    std::array<cuuint64_t, TensorMap::mostAxes> sizes{}, strides{};
    std::array<cuuint32_t, TensorMap::mostAxes> box{}, steps{};
    for (std::size_t k = 0; k < map.axes.size(); ++k) {
        sizes[k] = map.axes[k].size;
        strides[k] = map.axes[k].stride;
        box[k] = map.axes[k].box;
        steps[k] = map.axes[k].step;
    }
    CUtensorMap encoded{};
    GG_CUDA(cuTensorMapEncodeTiled, &encoded, static_cast<CUtensorMapDataType>(map.type), map.rank,
            std::bit_cast<void*>(map.address), sizes.data(), &strides[1], box.data(), steps.data(),
            static_cast<CUtensorMapInterleave>(map.interleave), static_cast<CUtensorMapSwizzle>(map.swizzle),
            static_cast<CUtensorMapL2promotion>(map.promotion), static_cast<CUtensorMapFloatOOBfill>(map.fill));
    return {reinterpret_cast<const char*>(&encoded), sizeof encoded};
}

} // namespace gg
