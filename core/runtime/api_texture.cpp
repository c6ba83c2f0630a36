// Texture and surface objects.
#include "core/runtime/attributes.h"
#include "core/runtime/call.h"

using namespace gg;
using namespace gg::runtime;

namespace {

/// A texture that reads plain or pitched memory where that lies.
BoundTexture overMemory(Runtime& it, const cudaResourceDesc& resource) {
    const auto side = [](size_t size) {
        requireValue(size > 0 && size <= INT32_MAX, "a side of the texture has {} texels", size);
        return static_cast<std::int64_t>(size);
    };
    const bool isLinear = resource.resType == cudaResourceTypeLinear;
    requireValue(isLinear || resource.resType == cudaResourceTypePitch2D, "the resource's type is {}",
                 static_cast<int>(resource.resType));
    const auto& linear = resource.res.linear;
    const auto& rows = resource.res.pitch2D;
    TextureLayout layout = texelsOf(isLinear ? linear.desc : rows.desc);
    if (isLinear) {
        layout.size.x = side(linear.sizeInBytes / layout.texelBytes());
    } else {
        layout.dimensions = 2;
        layout.size = {side(rows.width), side(rows.height)};
        layout.pitch = static_cast<std::int64_t>(rows.pitchInBytes);
        requireValue(layout.pitch % 32 == 0, "the pitch is {}, and must be a multiple of 32", layout.pitch);
        requireValue(layout.pitch >= layout.rowBytes(), "the pitch is {}, which is less than a row's {} bytes",
                     layout.pitch, layout.rowBytes());
    }
    const auto* first = static_cast<const char*>(isLinear ? linear.devPtr : rows.devPtr);
    const Allocation* found = it.allocations.find(first);
    requireValue(found != nullptr, "the texels are not in device memory");
    return {layout, {first, static_cast<size_t>(std::min(layout.bytes(), found->roomFrom(first)))}};
}

/// Narrows a texture to the levels, the layers and the format that a view chooses.
void applyView(TextureLayout& layout, const char*& first, const cudaResourceViewDesc& view) {
    require(view.format <= cudaResViewFormatFloat4, cudaErrorNotSupported,
            "Gridglass does not cover compressed, packed and video formats");
    requireValue(std::cmp_equal(view.width, layout.size.x) &&
                     std::cmp_equal(std::max<size_t>(view.height, 1), layout.size.y) &&
                     std::cmp_equal(std::max<size_t>(view.depth, 1), layout.size.z),
                 "a view must have the size of its array");
    if (view.format != cudaResViewFormatNone) {
        const std::int64_t texelBytes = layout.texelBytes();
        const int format = view.format - cudaResViewFormatUnsignedChar1;
        layout.element = viewedElements[format / 3];
        layout.channels = 1 << format % 3;
        requireValue(layout.texelBytes() == texelBytes, "a texel has {} bytes in the view, and {} in the array",
                     layout.texelBytes(), texelBytes);
    }
    requireValue(view.firstMipmapLevel <= view.lastMipmapLevel &&
                     std::cmp_less(view.lastMipmapLevel, std::max(layout.levels, 1)),
                 "the array does not have the view's levels");
    if (layout.levels > 0) {
        const auto firstLevel = static_cast<int>(view.firstMipmapLevel);
        first += layout.startOfLevel(firstLevel);
        layout.size = layout.sizeOfLevel(firstLevel);
        layout.levels = static_cast<int>(view.lastMipmapLevel) - firstLevel + 1;
    }
    requireValue(view.firstLayer <= view.lastLayer && view.lastLayer < (layout.isLayered ? layout.size.z : 1),
                 "the array does not have the view's layers");
    const std::int64_t layers = view.lastLayer - view.firstLayer + 1;
    if (!layout.isLayered || layers == layout.size.z) return;
    require(layout.levels == 0 && !layout.isCubemap, cudaErrorNotSupported,
            "Gridglass does not cover views of some layers of a mipmap or a cubemap");
    first += view.firstLayer * layout.rowBytes() * layout.size.y;
    layout.size.z = layers;
}

BoundTexture overArray(const Array& array, const cudaResourceViewDesc* view) {
    TextureLayout layout = array.layout;
    const char* first = array.rows;
    if (view) applyView(layout, first, *view);
    return {layout, {first, static_cast<size_t>(layout.bytes())}};
}

BoundTexture overResource(Runtime& it, const cudaResourceDesc& resource, const cudaResourceViewDesc* view) {
    if (resource.resType == cudaResourceTypeArray)
        return overArray(it.textures.arrayOf(resource.res.array.array), view);
    if (resource.resType == cudaResourceTypeMipmappedArray)
        return overArray(it.textures.mipmapOf(resource.res.mipmap.mipmap), view);
    requireValue(!view, "only an array can have a view");
    return overMemory(it, resource);
}

void applyReading(TextureLayout& layout, const cudaTextureDesc& reading) {
    layout.interpolates = layout.dimensions > 0 && reading.filterMode == cudaFilterModeLinear;
    layout.hasNormalizedCoordinates = layout.dimensions > 0 && reading.normalizedCoords != 0;
    layout.scalesIntegers =
        layout.scalesIntegers || (reading.readMode == cudaReadModeNormalizedFloat && !isReal(layout.element));
    require(!layout.scalesIntegers || sizeOf(layout.element) <= 2, cudaErrorInvalidNormSetting,
            "only integers of 8 or 16 bits can be read as normalized floats");
    require(!layout.interpolates || layout.isReadAsFloats(), cudaErrorInvalidFilterSetting,
            "linear filtering needs texels that are read as floats");
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const auto mode = reading.addressMode[axis]; // Only normalized coordinates repeat.
        const bool repeats = layout.hasNormalizedCoordinates || layout.levels > 0;
        requireValue(mode >= cudaAddressModeWrap && mode <= cudaAddressModeBorder, "{} is not an address mode",
                     static_cast<int>(mode));
        layout.edges[axis] =
            static_cast<TextureLayout::Edge>(repeats || mode == cudaAddressModeBorder ? mode : cudaAddressModeClamp);
    }
    layout.isSrgb = reading.sRGB != 0 && layout.element == Element::U8 && layout.scalesIntegers;
    layout.isSeamless = reading.seamlessCubemap != 0 && layout.isCubemap;
    if (layout.dimensions > 0) layout.border = std::bit_cast<decltype(layout.border)>(reading.borderColor);
    if (layout.levels == 0) return;
    constexpr unsigned mostAnisotropy = 16;
    layout.levelChoice = {reading.mipmapFilterMode == cudaFilterModeLinear,
                          reading.disableTrilinearOptimization != 0,
                          reading.mipmapLevelBias,
                          reading.minMipmapLevelClamp,
                          reading.maxMipmapLevelClamp,
                          static_cast<int>(std::clamp(reading.maxAnisotropy, 1U, mostAnisotropy))};
}

