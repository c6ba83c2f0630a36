#pragma once

#include "core/device/streams.h"

#include <cuda_runtime_api.h>

namespace gg::runtime {

/// An array, a mipmapped array or one of its levels. The runtime takes each for plain rows in device memory.
struct Array {
    TextureLayout layout;
    const char* rows = nullptr;
    cudaChannelFormatDesc format{};
    unsigned flags = 0;
    std::shared_ptr<void> onGpu;
    std::vector<cudaArray_t> levels; ///< Of a mipmapped array
    bool isLevel = false;
};

/// A texture or surface object.
struct BoundTexture {
    TextureLayout layout;
    std::span<const char> texels;
    Texture texture;
    /// As the program gave them
    cudaResourceDesc resource{};
    cudaTextureDesc reading{};
    std::optional<cudaResourceViewDesc> view;
};

/// The program's arrays, and its texture and surface objects. Lookups throw Failure for a handle that is not known.
struct Textures {
    const Array& arrayOf(cudaArray_const_t handle) const;
    const Array& mipmapOf(cudaMipmappedArray_const_t handle) const;
    const BoundTexture& objectOf(std::uint64_t handle, bool isSurface) const;

    std::map<const void*, Array> arrays;
    /// By their handles, and by whether they are surfaces.
    std::map<std::pair<std::uint64_t, bool>, BoundTexture> objects;
};

/// A layout with only its element and channels set. Throws Failure.
TextureLayout texelsOf(const cudaChannelFormatDesc& format);

} // namespace gg::runtime
