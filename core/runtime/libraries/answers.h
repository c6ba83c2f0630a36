#pragma once

#include "core/runtime/libraries/request.h"

/// Who answers a call. Those that give a bool give false, and do nothing, for a call that they do not cover.
namespace gg::runtime::libraries {

/// cuBLAS's copies and allocations, which are the runtime's own on either device.
bool answerAsRuntime(Request& request);
void answerOnGpu(Request& request);

// The rest are for the simulator.
bool answerBlas(Request& request);
bool answerBlasLt(Request& request);
bool answerFourier(Request& request);
bool answerRandom(Request& request);
bool answerSparse(Request& request);

/// What is known of a call before it is made. Both are empty for a call that is none of cuBLAS's common routines.
struct BlasShape {
    std::string size;
    std::optional<bool> givesNumber; ///< Whether the host waits for its result, unless that is to go to the device
};
BlasShape blasShapeOf(const Request& request);
/// Empty unless the call makes a plan for cuFFT.
std::string sizeOfPlan(const Request& request);

} // namespace gg::runtime::libraries