std::uint64_t addObject(Runtime& it, BoundTexture bound) {
    bound.texture = it.streams->createTexture(bound.layout, bound.texels.data());
    it.textures.objects[{bound.texture.handle, bound.layout.isSurface}] = bound;
    return bound.texture.handle;
}

/// Kernels that are still queued may use the object.
void destroyObject(Runtime& it, std::uint64_t handle, bool isSurface) {
    it.streams->awaitAll();
    it.textures.objects.erase({handle, isSurface});
}

} // namespace

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* texture, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* reading, const cudaResourceViewDesc* view) {
    return call([&](Runtime& it) {
        cudaTextureObject_t& handle = result(texture);
        BoundTexture bound = overResource(it, result(resource), view);
        applyReading(bound.layout, result(reading));
        bound.resource = *resource;
        bound.reading = *reading;
        if (view) bound.view = *view;
        handle = addObject(it, bound);
    });
}
cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture) {
    return call([&](Runtime& it) { destroyObject(it, texture, false); });
}
cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc* resource, cudaTextureObject_t texture) {
    return call([&](Runtime& it) { result(resource) = it.textures.objectOf(texture, false).resource; });
}
cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc* reading, cudaTextureObject_t texture) {
    return call([&](Runtime& it) { result(reading) = it.textures.objectOf(texture, false).reading; });
}
cudaError_t cudaGetTextureObjectResourceViewDesc(cudaResourceViewDesc* view, cudaTextureObject_t texture) {
    return call([&](Runtime& it) {
        const auto& own = it.textures.objectOf(texture, false).view;
        requireValue(own.has_value(), "the texture was created without a view");
        result(view) = *own;
    });
}
cudaError_t cudaDeviceGetTexture1DLinearMaxWidth(size_t* texels, const cudaChannelFormatDesc* format, int device) {
    return call([&](Runtime& it) {
        requireDevice(device);
        texelsOf(result(format));
        result(texels) = attributeOf(it.device(), cudaDevAttrMaxTexture1DLinearWidth).value_or(0);
    });
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* surface, const cudaResourceDesc* resource) {
    return call([&](Runtime& it) {
        cudaSurfaceObject_t& handle = result(surface);
        requireValue(result(resource).resType == cudaResourceTypeArray, "only an array can have a surface");
        BoundTexture bound = overResource(it, *resource, nullptr);
        bound.layout.isSurface = true;
        bound.resource = *resource;
        handle = addObject(it, bound);
    });
}
cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface) {
    return call([&](Runtime& it) { destroyObject(it, surface, true); });
}
cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc* resource, cudaSurfaceObject_t surface) {
    return call([&](Runtime& it) { result(resource) = it.textures.objectOf(surface, true).resource; });
}
