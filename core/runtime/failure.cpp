#include "core/runtime/failure.h"

#include <map>

namespace gg::runtime {
namespace {

const char* usualFixFor(cudaError_t code) {
    switch (code) {
    case cudaErrorInvalidDevice: return translated("Use device 0. cudaGetDeviceCount says how many there are.");
    case cudaErrorInvalidResourceHandle:
        return translated("Create it before this call, and destroy it only after its last use.");
    case cudaErrorInvalidMemcpyDirection:
        return translated("Give the direction from the source to the destination, or cudaMemcpyDefault.");
    case cudaErrorInvalidPitchValue:
        return translated(
            "Give the pitch in bytes, as cudaMallocPitch returned it. A plain array's pitch is the bytes of one row.");
    case cudaErrorLaunchPendingCountExceeded:
        return translated(
            "Launch fewer grids at once, or raise cudaLimitDevRuntimePendingLaunchCount with cudaDeviceSetLimit.");
    case cudaErrorNotPermitted: return translated("Make the call outside the callback.");
    case cudaErrorNotSupported:
        return translated("Ask for the device's attribute first, and do without the feature if it is missing.");
    default: return translated("Correct that argument, and check what each call returns.");
    }
}

} // namespace

std::string errorNameOf(cudaError_t code, std::string_view call) {
    const std::string_view usual = cudaGetErrorName(code);
    if (!call.starts_with("cu") || std::isupper(call[2]) == 0) return std::string(usual);
    static const std::map<cudaError_t, std::string> others{
        {cudaErrorMemoryAllocation, "OUT_OF_MEMORY"}, {cudaErrorInitializationError, "NOT_INITIALIZED"},
        {cudaErrorCudartUnloading, "DEINITIALIZED"},  {cudaErrorInvalidResourceHandle, "INVALID_HANDLE"},
        {cudaErrorSymbolNotFound, "NOT_FOUND"},       {cudaErrorLaunchFailure, "LAUNCH_FAILED"}};
    if (others.contains(code)) return "CUDA_ERROR_" + others.at(code);
    std::string name;
    for (const char letter : usual) {
        if (std::isupper(letter) != 0) name += '_';
        name += static_cast<char>(std::toupper(letter));
    }
    return name;
}

Failure notCovered(const std::string& feature) {
    return {
        cudaErrorNotSupported, i18n("Gridglass does not cover {}", feature),
        translated("The call may be correct. Leave out this part of the program while you look at it in Gridglass.")};
}

Finding findingOf(const Failure& failure, const std::string& call, const SourceLine& place, const std::string& onPlace,
                  const char* status) {
    const std::string name = status ? status : errorNameOf(failure.code, call);
    Finding finding{.kind = FindingKind::FailedCall,
                    .message = i18n("{}, {} failed with {}: {}.", onPlace, call, name,
                                    failure.why.empty() ? cudaGetErrorString(failure.code) : failure.why),
                    .fix = failure.fix.empty() ? usualFixFor(failure.code) : failure.fix,
                    .marks = {{place, name}},
                    .cause = failure.cause};
    finding.marks.insert(finding.marks.end(), failure.marks.begin(), failure.marks.end());
    return finding;
}

} // namespace gg::runtime
