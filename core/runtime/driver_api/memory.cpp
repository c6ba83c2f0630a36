// Memory, copies and fills.
#include "core/runtime/driver_api/forward.h"
#include "core/runtime/transfers.h"

using namespace gg;
using namespace gg::runtime;

namespace {

void fillWords(Runtime& it, CUdeviceptr to, unsigned value, unsigned valueBytes, size_t count, CUstream stream) {
    it.transfer(fillOf({pointerAt(to), 0, value, valueBytes, count, 1}), cudaMemcpyHostToDevice, stream);
}

void copyRows(Runtime& it, const CUDA_MEMCPY2D& copy, CUstream stream) {
    const auto end = [&](CUmemorytype type, const void* host, CUdeviceptr device, CUarray array, size_t pitch,
                         cudaPos place) {
        if (type == CU_MEMORYTYPE_ARRAY)
            return inArray(it, reinterpret_cast<cudaArray_t>(array), place, {copy.WidthInBytes, copy.Height, 1});
        return inPitched({type == CU_MEMORYTYPE_HOST ? const_cast<void*>(host) : pointerAt(device),
                          pitch > 0 ? pitch : copy.WidthInBytes},
                         place);
    };
    it.transfer({end(copy.dstMemoryType, copy.dstHost, copy.dstDevice, copy.dstArray, copy.dstPitch,
                     {copy.dstXInBytes, copy.dstY}),
                 end(copy.srcMemoryType, copy.srcHost, copy.srcDevice, copy.srcArray, copy.srcPitch,
                     {copy.srcXInBytes, copy.srcY}),
                 copy.WidthInBytes, copy.Height, 1, Direction::HostToHost},
                cudaMemcpyDefault, stream);
}

cudaChannelFormatDesc channelsOf(CUarray_format format, unsigned count) {
    const bool isReal = format == CU_AD_FORMAT_HALF || format == CU_AD_FORMAT_FLOAT;
    const bool isSigned = format >= CU_AD_FORMAT_SIGNED_INT8;
    const int bits =
        isReal ? format : 8 << (isSigned ? format - CU_AD_FORMAT_SIGNED_INT8 : format - CU_AD_FORMAT_UNSIGNED_INT8) % 4;
    return {bits, count > 1 ? bits : 0, count > 2 ? bits : 0, count > 3 ? bits : 0,
            isReal     ? cudaChannelFormatKindFloat
            : isSigned ? cudaChannelFormatKindSigned
                       : cudaChannelFormatKindUnsigned};
}

cudaError_t createTexture(CUtexObject* texture, const CUDA_RESOURCE_DESC& given, const CUDA_TEXTURE_DESC& reading) {
    cudaResourceDesc resource{.resType = static_cast<cudaResourceType>(given.resType)};
    cudaChannelFormatDesc format{};
    if (given.resType == CU_RESOURCE_TYPE_ARRAY) {
        cudaGetChannelDesc(&format, resource.res.array.array = reinterpret_cast<cudaArray_t>(given.res.array.hArray));
    } else if (const auto& row = given.res.linear; given.resType == CU_RESOURCE_TYPE_LINEAR) {
        resource.res.linear = {pointerAt(row.devPtr), format = channelsOf(row.format, row.numChannels),
                               row.sizeInBytes};
    } else {
        const auto& rows = given.res.pitch2D;
        resource.res.pitch2D = {pointerAt(rows.devPtr), format = channelsOf(rows.format, rows.numChannels), rows.width,
                                rows.height, rows.pitchInBytes};
    }
    const bool isScaled =
        (reading.flags & CU_TRSF_READ_AS_INTEGER) == 0 && format.f != cudaChannelFormatKindFloat && format.x < 32;
    cudaTextureDesc own{.filterMode = static_cast<cudaTextureFilterMode>(reading.filterMode),
                        .readMode = isScaled ? cudaReadModeNormalizedFloat : cudaReadModeElementType,
                        .normalizedCoords = (reading.flags & CU_TRSF_NORMALIZED_COORDINATES) != 0 ? 1 : 0};
    std::ranges::transform(reading.addressMode, own.addressMode,
                           [](CUaddress_mode mode) { return static_cast<cudaTextureAddressMode>(mode); });
    std::ranges::copy(reading.borderColor, own.borderColor);
    return cudaCreateTextureObject(texture, &resource, &own, nullptr);
}

} // namespace

