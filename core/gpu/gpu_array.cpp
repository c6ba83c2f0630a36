#include "core/gpu/gpu_array.h"

#include "core/gpu/driver.h"

#include <map>

namespace gg {
namespace {

/// By the ends of their rows. It outlives the program's static objects, which may still free arrays.
std::map<const char*, std::shared_ptr<const GpuArray>>& arraysByEnd() {
    static auto& arrays = *new std::map<const char*, std::shared_ptr<const GpuArray>>;
    return arrays;
}

/// One end of a copy, as the driver takes it.
struct CopyEnd {
    CopyEnd(const Rows& plain, const GpuArray::Level* level) : rows(plain) {
        if (!level) return;
        const auto rowBytes = static_cast<std::size_t>(level->layout.rowBytes());
        const auto height = static_cast<std::size_t>(level->layout.size.y);
        const auto offset = static_cast<std::size_t>(plain.first - level->rows);
        array = level->array;
        x = offset % rowBytes;
        y = offset / rowBytes % height;
        z = offset / rowBytes / height;
        restOfRow = rowBytes - x;
    }

    CUmemorytype type() const {
        if (array) return CU_MEMORYTYPE_ARRAY;
        return rows.kind == MemoryKind::Pageable ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_UNIFIED;
    }

    Rows rows;
    CUarray array = nullptr;
    std::size_t x = 0, y = 0, z = 0, restOfRow = SIZE_MAX;
};

CopyEnd copyEndAt(Rows rows, std::size_t skipped = 0) {
    rows.first += skipped;
    const auto array = gpuArrayAt(rows.first);
    return {rows, array ? &array->levels[array->levelAt(rows.first)] : nullptr};
}

void queueBox(const CopyEnd& to, const CopyEnd& from, std::size_t width, std::size_t height, std::size_t depth,
              CUstream stream) {
    const auto pitchOf = [&](const CopyEnd& end) { return std::max(end.rows.pitch, width); };
    const auto heightOf = [&](const CopyEnd& end) { return std::max(end.rows.slice / pitchOf(end), height); };
    const CUDA_MEMCPY3D copy{.srcXInBytes = from.x,
                             .srcY = from.y,
                             .srcZ = from.z,
                             .srcMemoryType = from.type(),
                             .srcHost = from.rows.first,
                             .srcDevice = std::bit_cast<CUdeviceptr>(from.rows.first),
                             .srcArray = from.array,
                             .srcPitch = pitchOf(from),
                             .srcHeight = heightOf(from),
                             .dstXInBytes = to.x,
                             .dstY = to.y,
                             .dstZ = to.z,
                             .dstMemoryType = to.type(),
                             .dstHost = to.rows.first,
                             .dstDevice = std::bit_cast<CUdeviceptr>(to.rows.first),
                             .dstArray = to.array,
                             .dstPitch = pitchOf(to),
                             .dstHeight = heightOf(to),
                             .WidthInBytes = width,
                             .Height = height,
                             .Depth = depth};
    GG_CUDA(cuMemcpy3DAsync, &copy, stream);
}

/// A plain run of bytes goes on from one row of an array to the next.
void queueRun(const Transfer& transfer, CUstream stream) {
    for (std::size_t done = 0; done < transfer.width;) {
        CopyEnd to = copyEndAt(transfer.to, done);
        CopyEnd from = copyEndAt(transfer.from, done);
        const std::size_t width = std::min({transfer.width - done, to.restOfRow, from.restOfRow});
        const auto takesWholeRows = [&](const CopyEnd& end) {
            return !end.array || (end.x == 0 && end.restOfRow == width);
        };
        const std::size_t height = takesWholeRows(to) && takesWholeRows(from) ? (transfer.width - done) / width : 1;
        to.rows.pitch = from.rows.pitch = width;
        queueBox(to, from, width, height, 1, stream);
        done += width * height;
    }
}

void queueWholeLevel(const GpuArray::Level& level, bool goesToRows, CUstream stream) {
    const Rows rows{const_cast<char*>(level.rows), 0, 0, MemoryKind::Device};
    const CopyEnd plain(rows, nullptr);
    const CopyEnd inArray(rows, &level);
    queueBox(goesToRows ? plain : inArray, goesToRows ? inArray : plain, level.layout.rowBytes(), level.layout.size.y,
             level.layout.size.z, stream);
}

} // namespace

CUarray_format arrayFormatOf(Element element) {
    static const std::map<Element, CUarray_format> formats{
        {Element::I8, CU_AD_FORMAT_SIGNED_INT8},   {Element::U8, CU_AD_FORMAT_UNSIGNED_INT8},
        {Element::I16, CU_AD_FORMAT_SIGNED_INT16}, {Element::U16, CU_AD_FORMAT_UNSIGNED_INT16},
        {Element::I32, CU_AD_FORMAT_SIGNED_INT32}, {Element::U32, CU_AD_FORMAT_UNSIGNED_INT32},
        {Element::F16, CU_AD_FORMAT_HALF},         {Element::F32, CU_AD_FORMAT_FLOAT}};
    return formats.at(element);
}

GpuArray::GpuArray(const TextureLayout& shape, const char* rows, unsigned flags) : layout(shape) {
    const CUDA_ARRAY3D_DESCRIPTOR description{static_cast<std::size_t>(layout.size.x),
                                              static_cast<std::size_t>(layout.dimensions > 1 ? layout.size.y : 0),
                                              static_cast<std::size_t>(layout.hasSlices() ? layout.size.z : 0),
                                              arrayFormatOf(layout.element),
                                              static_cast<unsigned>(layout.channels),
                                              flags | (layout.isLayered ? CUDA_ARRAY3D_LAYERED : 0U) |
                                                  (layout.isCubemap ? CUDA_ARRAY3D_CUBEMAP : 0U) |
                                                  (layout.isSurface ? CUDA_ARRAY3D_SURFACE_LDST : 0U)};
    for (int level = 0; level < std::max(layout.levels, 1); ++level)
        levels.push_back({nullptr, layout.ofLevel(level), rows + layout.startOfLevel(level)});
    if (layout.levels == 0) {
        GG_CUDA(cuArray3DCreate, &levels[0].array, &description);
        owner_.reset(levels[0].array, driver().cuArrayDestroy);
        return;
    }
    GG_CUDA(cuMipmappedArrayCreate, &mipmap, &description, layout.levels);
    owner_.reset(mipmap, driver().cuMipmappedArrayDestroy);
    for (int level = 0; level < layout.levels; ++level)
        GG_CUDA(cuMipmappedArrayGetLevel, &levels[level].array, mipmap, level);
}

int GpuArray::levelAt(const char* address) const {
    return static_cast<int>(std::ranges::upper_bound(levels, address, {}, &Level::rows) - levels.begin()) - 1;
}

void GpuArray::queueCopyFromRows(CUstream stream) const {
    for (const Level& level : levels) queueWholeLevel(level, false, stream);
}

void GpuArray::queueCopyToRows(CUstream stream) const {
    for (const Level& level : levels) queueWholeLevel(level, true, stream);
}

std::shared_ptr<void> createGpuArray(const TextureLayout& layout, const char* rows, unsigned flags) {
    const char* end = rows + layout.bytes();
    arraysByEnd().emplace(end, std::make_shared<GpuArray>(layout, rows, flags));
    return {nullptr, [end](void*) { arraysByEnd().erase(end); }};
}

std::shared_ptr<const GpuArray> gpuArrayAt(const char* address) {
    const auto found = arraysByEnd().upper_bound(address);
    return found != arraysByEnd().end() && address >= found->second->levels[0].rows ? found->second : nullptr;
}

bool queueArrayTransfer(const Transfer& transfer, CUstream stream) {
    if (!gpuArrayAt(transfer.to.first) && !gpuArrayAt(transfer.from.first)) return false;
    if (transfer.height * transfer.depth == 1)
        queueRun(transfer, stream);
    else
        queueBox(copyEndAt(transfer.to), copyEndAt(transfer.from), transfer.width, transfer.height, transfer.depth,
                 stream);
    return true;
}

} // namespace gg
