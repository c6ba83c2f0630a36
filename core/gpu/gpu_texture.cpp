#include "core/gpu/gpu_texture.h"

#include "core/gpu/driver.h"
#include "core/gpu/gpu_array.h"

namespace gg {
namespace {

CUDA_RESOURCE_DESC resourceOf(const TextureLayout& layout, const char* texels, const GpuArray* array) {
    CUDA_RESOURCE_DESC resource{.res = {.reserved = {}}};
    if (array && layout.levels > 0) {
        resource.resType = CU_RESOURCE_TYPE_MIPMAPPED_ARRAY;
        resource.res.mipmap.hMipmappedArray = array->mipmap;
    } else if (array) {
        resource.resType = CU_RESOURCE_TYPE_ARRAY;
        resource.res.array.hArray = array->levels[array->levelAt(texels)].array;
    } else if (layout.pitch > 0) {
        resource.resType = CU_RESOURCE_TYPE_PITCH2D;
        resource.res.pitch2D = {std::bit_cast<CUdeviceptr>(texels),      arrayFormatOf(layout.element),
                                static_cast<unsigned>(layout.channels),  static_cast<std::size_t>(layout.size.x),
                                static_cast<std::size_t>(layout.size.y), static_cast<std::size_t>(layout.pitch)};
    } else {
        resource.resType = CU_RESOURCE_TYPE_LINEAR;
        resource.res.linear = {std::bit_cast<CUdeviceptr>(texels), arrayFormatOf(layout.element),
                               static_cast<unsigned>(layout.channels), static_cast<std::size_t>(layout.rowBytes())};
    }
    return resource;
}

CUDA_TEXTURE_DESC readingOf(const TextureLayout& layout) {
    const auto edge = [&](int axis) { return static_cast<CUaddress_mode>(layout.edges[axis]); };
    const auto filter = [](bool isLinear) { return isLinear ? CU_TR_FILTER_MODE_LINEAR : CU_TR_FILTER_MODE_POINT; };
    const LevelChoice& choice = layout.levelChoice;
    CUDA_TEXTURE_DESC reading{.addressMode = {edge(0), edge(1), edge(2)},
                              .filterMode = filter(layout.interpolates),
                              .flags = (layout.hasNormalizedCoordinates ? CU_TRSF_NORMALIZED_COORDINATES : 0U) |
                                       (layout.scalesIntegers ? 0U : CU_TRSF_READ_AS_INTEGER) |
                                       (layout.isSrgb ? CU_TRSF_SRGB : 0U) |
                                       (layout.isSeamless ? CU_TRSF_SEAMLESS_CUBEMAP : 0U) |
                                       (choice.blendsExactly ? CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION : 0U),
                              .maxAnisotropy = static_cast<unsigned>(choice.anisotropy),
                              .mipmapFilterMode = filter(choice.blends),
                              .mipmapLevelBias = choice.bias,
                              .minMipmapLevelClamp = choice.lowest,
                              .maxMipmapLevelClamp = choice.highest};
    std::memcpy(reading.borderColor, layout.border.data(), sizeof reading.borderColor);
    return reading;
}

/// Empty unless the texture sees only some of its array's levels or layers, or another format.
std::optional<CUDA_RESOURCE_VIEW_DESC> viewOf(const TextureLayout& layout, const char* texels, const GpuArray& array) {
    const int firstLevel = array.levelAt(texels);
    const GpuArray::Level& level = array.levels[firstLevel];
    const TextureLayout& whole = layout.levels > 0 ? array.layout : level.layout;
    if (layout.element == whole.element && layout.size == whole.size && layout.levels == whole.levels)
        return std::nullopt;
    const auto kind = std::ranges::find(viewedElements, layout.element) - viewedElements.begin();
    const std::int64_t firstLayer = (texels - level.rows) / (layout.rowBytes() * layout.size.y);
    return CUDA_RESOURCE_VIEW_DESC{
        static_cast<CUresourceViewFormat>(CU_RES_VIEW_FORMAT_UINT_1X8 + 3 * kind + layout.channels / 2),
        static_cast<std::size_t>(whole.size.x),
        static_cast<std::size_t>(whole.dimensions > 1 ? whole.size.y : 0),
        static_cast<std::size_t>(whole.hasSlices() ? whole.size.z : 0),
        static_cast<unsigned>(layout.levels > 0 ? firstLevel : 0),
        static_cast<unsigned>(layout.levels > 0 ? firstLevel + layout.levels - 1 : 0),
        static_cast<unsigned>(firstLayer),
        static_cast<unsigned>(layout.isLayered ? firstLayer + layout.size.z - 1 : 0)};
}

} // namespace

Texture createGpuTexture(const TextureLayout& layout, const char* texels) {
    Texture texture;
    auto array = gpuArrayAt(texels);
    if (!array && layout.isArray()) {
        array = std::make_shared<GpuArray>(layout, texels, 0);
        texture.reload = [array] { array->queueCopyFromRows(nullptr); };
        texture.readBack = [array] { array->queueCopyToRows(nullptr); };
        texture.reload();
    }
    const CUDA_RESOURCE_DESC resource = resourceOf(layout, texels, array.get());
    CUtexObject handle = 0;
    if (layout.isSurface) {
        GG_CUDA(cuSurfObjectCreate, &handle, &resource);
    } else {
        const CUDA_TEXTURE_DESC reading = readingOf(layout);
        const auto view = array ? viewOf(layout, texels, *array) : std::nullopt;
        GG_CUDA(cuTexObjectCreate, &handle, &resource, &reading, view ? &*view : nullptr);
    }
    const auto destroy = layout.isSurface ? driver().cuSurfObjectDestroy : driver().cuTexObjectDestroy;
    texture.handle = handle;
    texture.owner = {nullptr, [destroy, handle, array](void*) { destroy(handle); }};
    return texture;
}

} // namespace gg
