#include "core/gpu/gpu_texture.h"

#include "core/gpu/driver.h"

#include <map>

namespace gg {
namespace {

CUarray_format formatOf(Element element) {
    static const std::map<Element, CUarray_format> formats{
        {Element::I8, CU_AD_FORMAT_SIGNED_INT8},   {Element::U8, CU_AD_FORMAT_UNSIGNED_INT8},
        {Element::I16, CU_AD_FORMAT_SIGNED_INT16}, {Element::U16, CU_AD_FORMAT_UNSIGNED_INT16},
        {Element::I32, CU_AD_FORMAT_SIGNED_INT32}, {Element::U32, CU_AD_FORMAT_UNSIGNED_INT32},
        {Element::F16, CU_AD_FORMAT_HALF},         {Element::F32, CU_AD_FORMAT_FLOAT}};
    return formats.at(element);
}

/// Only an array, which has the GPU's own layout, can be filtered in any shape.
std::shared_ptr<CUarray_st> arrayOf(const TextureLayout& layout) {
    const auto extent = [&](int axis) {
        return static_cast<std::size_t>(axis < layout.dimensions ? layout.size[axis] : 0);
    };
    const CUDA_ARRAY3D_DESCRIPTOR description{
        extent(0), extent(1), extent(2), formatOf(layout.element), static_cast<unsigned>(layout.channels), 0};
    CUarray array = nullptr;
    GG_CUDA(cuArray3DCreate, &array, &description);
    return {array, driver().cuArrayDestroy};
}

void fillArray(CUarray array, const TextureLayout& layout, const char* texels) {
    CUDA_MEMCPY3D copy{.srcMemoryType = CU_MEMORYTYPE_DEVICE,
                       .srcDevice = std::bit_cast<CUdeviceptr>(texels),
                       .dstMemoryType = CU_MEMORYTYPE_ARRAY,
                       .dstArray = array};
    copy.srcPitch = copy.WidthInBytes = layout.size.x * layout.texelBytes();
    copy.srcHeight = copy.Height = layout.size.y;
    copy.Depth = layout.size.z;
    GG_CUDA(cuMemcpy3D, &copy);
    GG_CUDA(cuStreamSynchronize, nullptr);
}

} // namespace

Texture createGpuTexture(const TextureLayout& layout, const char* texels) {
    const auto array = layout.dimensions > 0 && layout.pitch == 0 ? arrayOf(layout) : nullptr;
    const auto reload = [=] {
        if (array) fillArray(array.get(), layout, texels);
    };
    reload();
    CUDA_RESOURCE_DESC resource{.res = {.reserved = {}}};
    if (array) {
        resource.resType = CU_RESOURCE_TYPE_ARRAY;
        resource.res.array.hArray = array.get();
    } else if (layout.pitch > 0) {
        resource.resType = CU_RESOURCE_TYPE_PITCH2D;
        resource.res.pitch2D = {std::bit_cast<CUdeviceptr>(texels),      formatOf(layout.element),
                                static_cast<unsigned>(layout.channels),  static_cast<std::size_t>(layout.size.x),
                                static_cast<std::size_t>(layout.size.y), static_cast<std::size_t>(layout.pitch)};
    } else {
        resource.resType = CU_RESOURCE_TYPE_LINEAR;
        resource.res.linear = {std::bit_cast<CUdeviceptr>(texels), formatOf(layout.element),
                               static_cast<unsigned>(layout.channels),
                               static_cast<std::size_t>(layout.size.x * layout.texelBytes())};
    }

    const auto edge = [&](int axis) { return static_cast<CUaddress_mode>(layout.edges[axis]); };
    const CUDA_TEXTURE_DESC reading{.addressMode = {edge(0), edge(1), edge(2)},
                                    .filterMode =
                                        layout.interpolates ? CU_TR_FILTER_MODE_LINEAR : CU_TR_FILTER_MODE_POINT,
                                    .flags = (layout.hasNormalizedCoordinates ? CU_TRSF_NORMALIZED_COORDINATES : 0U) |
                                             (layout.scalesIntegers ? 0U : CU_TRSF_READ_AS_INTEGER)};
    CUtexObject handle = 0;
    GG_CUDA(cuTexObjectCreate, &handle, &resource, &reading, nullptr);
    return {handle, {nullptr, [handle, array](void*) { driver().cuTexObjectDestroy(handle); }}, reload};
}

} // namespace gg
