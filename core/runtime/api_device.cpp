// The one device that a program sees.
#include "core/runtime/attributes.h"
#include "core/runtime/call.h"

using namespace gg;
using namespace gg::runtime;

namespace {

template <class T> cudaError_t answer(T* place, T value) {
    return callWithoutDevice([&] { result(place) = value; });
}

// Preferences, which are given back and have no effect
cudaFuncCache cachePreference = cudaFuncCachePreferNone;
unsigned deviceFlags = 0;

} // namespace

cudaError_t cudaGetDeviceCount(int* count) { return answer(count, 1); }
cudaError_t cudaGetDevice(int* number) { return answer(number, 0); }
cudaError_t cudaChooseDevice(int* number, const cudaDeviceProp*) { return answer(number, 0); }
cudaError_t cudaRuntimeGetVersion(int* version) { return answer(version, CUDART_VERSION); }
cudaError_t cudaDriverGetVersion(int* version) { return answer(version, CUDART_VERSION); }
cudaError_t cudaDeviceCanAccessPeer(int* can, int, int) { return answer(can, 0); }
cudaError_t cudaDeviceEnablePeerAccess(int, unsigned) { return lastError() = cudaErrorInvalidDevice; }
cudaError_t cudaDeviceDisablePeerAccess(int) { return lastError() = cudaErrorInvalidDevice; }
cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* preference) { return answer(preference, cachePreference); }
cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference) { return answer(&cachePreference, preference); }
cudaError_t cudaGetDeviceFlags(unsigned* flags) { return answer(flags, deviceFlags | cudaDeviceMapHost); }
cudaError_t cudaSetDeviceFlags(unsigned flags) { return answer(&deviceFlags, flags); }
cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* banks) {
    return answer(banks, cudaSharedMemBankSizeFourByte);
}
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig) { return cudaSuccess; }
extern "C" cudaError_t cudaProfilerStart() { return cudaSuccess; }
extern "C" cudaError_t cudaProfilerStop() { return cudaSuccess; }

cudaError_t cudaSetDevice(int number) {
    return call([&](Runtime&) { requireDevice(number); });
}
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int number) {
    return call([&](Runtime& it) { requireDevice(number), result(value) = attributeOf(it.device(), attribute); });
}
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int number) {
    return call([&](Runtime& it) { requireDevice(number), result(properties) = propertiesOf(it.device()); });
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
    return call([&](Runtime& it) { result(value) = it.limits[limit]; });
}
cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
    return call([&](Runtime& it) {
        if (limit == cudaLimitMallocHeapSize) it.streams->setHeapBytes(value);
        if (limit == cudaLimitStackSize) it.streams->setStackBytes(value);
        it.limits[limit] = value;
    });
}

cudaError_t cudaDeviceSynchronize() {
    return call([](Runtime& it) { it.streams->awaitAll(); });
}
cudaError_t cudaDeviceReset() {
    return call([](Runtime& it) {
        it.streams->awaitAll();
        it.textures.clear();
        it.arrays.clear();
        it.events.clear();
        it.allocations.removeOwned();
    });
}
