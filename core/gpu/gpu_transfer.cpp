#include "core/gpu/gpu_transfer.h"

#include "core/gpu/driver.h"
#include "core/gpu/gpu_array.h"

namespace gg {
namespace {

CUdeviceptr addressOf(const char* pointer) { return std::bit_cast<CUdeviceptr>(pointer); }

CUmemLocation locationOf(bool isOnDevice, CUdevice device) {
    return {isOnDevice ? CU_MEM_LOCATION_TYPE_DEVICE : CU_MEM_LOCATION_TYPE_HOST, device};
}

void queueFill(const Transfer& fill, std::size_t slice, CUstream stream) {
    const CUdeviceptr target = addressOf(fill.to.at(0, slice));
    const std::size_t count = fill.width / fill.valueBytes;
    const std::size_t pitch = fill.height == 1 ? fill.width : fill.to.pitch;
    if (fill.valueBytes == 4)
        GG_CUDA(cuMemsetD2D32Async, target, pitch, fill.value, count, fill.height, stream);
    else if (fill.valueBytes == 2)
        GG_CUDA(cuMemsetD2D16Async, target, pitch, fill.value, count, fill.height, stream);
    else if (fill.height > 1)
        GG_CUDA(cuMemsetD2D8Async, target, pitch, fill.value, count, fill.height, stream);
    else
        GG_CUDA(cuMemsetD8Async, target, fill.value, count, stream);
}

void queueSlice(const Transfer& transfer, std::size_t slice, CUstream stream) {
    char* const from = transfer.from.at(0, slice);
    char* const to = transfer.to.at(0, slice);
    if (transfer.height == 1) return GG_CUDA(cuMemcpyAsync, addressOf(to), addressOf(from), transfer.width, stream);
    const auto typeOf = [](const Rows& rows) {
        return rows.kind == MemoryKind::Pageable ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_UNIFIED;
    };
    const CUDA_MEMCPY2D copy{.srcMemoryType = typeOf(transfer.from),
                             .srcHost = from,
                             .srcDevice = addressOf(from),
                             .srcPitch = transfer.from.pitch,
                             .dstMemoryType = typeOf(transfer.to),
                             .dstHost = to,
                             .dstDevice = addressOf(to),
                             .dstPitch = transfer.to.pitch,
                             .WidthInBytes = transfer.width,
                             .Height = transfer.height};
    GG_CUDA(cuMemcpy2DAsync, &copy, stream);
}

} // namespace

void queueTransfer(const Transfer& transfer, CUstream stream, CUdevice device) {
    if (transfer.isPrefetch)
        return GG_CUDA(cuMemPrefetchAsync, addressOf(transfer.to.first), transfer.width,
                       locationOf(transfer.direction == Direction::HostToDevice, device), 0, stream);
    if (queueArrayTransfer(transfer, stream)) return;
    for (std::size_t slice = 0; slice < transfer.depth; ++slice)
        (transfer.direction == Direction::Fill ? queueFill : queueSlice)(transfer, slice, stream);
}

void adviseGpu(std::span<const char> managed, PageAdvice advice, CUdevice device) {
    using enum PageAdvice;
    const auto give = [&](CUmem_advise given) {
        GG_CUDA(cuMemAdvise, addressOf(managed.data()), managed.size(), given,
                locationOf(advice != PreferHost, device));
    };
    switch (advice) {
    case ReadMostly: return give(CU_MEM_ADVISE_SET_READ_MOSTLY);
    case NotReadMostly: return give(CU_MEM_ADVISE_UNSET_READ_MOSTLY);
    case PreferHost:
    case PreferDevice: return give(CU_MEM_ADVISE_SET_PREFERRED_LOCATION);
    case PreferNeither: return give(CU_MEM_ADVISE_UNSET_PREFERRED_LOCATION);
    case MapOnDevice: return give(CU_MEM_ADVISE_SET_ACCESSED_BY);
    case UnmapOnDevice: return give(CU_MEM_ADVISE_UNSET_ACCESSED_BY);
    }
}

} // namespace gg
