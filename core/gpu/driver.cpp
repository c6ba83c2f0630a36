#include "core/gpu/driver.h"

#include "core/base/error.h"
#include "core/base/i18n.h"
#include "core/device/device.h"

#include <dlfcn.h>

namespace gg {
namespace {

std::string errorText(const Driver& calls, CUresult result) {
    const char* text = nullptr;
    if (calls.cuGetErrorString) calls.cuGetErrorString(result, &text);
    return i18n("{} (CUDA error {})", text ? text : translated("unknown error"), static_cast<int>(result));
}

Driver loadDriver() {
    void* library = ::dlopen("libcuda.so.1", RTLD_NOW);
    if (!library) throw NoGpu("no NVIDIA driver is installed");
    Driver calls;
    const char* missing = nullptr;
#define GG_SYMBOL(name) #name
#define GG_LOAD_CALL(name)                                                                                             \
    calls.name = reinterpret_cast<decltype(calls.name)>(::dlsym(library, GG_SYMBOL(name)));                            \
    if (!calls.name) missing = GG_SYMBOL(name);
    GG_DRIVER_CALLS(GG_LOAD_CALL)

    const CUresult result = calls.cuInit ? calls.cuInit(0) : CUDA_ERROR_STUB_LIBRARY;
    if (result == CUDA_ERROR_NO_DEVICE) throw NoGpu("the NVIDIA driver finds no GPU");
    if (result == CUDA_ERROR_STUB_LIBRARY) throw Refusal("libcuda is the toolkit's stub, not an NVIDIA driver");
    if (result != CUDA_SUCCESS) throw Refusal("the NVIDIA driver does not start: {}", errorText(calls, result));
    int version = 0;
    if (calls.cuDriverGetVersion) calls.cuDriverGetVersion(&version);
    if (version / 1000 < CUDA_VERSION / 1000)
        throw Refusal(
            "the NVIDIA driver supports CUDA {}.{}, and Gridglass was built for CUDA {}.{}; update the driver",
            version / 1000, version % 1000 / 10, CUDA_VERSION / 1000, CUDA_VERSION % 1000 / 10);
    if (missing) throw Refusal("the NVIDIA driver lacks the function {}; update the driver", missing);
    return calls;
}

Refusal refusalOfCall(CUresult result, std::string_view call) {
    if (result == CUDA_ERROR_OUT_OF_MEMORY)
        return Refusal("there is not enough free memory for this launch ({})", call);
    if (result == CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE)
        return Refusal(
            "the kernel synchronizes its whole grid, so all its blocks must fit on the GPU at once; use fewer");
    return Refusal("{} failed: {}", call, errorText(driver(), result));
}

} // namespace

const Driver& driver() {
    static const Driver calls = loadDriver();
    return calls;
}

void checkCuda(CUresult result, std::string_view call) {
    switch (result) {
    case CUDA_SUCCESS: return;
    case CUDA_ERROR_ILLEGAL_ADDRESS:
    case CUDA_ERROR_INVALID_ADDRESS_SPACE:
        throw KernelFault(FindingKind::OutOfBounds,
                          translated("The kernel used an illegal address: an index ran outside its buffer or "
                                     "shared array, or a pointer was not valid."));
    case CUDA_ERROR_MISALIGNED_ADDRESS:
        throw KernelFault(
            FindingKind::Misaligned,
            translated("The kernel used an address that is not a multiple of the size of what it read or wrote."));
    case CUDA_ERROR_ASSERT: throw KernelFault(FindingKind::Assert, translated("An assert in the kernel failed."));
    case CUDA_ERROR_LAUNCH_TIMEOUT:
        throw KernelFault(FindingKind::Timeout,
                          translated("The display's watchdog stopped the kernel, because it ran too long."));
    case CUDA_ERROR_HARDWARE_STACK_ERROR:
    case CUDA_ERROR_ILLEGAL_INSTRUCTION:
    case CUDA_ERROR_INVALID_PC:
    case CUDA_ERROR_LAUNCH_FAILED:
        throw KernelFault(FindingKind::Crash, i18n("The kernel crashed: {}.", errorText(driver(), result)));
    default: throw DriverError(result, refusalOfCall(result, call));
    }
}

} // namespace gg
