// The calls about what Gridglass lacks. A program that has them still links, and each fails when it is made.
#include "core/runtime/call.h"

using namespace gg;
using namespace gg::runtime;

namespace {

constexpr const char* ofProcesses = forTranslation("sharing memory between processes");
constexpr const char* ofGraphics = forTranslation("sharing with graphics libraries");
constexpr const char* ofOtherDevices = forTranslation("other devices that write to the GPU's memory");
constexpr const char* ofDriversOwn = forTranslation("the driver's logs, notices and private tables");
constexpr const char* ofFunctionPointers = forTranslation("unified function pointers");
constexpr const char* ofMapping = forTranslation("mapping memory by hand");

cudaError_t refuseUncovered(const char* name, const char* feature) {
    return call([&](Runtime&) { throw notCovered(translated(feature)); }, name);
}

} // namespace

// None reads its arguments, so the symbol is all that it needs of its declaration.
// NOLINTBEGIN(readability-identifier-naming): these hold CUDA's names
#define GG_NOT_COVERED(name, feature)                                                                                  \
    extern "C" cudaError_t uncovered_##name() asm(#name);                                                              \
    cudaError_t uncovered_##name() { return refuseUncovered(#name, feature); }

GG_NOT_COVERED(cudaIpcGetEventHandle, ofProcesses)
GG_NOT_COVERED(cudaIpcOpenEventHandle, ofProcesses)
GG_NOT_COVERED(cudaIpcGetMemHandle, ofProcesses)
GG_NOT_COVERED(cudaIpcOpenMemHandle, ofProcesses)
GG_NOT_COVERED(cudaIpcCloseMemHandle, ofProcesses)
GG_NOT_COVERED(cudaMemPoolExportToShareableHandle, ofProcesses)
GG_NOT_COVERED(cudaMemPoolImportFromShareableHandle, ofProcesses)
GG_NOT_COVERED(cudaMemPoolExportPointer, ofProcesses)
GG_NOT_COVERED(cudaMemPoolImportPointer, ofProcesses)
GG_NOT_COVERED(cuMemExportToShareableHandle, ofProcesses)
GG_NOT_COVERED(cuMemImportFromShareableHandle, ofProcesses)

GG_NOT_COVERED(cudaImportExternalMemory, ofGraphics)
GG_NOT_COVERED(cudaExternalMemoryGetMappedBuffer, ofGraphics)
GG_NOT_COVERED(cudaExternalMemoryGetMappedMipmappedArray, ofGraphics)
GG_NOT_COVERED(cudaDestroyExternalMemory, ofGraphics)
GG_NOT_COVERED(cudaImportExternalSemaphore, ofGraphics)
GG_NOT_COVERED(cudaSignalExternalSemaphoresAsync, ofGraphics)
GG_NOT_COVERED(cudaWaitExternalSemaphoresAsync, ofGraphics)
GG_NOT_COVERED(cudaSignalExternalSemaphoresAsync_ptsz, ofGraphics)
GG_NOT_COVERED(cudaWaitExternalSemaphoresAsync_ptsz, ofGraphics)
GG_NOT_COVERED(cudaDestroyExternalSemaphore, ofGraphics)
GG_NOT_COVERED(cudaGraphicsUnregisterResource, ofGraphics)
GG_NOT_COVERED(cudaGraphicsResourceSetMapFlags, ofGraphics)
GG_NOT_COVERED(cudaGraphicsMapResources, ofGraphics)
GG_NOT_COVERED(cudaGraphicsUnmapResources, ofGraphics)
GG_NOT_COVERED(cudaGraphicsResourceGetMappedPointer, ofGraphics)
GG_NOT_COVERED(cudaGraphicsSubResourceGetMappedArray, ofGraphics)
GG_NOT_COVERED(cudaGraphicsResourceGetMappedMipmappedArray, ofGraphics)
GG_NOT_COVERED(cudaGraphAddExternalSemaphoresSignalNode, ofGraphics)
GG_NOT_COVERED(cudaGraphExternalSemaphoresSignalNodeGetParams, ofGraphics)
GG_NOT_COVERED(cudaGraphExternalSemaphoresSignalNodeSetParams, ofGraphics)
GG_NOT_COVERED(cudaGraphAddExternalSemaphoresWaitNode, ofGraphics)
GG_NOT_COVERED(cudaGraphExternalSemaphoresWaitNodeGetParams, ofGraphics)
GG_NOT_COVERED(cudaGraphExternalSemaphoresWaitNodeSetParams, ofGraphics)
GG_NOT_COVERED(cudaGraphExecExternalSemaphoresSignalNodeSetParams, ofGraphics)
GG_NOT_COVERED(cudaGraphExecExternalSemaphoresWaitNodeSetParams, ofGraphics)
GG_NOT_COVERED(cudaDeviceGetNvSciSyncAttributes, ofGraphics)

GG_NOT_COVERED(cudaDeviceFlushGPUDirectRDMAWrites, ofOtherDevices)

GG_NOT_COVERED(cudaDeviceRegisterAsyncNotification, ofDriversOwn)
GG_NOT_COVERED(cudaDeviceUnregisterAsyncNotification, ofDriversOwn)
GG_NOT_COVERED(cudaLogsRegisterCallback, ofDriversOwn)
GG_NOT_COVERED(cudaLogsUnregisterCallback, ofDriversOwn)
GG_NOT_COVERED(cudaLogsCurrent, ofDriversOwn)
GG_NOT_COVERED(cudaLogsDumpToFile, ofDriversOwn)
GG_NOT_COVERED(cudaLogsDumpToMemory, ofDriversOwn)
GG_NOT_COVERED(cudaGetExportTable, ofDriversOwn)

GG_NOT_COVERED(cudaLibraryGetUnifiedFunction, ofFunctionPointers)

GG_NOT_COVERED(cuMemCreate, ofMapping)
GG_NOT_COVERED(cuMemRelease, ofMapping)
GG_NOT_COVERED(cuMemMap, ofMapping)
GG_NOT_COVERED(cuMemUnmap, ofMapping)
GG_NOT_COVERED(cuMemSetAccess, ofMapping)
GG_NOT_COVERED(cuMemGetAccess, ofMapping)
GG_NOT_COVERED(cuMemAddressReserve, ofMapping)
GG_NOT_COVERED(cuMemAddressFree, ofMapping)
GG_NOT_COVERED(cuMemGetAllocationGranularity, ofMapping)
GG_NOT_COVERED(cuMemGetAllocationPropertiesFromHandle, ofMapping)
GG_NOT_COVERED(cuMemRetainAllocationHandle, ofMapping)
// NOLINTEND(readability-identifier-naming)
