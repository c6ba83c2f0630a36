// The one device that a program sees.
#include "core/runtime/attributes.h"
#include "core/runtime/call.h"

#include <strings.h>

using namespace gg;
using namespace gg::runtime;

namespace {

template <class T> cudaError_t answer(T* place, T value, const char* name = __builtin_FUNCTION()) {
    return callWithoutDevice([&] { result(place) = value; }, name);
}

/// There is one device, and that cannot be its own peer.
cudaError_t refusePeer(int peer, cudaError_t ifItself, const char* name = __builtin_FUNCTION()) {
    return callWithoutDevice(
        [&] {
            requireDevice(peer);
            require(false, ifItself, "a GPU cannot be its own peer");
        },
        name);
}

std::string busAddressOf(const DeviceInfo& device) {
    const auto part = [&](cudaDeviceAttr attribute) { return attributeOf(device, attribute).value_or(0); };
    return fmt::format("{:04X}:{:02X}:{:02X}.0", part(cudaDevAttrPciDomainId), part(cudaDevAttrPciBusId),
                       part(cudaDevAttrPciDeviceId));
}

} // namespace

cudaError_t cudaGetDeviceCount(int* count) { return answer(count, 1); }
cudaError_t cudaGetDevice(int* number) { return answer(number, 0); }
cudaError_t cudaChooseDevice(int* number, const cudaDeviceProp* wanted) { return answer(wanted ? number : nullptr, 0); }
cudaError_t cudaRuntimeGetVersion(int* version) { return answer(version, CUDART_VERSION); }
cudaError_t cudaDriverGetVersion(int* version) { return answer(version, CUDART_VERSION); }
cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* banks) {
    return answer(banks, cudaSharedMemBankSizeFourByte);
}
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig) { return cudaSuccess; }
extern "C" cudaError_t cudaProfilerStart() { return cudaSuccess; }
extern "C" cudaError_t cudaProfilerStop() { return cudaSuccess; }

cudaError_t cudaDeviceCanAccessPeer(int* can, int number, int peer) {
    return callWithoutDevice([&] {
        requireDevice(number);
        requireDevice(peer);
        result(can) = 0;
    });
}
cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned) { return refusePeer(peer, cudaErrorPeerAccessUnsupported); }
cudaError_t cudaDeviceDisablePeerAccess(int peer) { return refusePeer(peer, cudaErrorPeerAccessNotEnabled); }
cudaError_t cudaDeviceGetP2PAttribute(int*, cudaDeviceP2PAttr, int number, int peer) {
    return refusePeer(number | peer, cudaErrorInvalidDevice);
}
cudaError_t cudaDeviceGetP2PAtomicCapabilities(unsigned*, const cudaAtomicOperation*, unsigned, int number, int peer) {
    return refusePeer(number | peer, cudaErrorInvalidDevice);
}

cudaError_t cudaSetDevice(int number) {
    return callDespiteFault([&](Runtime&) { requireDevice(number); });
}
cudaError_t cudaInitDevice(int number, unsigned deviceFlags, unsigned flags) {
    return callAs(__func__, [&] {
        const cudaError_t code = cudaSetDevice(number);
        return code == cudaSuccess && flags == cudaInitDeviceFlagsAreValid ? cudaSetDeviceFlags(deviceFlags) : code;
    });
}
cudaError_t cudaSetValidDevices(int* numbers, int count) {
    return callWithoutDevice([&] {
        for (const int number : listOf(numbers, std::max(count, 0))) requireDevice(number);
    });
}
cudaError_t cudaDeviceGetPCIBusId(char* text, int room, int number) {
    return callDespiteFault([&](Runtime& it) {
        requireDevice(number);
        const std::string address = busAddressOf(it.device());
        requireValue(std::cmp_greater(room, address.size()), "the address needs {} bytes", address.size() + 1);
        std::memcpy(&result(text), address.c_str(), address.size() + 1);
    });
}
cudaError_t cudaDeviceGetByPCIBusId(int* number, const char* text) {
    return callDespiteFault([&](Runtime& it) {
        require(::strcasecmp(&result(text), busAddressOf(it.device()).c_str()) == 0, cudaErrorInvalidDevice,
                "the program's one GPU is at {}", busAddressOf(it.device()));
        result(number) = 0;
    });
}
cudaError_t cudaDeviceGetHostAtomicCapabilities(unsigned* capabilities, const cudaAtomicOperation*, unsigned count,
                                                int number) {
    return callWithoutDevice([&] {
        requireDevice(number);
        std::ranges::fill(listOf(capabilities, count), 0);
    });
}
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int number) {
    return callDespiteFault([&](Runtime& it) {
        requireDevice(number);
        const std::optional<int> found = attributeOf(it.device(), attribute);
        requireValue(found.has_value(), "there is no attribute {}", static_cast<int>(attribute));
        result(value) = *found;
    });
}
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int number) {
    return callDespiteFault([&](Runtime& it) {
        requireDevice(number);
        result(properties) = propertiesOf(it.device());
    });
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* preference) {
    return call([&](Runtime& it) { result(preference) = it.preferences.cache; });
}
cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference) {
    return call([&](Runtime& it) {
        requireCachePreference(preference);
        it.preferences.cache = preference;
    });
}
cudaError_t cudaGetDeviceFlags(unsigned* flags) {
    return call([&](Runtime& it) { result(flags) = it.preferences.flags | cudaDeviceMapHost; });
}
cudaError_t cudaSetDeviceFlags(unsigned flags) {
    return call([&](Runtime& it) {
        requireFlagsAmong(flags, cudaDeviceMask);
        requireValue(std::popcount(flags & cudaDeviceScheduleMask) <= 1, "the flags {:#x} name several ways to wait",
                     flags);
        it.preferences.flags = flags;
    });
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
    return call([&](Runtime& it) { result(value) = it.limit(limit); });
}
cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
    return call([&](Runtime& it) { it.setLimit(limit, value); });
}

cudaError_t cudaDeviceSynchronize() {
    return call([](Runtime& it) { it.awaitAll(); });
}
cudaError_t cudaDeviceReset() { return callDespiteFault(&Runtime::reset); }
