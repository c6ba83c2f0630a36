// The calls that look up the driver's functions by name. They find those that this library has.
#include "core/runtime/driver_api/forward.h"
#include "core/runtime/log.h"

#include <dlfcn.h>

namespace gg::runtime {
namespace {

/// The function's latest version, or null.
void* ownDriverFunction(const std::string& name, bool isPerThread) {
    if (!name.starts_with("cu") || std::isupper(name[2]) == 0) return nullptr;
    Dl_info library{};
    ::dladdr(reinterpret_cast<void*>(&ownDriverFunction), &library);
    const std::unique_ptr<void, int (*)(void*)> self(::dlopen(library.dli_fname, RTLD_NOW | RTLD_NOLOAD), ::dlclose);
    for (const char* version : {"_v3", "_v2", ""})
        for (const char* streams : {"_ptsz", "_ptds", ""})
            if (void* found = ::dlsym(self.get(), (name + version + (isPerThread ? streams : "")).c_str()))
                return found;
    return nullptr;
}

/// The driver and the runtime API number the flags and the results alike.
template <class Status>
void findDriverFunction(const char* symbol, void** function, unsigned version, unsigned long long flags,
                        Status* status) {
    requireValue(symbol != nullptr, "the function's name is a null pointer");
    requireValue(version / 1000 <= CUDA_VERSION / 1000, "it asks for CUDA {}, which is later than the driver",
                 version / 1000);
    requireValue(flags <= cudaEnablePerThreadDefaultStream, "it does not know the flags {:#x}", flags);
    result(function) =
        ownDriverFunction(symbol, flags == cudaEnablePerThreadDefaultStream ||
                                      (flags == cudaEnableDefault && defaultStream() == cudaStreamPerThread));
    if (status)
        *status = static_cast<Status>(*function ? cudaDriverEntryPointSuccess : cudaDriverEntryPointSymbolNotFound);
    if (!*function)
        remark(i18n("The program looked up {}, which is not among the driver's functions that Gridglass covers, and "
                    "got a null pointer.",
                    symbol));
}

} // namespace
} // namespace gg::runtime

using namespace gg;
using namespace gg::runtime;

cudaError_t cudaGetDriverEntryPoint(const char* symbol, void** funcPtr, unsigned long long flags,
                                    cudaDriverEntryPointQueryResult* driverStatus) {
    return call([&](Runtime&) { findDriverFunction(symbol, funcPtr, CUDA_VERSION, flags, driverStatus); });
}

cudaError_t cudaGetDriverEntryPointByVersion(const char* symbol, void** funcPtr, unsigned cudaVersion,
                                             unsigned long long flags, cudaDriverEntryPointQueryResult* driverStatus) {
    return call([&](Runtime&) { findDriverFunction(symbol, funcPtr, cudaVersion, flags, driverStatus); });
}

CUresult cuGetProcAddress(const char* symbol, void** pfn, int cudaVersion, cuuint64_t flags,
                          CUdriverProcAddressQueryResult* symbolStatus) {
    return callDriver([&](Runtime&) { findDriverFunction(symbol, pfn, cudaVersion, flags, symbolStatus); });
}
