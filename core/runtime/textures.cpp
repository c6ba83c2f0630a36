#include "core/runtime/textures.h"

#include "core/runtime/failure.h"

namespace gg::runtime {

const Array& Textures::arrayOf(cudaArray_const_t handle) const {
    const auto found = arrays.find(handle);
    require(found != arrays.end() && found->second.levels.empty(), cudaErrorInvalidResourceHandle,
            "the array was never allocated, or has been freed");
    return found->second;
}

const Array& Textures::mipmapOf(cudaMipmappedArray_const_t handle) const {
    const auto found = arrays.find(handle);
    require(found != arrays.end() && !found->second.levels.empty(), cudaErrorInvalidResourceHandle,
            "the mipmapped array was never allocated, or has been freed");
    return found->second;
}

const BoundTexture& Textures::objectOf(std::uint64_t handle, bool isSurface) const {
    const auto found = objects.find({handle, isSurface});
    requireValue(found != objects.end(), "the object was never created, or has been destroyed");
    return found->second;
}

TextureLayout texelsOf(const cudaChannelFormatDesc& format) {
    const bool isScaled =
        format.f >= cudaChannelFormatKindUnsignedNormalized8X1 && format.f <= cudaChannelFormatKindSignedNormalized16X4;
    require(isScaled || format.f <= cudaChannelFormatKindNone, cudaErrorNotSupported,
            "Gridglass does not cover compressed, packed and video formats");
    const bool isSigned =
        format.f == cudaChannelFormatKindSigned || format.f >= cudaChannelFormatKindSignedNormalized8X1;
    const char* kind = format.f == cudaChannelFormatKindFloat ? "f" : isSigned ? "i" : "u";
    const auto element = elementNamed(kind + std::to_string(format.x));
    const std::array bits{format.x, format.y, format.z, format.w};
    const auto channels = std::ranges::count(bits, format.x);
    require(element && format.x <= 32 && format.f != cudaChannelFormatKindNone && channels != 3 &&
                channels + std::ranges::count(std::span(bits).subspan(channels), 0) == 4,
            cudaErrorInvalidChannelDescriptor,
            "a texel has 1, 2 or 4 equal channels of up to 32 bits, and these have {}, {}, {} and {} bits", format.x,
            format.y, format.z, format.w);
    return {.element = *element, .channels = channels, .scalesIntegers = isScaled};
}

} // namespace gg::runtime