CUresult cuMemAlloc(CUdeviceptr* address, size_t bytes) {
    return asDriver([&] { return cudaMalloc(pointerIn(address), bytes); });
}
CUresult cuMemAllocPitch(CUdeviceptr* address, size_t* pitch, size_t width, size_t height, unsigned) {
    return asDriver([&] { return cudaMallocPitch(pointerIn(address), pitch, width, height); });
}
CUresult cuMemAllocManaged(CUdeviceptr* address, size_t bytes, unsigned flags) {
    return asDriver([&] { return cudaMallocManaged(pointerIn(address), bytes, flags); });
}
CUresult cuMemAllocAsync(CUdeviceptr* address, size_t bytes, CUstream stream) {
    return asDriver([&] { return cudaMallocAsync(pointerIn(address), bytes, stream); });
}
CUresult cuMemAllocHost(void** pointer, size_t bytes) {
    return asDriver([&] { return cudaMallocHost(pointer, bytes); });
}
CUresult cuMemHostAlloc(void** pointer, size_t bytes, unsigned flags) {
    return asDriver([&] { return cudaHostAlloc(pointer, bytes, flags); });
}
CUresult cuMemFree(CUdeviceptr address) {
    return asDriver([&] { return cudaFree(pointerAt(address)); });
}
CUresult cuMemFreeAsync(CUdeviceptr address, CUstream stream) {
    return asDriver([&] { return cudaFreeAsync(pointerAt(address), stream); });
}
CUresult cuMemFreeHost(void* pointer) {
    return asDriver([&] { return cudaFreeHost(pointer); });
}
CUresult cuMemHostRegister(void* pointer, size_t bytes, unsigned flags) {
    return asDriver([&] { return cudaHostRegister(pointer, bytes, flags); });
}
CUresult cuMemHostUnregister(void* pointer) {
    return asDriver([&] { return cudaHostUnregister(pointer); });
}
CUresult cuMemHostGetDevicePointer(CUdeviceptr* address, void* pointer, unsigned flags) {
    return asDriver([&] { return cudaHostGetDevicePointer(pointerIn(address), pointer, flags); });
}
CUresult cuMemGetInfo(size_t* free, size_t* total) {
    return asDriver([&] { return cudaMemGetInfo(free, total); });
}
CUresult cuMemPrefetchAsync(CUdeviceptr address, size_t bytes, CUmemLocation location, unsigned flags,
                            CUstream stream) {
    return asDriver([&] {
        return cudaMemPrefetchAsync(pointerAt(address), bytes, std::bit_cast<cudaMemLocation>(location), flags, stream);
    });
}
CUresult cuMemGetAddressRange(CUdeviceptr* start, size_t* bytes, CUdeviceptr address) {
    return callDriver([&](Runtime& it) {
        const Allocation* found = it.allocations.find(pointerAt(address));
        require(found != nullptr, cudaErrorSymbolNotFound, "{:#x} is in no allocation", address);
        if (start) *start = std::bit_cast<CUdeviceptr>(found->bytes.data());
        if (bytes) *bytes = found->bytes.size();
    });
}

