// Error codes. Programs print and compare these names and texts, so they are the ones that CUDA gives.
#include "core/runtime/runtime.h"

using namespace gg::runtime;

namespace {

struct Error {
    cudaError_t code;
    const char *name, *text;
};

#define GG_ERROR(code, text)                                                                                           \
    Error { code, #code, text }
constexpr std::array errors{
    GG_ERROR(cudaSuccess, "no error"),
    GG_ERROR(cudaErrorInvalidValue, "invalid argument"),
    GG_ERROR(cudaErrorMemoryAllocation, "out of memory"),
    GG_ERROR(cudaErrorInitializationError, "initialization error"),
    GG_ERROR(cudaErrorCudartUnloading, "driver shutting down"),
    GG_ERROR(cudaErrorInvalidConfiguration, "invalid configuration argument"),
    GG_ERROR(cudaErrorInvalidPitchValue, "invalid pitch argument"),
    GG_ERROR(cudaErrorInvalidSymbol, "invalid device symbol"),
    GG_ERROR(cudaErrorInvalidDevicePointer, "invalid device pointer"),
    GG_ERROR(cudaErrorInvalidChannelDescriptor, "invalid channel descriptor"),
    GG_ERROR(cudaErrorInvalidMemcpyDirection, "invalid copy direction for memcpy"),
    GG_ERROR(cudaErrorInvalidFilterSetting, "linear filtering not supported for non-float type"),
    GG_ERROR(cudaErrorInvalidNormSetting, "read as normalized float not supported for data type"),
    GG_ERROR(cudaErrorMissingConfiguration, "__global__ function call is not configured"),
    GG_ERROR(cudaErrorInvalidDeviceFunction, "invalid device function"),
    GG_ERROR(cudaErrorNoDevice, "no CUDA-capable device is detected"),
    GG_ERROR(cudaErrorInvalidDevice, "invalid device ordinal"),
    GG_ERROR(cudaErrorInvalidResourceHandle, "invalid resource handle"),
    GG_ERROR(cudaErrorNotReady, "device not ready"),
    GG_ERROR(cudaErrorIllegalAddress, "an illegal memory access was encountered"),
    GG_ERROR(cudaErrorLaunchOutOfResources, "too many resources requested for launch"),
    GG_ERROR(cudaErrorAssert, "device-side assert triggered"),
    GG_ERROR(cudaErrorHostMemoryAlreadyRegistered, "part or all of the requested memory range is already mapped"),
    GG_ERROR(cudaErrorHostMemoryNotRegistered, "pointer does not correspond to a registered memory region"),
    GG_ERROR(cudaErrorMisalignedAddress, "misaligned address"),
    GG_ERROR(cudaErrorLaunchFailure, "unspecified launch failure"),
    GG_ERROR(cudaErrorCooperativeLaunchTooLarge, "too many blocks in cooperative launch"),
    GG_ERROR(cudaErrorNotSupported, "operation not supported"),
    GG_ERROR(cudaErrorUnknown, "unknown error")};

Error errorOf(cudaError_t code) {
    const auto* found = std::ranges::find(errors, code, &Error::code);
    return found != errors.end() ? *found : Error{code, "unrecognized error code", "unrecognized error code"};
}

} // namespace

const char* cudaGetErrorName(cudaError_t code) { return errorOf(code).name; }
const char* cudaGetErrorString(cudaError_t code) { return errorOf(code).text; }

cudaError_t cudaPeekAtLastError() { return lastError(); }
cudaError_t cudaGetLastError() { return std::exchange(lastError(), cudaSuccess); }
