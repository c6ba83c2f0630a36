#pragma once

#include "core/runtime/runtime.h"

/// The way into the runtime, from any of the program's threads and processes.
namespace gg::runtime {

/// One API call, which shows on the host's row of the timeline. An error also becomes the thread's last error.
cudaError_t call(const std::function<void(Runtime&)>& body, const char* name = __builtin_FUNCTION(),
                 const void* returnAddress = __builtin_return_address(0));

/// The same for a call that still works after a kernel's fault.
cudaError_t callDespiteFault(const std::function<void(Runtime&)>& body, const char* name = __builtin_FUNCTION());

/// The same for a call that needs no device. It shows on the timeline only if it fails.
cudaError_t callWithoutDevice(const std::function<void()>& body, const char* name = __builtin_FUNCTION());
/// For what the program does outside the API. It does nothing, and returns false, if the runtime has not started or if
/// another thread's call takes longer than `patience`.
bool withRuntime(std::chrono::milliseconds patience, const std::function<void(Runtime&)>& body);

/// Has the calls that `make` makes go by another name, on the timeline and in findings.
cudaError_t callAs(const char* name, const std::function<cudaError_t()>& make);

cudaError_t& lastError();

/// Runs a stream's callback, in which CUDA permits no calls.
void runCallback(const std::function<void()>& callback);

} // namespace gg::runtime
