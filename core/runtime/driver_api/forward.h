#pragma once

#include "core/runtime/call.h"

#include <cuda.h>

/// The driver API is answered by the calls of the runtime API. The two number their errors, attributes and flags alike,
/// and share their handles.
namespace gg::runtime {

/// Makes the calls under the name of the driver's. Its errors do not become the runtime's last one.
CUresult asDriver(const std::function<cudaError_t()>& make, std::string_view name = __builtin_FUNCTION());
CUresult callDriver(const std::function<void(Runtime&)>& body, std::string_view name = __builtin_FUNCTION());

inline void* pointerAt(CUdeviceptr address) { return std::bit_cast<void*>(address); }
inline void** pointerIn(CUdeviceptr* address) { return reinterpret_cast<void**>(address); }

} // namespace gg::runtime
