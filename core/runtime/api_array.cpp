// Arrays and mipmapped arrays.
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/gpu/gpu_array.h"
#include "core/runtime/attributes.h"
#include "core/runtime/call.h"

using namespace gg;
using namespace gg::runtime;

namespace {

/// In texels, and in layers or faces.
Dim3 largestArray(const TextureLayout& layout, const cudaDeviceProp& device) {
    constexpr std::int64_t faces = TextureLayout::cubeFaces;
    if (layout.isCubemap)
        return {device.maxTextureCubemap, device.maxTextureCubemap,
                layout.isLayered ? faces * device.maxTextureCubemapLayered[1] : faces};
    if (layout.isLayered)
        return {device.maxTexture2DLayered[0], device.maxTexture2DLayered[1], device.maxTexture2DLayered[2]};
    if (layout.dimensions < 3) return {device.maxTexture2D[0], device.maxTexture2D[1], 1};
    const int* alternative = device.maxTexture3DAlt;
    const int* most = std::max(layout.size.x, layout.size.y) <= alternative[0] ? alternative : device.maxTexture3D;
    return {most[0], most[1], most[2]};
}

TextureLayout arrayLayoutOf(Runtime& it, const cudaChannelFormatDesc& format, cudaExtent extent, unsigned flags) {
    require((flags & (cudaArraySparse | cudaArrayDeferredMapping)) == 0, cudaErrorNotSupported,
            "Gridglass does not cover sparse arrays, and those that are mapped later");
    requireFlagsAmong(flags, cudaArrayLayered | cudaArraySurfaceLoadStore | cudaArrayCubemap | cudaArrayTextureGather |
                                 cudaArrayColorAttachment);
    TextureLayout layout = texelsOf(format);
    layout.isLayered = (flags & cudaArrayLayered) != 0;
    layout.isCubemap = (flags & cudaArrayCubemap) != 0;
    const bool isFlat = extent.depth == 0 || layout.isLayered || layout.isCubemap;
    layout.dimensions = !isFlat ? 3 : extent.height > 0 ? 2 : 1;
    requireValue(extent.width > 0, "the width is 0");
    requireValue(isFlat || extent.height > 0, "an array with a depth needs a height, unless it is layered");
    requireValue(!layout.isLayered || extent.depth > 0, "the depth gives the number of layers, and it is 0");
    requireValue(!layout.isCubemap || (extent.width == extent.height && extent.depth > 0 &&
                                       extent.depth % TextureLayout::cubeFaces == 0),
                 "a cubemap has square faces, and a depth of 6 for each cube");
    requireValue((flags & cudaArrayTextureGather) == 0 || (layout.dimensions == 2 && extent.depth == 0),
                 "only a plain 2-D array can have cudaArrayTextureGather");

    const auto side = [](size_t size) { return static_cast<std::int64_t>(std::clamp<size_t>(size, 1, INT64_MAX)); };
    layout.size = {side(extent.width), side(extent.height), side(extent.depth)};
    static const cudaDeviceProp device = propertiesOf(it.device());
    const Dim3 most = largestArray(layout, device);
    for (std::size_t axis = 0; axis < 3; ++axis)
        requireValue(layout.size[axis] <= most[axis], "its size along {} is {}, and the limit for such an array is {}",
                     axisNames[axis], grouped(layout.size[axis]), grouped(most[axis]));
    return layout;
}

Array allocateArray(Runtime& it, const TextureLayout& layout, const cudaChannelFormatDesc& format, unsigned flags) {
    const char* freeingCall = layout.levels > 0 ? "cudaFreeMipmappedArray" : "cudaFreeArray";
    Array array{layout, static_cast<const char*>(it.allocate(layout.bytes(), MemoryKind::Device, {}, freeingCall)),
                format, flags};
    try {
        if (!it.device().isPreset()) array.onGpu = createGpuArray(layout, array.rows, flags);
    } catch (const Refusal&) {
        it.release(*it.allocations.find(array.rows));
        throw;
    }
    return array;
}

void freeArray(Runtime& it, const void* handle) {
    it.awaitAll();
    const Array array = std::move(it.textures.arrays.extract(handle).mapped());
    for (cudaArray_t level : array.levels) it.textures.arrays.erase(level);
    it.release(*it.allocations.find(array.rows));
}

cudaError_t mallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format, cudaExtent extent, unsigned flags,
                        const char* name = __builtin_FUNCTION()) {
    return call(
        [&](Runtime& it) {
            cudaArray_t& handle = result(array);
            Array made = allocateArray(it, arrayLayoutOf(it, result(format), extent, flags), *format, flags);
            it.textures.arrays[handle = it.newHandle<cudaArray_t>()] = std::move(made);
        },
        name);
}