CUresult cuMemcpy(CUdeviceptr to, CUdeviceptr from, size_t bytes) {
    return asDriver([&] { return cudaMemcpy(pointerAt(to), pointerAt(from), bytes, cudaMemcpyDefault); });
}
CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
    return asDriver([&] { return cudaMemcpyAsync(pointerAt(to), pointerAt(from), bytes, cudaMemcpyDefault, stream); });
}
CUresult cuMemcpyHtoD(CUdeviceptr to, const void* from, size_t bytes) {
    return asDriver([&] { return cudaMemcpy(pointerAt(to), from, bytes, cudaMemcpyHostToDevice); });
}
CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void* from, size_t bytes, CUstream stream) {
    return asDriver([&] { return cudaMemcpyAsync(pointerAt(to), from, bytes, cudaMemcpyHostToDevice, stream); });
}
CUresult cuMemcpyDtoH(void* to, CUdeviceptr from, size_t bytes) {
    return asDriver([&] { return cudaMemcpy(to, pointerAt(from), bytes, cudaMemcpyDeviceToHost); });
}
CUresult cuMemcpyDtoHAsync(void* to, CUdeviceptr from, size_t bytes, CUstream stream) {
    return asDriver([&] { return cudaMemcpyAsync(to, pointerAt(from), bytes, cudaMemcpyDeviceToHost, stream); });
}
CUresult cuMemcpyDtoD(CUdeviceptr to, CUdeviceptr from, size_t bytes) {
    return asDriver([&] { return cudaMemcpy(pointerAt(to), pointerAt(from), bytes, cudaMemcpyDeviceToDevice); });
}
CUresult cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
    return asDriver(
        [&] { return cudaMemcpyAsync(pointerAt(to), pointerAt(from), bytes, cudaMemcpyDeviceToDevice, stream); });
}
CUresult cuMemcpy2D(const CUDA_MEMCPY2D* copy) {
    return callDriver([&](Runtime& it) {
        copyRows(it, result(copy), nullptr);
        it.awaitStream(nullptr);
    });
}
CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D* copy, CUstream stream) {
    return callDriver([&](Runtime& it) { copyRows(it, result(copy), stream); });
}

CUresult cuMemsetD8(CUdeviceptr to, unsigned char value, size_t count) {
    return asDriver([&] { return cudaMemset(pointerAt(to), value, count); });
}
CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t count, CUstream stream) {
    return callDriver([&](Runtime& it) { fillWords(it, to, value, 1, count, stream); });
}
CUresult cuMemsetD16(CUdeviceptr to, unsigned short value, size_t count) {
    return callDriver([&](Runtime& it) { fillWords(it, to, value, 2, count, nullptr); });
}
CUresult cuMemsetD16Async(CUdeviceptr to, unsigned short value, size_t count, CUstream stream) {
    return callDriver([&](Runtime& it) { fillWords(it, to, value, 2, count, stream); });
}
CUresult cuMemsetD32(CUdeviceptr to, unsigned value, size_t count) {
    return callDriver([&](Runtime& it) { fillWords(it, to, value, 4, count, nullptr); });
}
CUresult cuMemsetD32Async(CUdeviceptr to, unsigned value, size_t count, CUstream stream) {
    return callDriver([&](Runtime& it) { fillWords(it, to, value, 4, count, stream); });
}

CUresult cuArrayCreate(CUarray* array, const CUDA_ARRAY_DESCRIPTOR* given) {
    return asDriver([&] {
        if (!given) return callWithoutDevice([&] { result(given); });
        const cudaChannelFormatDesc format = channelsOf(given->Format, given->NumChannels);
        return cudaMallocArray(reinterpret_cast<cudaArray_t*>(array), &format, given->Width, given->Height);
    });
}
CUresult cuArrayDestroy(CUarray array) {
    return asDriver([&] { return cudaFreeArray(reinterpret_cast<cudaArray_t>(array)); });
}
CUresult cuTexObjectCreate(CUtexObject* texture, const CUDA_RESOURCE_DESC* resource, const CUDA_TEXTURE_DESC* reading,
                           const CUDA_RESOURCE_VIEW_DESC* view) {
    if (resource && reading && !view && resource->resType != CU_RESOURCE_TYPE_MIPMAPPED_ARRAY)
        return asDriver([&] { return createTexture(texture, *resource, *reading); });
    return callDriver([&](Runtime&) {
        requireValue(resource && reading, "it needs a resource, and the way to read it");
        throw notCovered(translated("views and mipmaps in the driver API"));
    });
}
CUresult cuTexObjectDestroy(CUtexObject texture) {
    return asDriver([&] { return cudaDestroyTextureObject(texture); });
}