/// For the calls that serve only the kinds of array which cannot be made here.
cudaError_t refuseOrdinaryArray(const char* flag, const char* name = __builtin_FUNCTION()) {
    return call([&](Runtime&) { requireValue(false, "the array was not made with {}", flag); }, name);
}

} // namespace

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind kind) {
    return {x, y, z, w, kind};
}

cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* format, cudaExtent extent,
                              unsigned flags) {
    return mallocArray(array, format, extent, flags);
}
cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format, size_t width, size_t height,
                            unsigned flags) {
    return mallocArray(array, format, {width, height, 0}, flags);
}
cudaError_t cudaFreeArray(cudaArray_t array) {
    return call([&](Runtime& it) {
        if (!array) return;
        requireValue(it.textures.arrays.contains(array), "the array was never allocated, or has been freed");
        // A level lives as long as its mipmapped array.
        if (!it.textures.arrayOf(array).isLevel) freeArray(it, array);
    });
}

cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t* mipmap, const cudaChannelFormatDesc* format,
                                     cudaExtent extent, unsigned levels, unsigned flags) {
    return call([&](Runtime& it) {
        cudaMipmappedArray_t& handle = result(mipmap);
        TextureLayout layout = arrayLayoutOf(it, result(format), extent, flags);
        const size_t longest = std::max({extent.width, extent.height, layout.dimensions == 3 ? extent.depth : 0});
        layout.levels = static_cast<int>(std::clamp<size_t>(levels, 1, std::bit_width(longest)));
        Array whole = allocateArray(it, layout, *format, flags);
        for (int level = 0; level < layout.levels; ++level)
            it.textures.arrays[whole.levels.emplace_back(it.newHandle<cudaArray_t>())] = {
                layout.ofLevel(level), whole.rows + layout.startOfLevel(level), *format, flags, {}, {}, true};
        it.textures.arrays[handle = it.newHandle<cudaMipmappedArray_t>()] = std::move(whole);
    });
}
cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t* array, cudaMipmappedArray_const_t mipmap, unsigned level) {
    return call([&](Runtime& it) {
        const auto& levels = it.textures.mipmapOf(mipmap).levels;
        requireValue(level < levels.size(), "it asks for level {}, and the array has {}", level,
                     counted(std::ssize(levels), "level"));
        result(array) = levels[level];
    });
}
cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t mipmap) {
    return call([&](Runtime& it) {
        if (!mipmap) return;
        it.textures.mipmapOf(mipmap);
        freeArray(it, mipmap);
    });
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* format, cudaExtent* extent, unsigned* flags, cudaArray_t handle) {
    return call([&](Runtime& it) {
        const Array& array = it.textures.arrayOf(handle);
        const TextureLayout& layout = array.layout;
        if (format) *format = array.format;
        if (flags) *flags = array.flags;
        if (extent)
            *extent = {static_cast<size_t>(layout.size.x),
                       static_cast<size_t>(layout.dimensions > 1 ? layout.size.y : 0),
                       static_cast<size_t>(layout.hasSlices() ? layout.size.z : 0)};
    });
}
cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* format, cudaArray_const_t array) {
    return call([&](Runtime& it) { result(format) = it.textures.arrayOf(array).format; });
}

cudaError_t cudaArrayGetPlane(cudaArray_t*, cudaArray_t, unsigned) {
    return refuseOrdinaryArray("cudaChannelFormatKindNV12");
}
cudaError_t cudaArrayGetMemoryRequirements(cudaArrayMemoryRequirements*, cudaArray_t, int) {
    return refuseOrdinaryArray("cudaArrayDeferredMapping");
}
cudaError_t cudaMipmappedArrayGetMemoryRequirements(cudaArrayMemoryRequirements*, cudaMipmappedArray_t, int) {
    return refuseOrdinaryArray("cudaArrayDeferredMapping");
}
cudaError_t cudaArrayGetSparseProperties(cudaArraySparseProperties*, cudaArray_t) {
    return refuseOrdinaryArray("cudaArraySparse");
}
cudaError_t cudaMipmappedArrayGetSparseProperties(cudaArraySparseProperties*, cudaMipmappedArray_t) {
    return refuseOrdinaryArray("cudaArraySparse");
}
