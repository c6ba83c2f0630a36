#include "core/runtime/call.h"

#include "core/base/i18n.h"
#include "core/base/scoped_value.h"
#include "core/runtime/host_faults.h"
#include "core/runtime/log.h"

#include <pthread.h>

#include <csignal>
#include <mutex>

namespace gg::runtime {
namespace {

// Neither is ever destroyed, since the program's static objects may still call.
std::recursive_timed_mutex& callMutex = *new std::recursive_timed_mutex;
std::atomic<Runtime*> theRuntime = nullptr;
int exitStatus = 0;

bool isForkedCopy = false;
thread_local bool isInCallback = false;
thread_local const char* borrowedName = nullptr;

/// CUDA does not work in a process that was forked from one in which it had started.
bool isUsableHere() {
    [[maybe_unused]] static const int registered = ::pthread_atfork(nullptr, nullptr, [] {
        isForkedCopy = true;
        stopRecording();
    });
    return !isForkedCopy;
}

cudaError_t reported(cudaError_t code) {
    if (code != cudaSuccess && code != cudaErrorNotReady) lastError() = code;
    return code;
}

void interruptProgram() {
    // A call that does not return soon is waiting for a kernel, whose times cannot be had anyway.
    const std::unique_lock lock(callMutex, std::chrono::milliseconds(500));
    try {
        if (lock) theRuntime.load()->writeDownAll();
    } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): the trace then says that times are missing
    }
    ::kill(0, SIGINT);
}

void startRuntime() {
    theRuntime = new Runtime;
    // This is registered after the driver's own handler, and so runs before it.
    ::on_exit(
        [](int status, void*) {
            exitStatus = status;
            callDespiteFault(&Runtime::finish, "exit");
        },
        nullptr);
    catchHostFaults();
    if (isRecorded())
        onInterrupt(interruptProgram);
    else
        remark(translated("More than one process uses CUDA, and the trace holds only the first."));
}

cudaError_t enter(const char* name, const std::function<void(Runtime&)>& body, AfterFault afterFault,
                  const void* returnAddress = nullptr) {
    if (!isUsableHere()) return reported(cudaErrorInitializationError);
    const std::scoped_lock lock(callMutex);
    try {
        if (!theRuntime) startRuntime();
        const auto refuse = [](Runtime&) {
            require(false, cudaErrorNotPermitted, "a stream's callback may not call CUDA");
        };
        const bool isRefused = isInCallback && name != std::string_view("exit");
        return reported(theRuntime.load()->run(borrowedName ? borrowedName : name, isRefused ? refuse : body,
                                               afterFault, returnAddress));
    } catch (const std::exception& error) {
        giveUp(error.what());
    }
}

/// This runs after the destructors of the program's static objects, which may still free memory. A program that gives
/// up need not tidy up.
[[gnu::destructor]] void reportLeaks() {
    if (exitStatus == 0) withRuntime({}, &Runtime::reportLeaks);
}

} // namespace

cudaError_t& lastError() {
    thread_local cudaError_t error = cudaSuccess;
    return error;
}

cudaError_t call(const std::function<void(Runtime&)>& body, const char* name, const void* returnAddress) {
    return enter(name, body, AfterFault::Fails, returnAddress);
}

cudaError_t callDespiteFault(const std::function<void(Runtime&)>& body, const char* name) {
    return enter(name, body, AfterFault::Works);
}

cudaError_t callWithoutDevice(const std::function<void()>& body, const char* name) try {
    body();
    return cudaSuccess;
} catch (const Failure& failure) {
    return callDespiteFault([&](Runtime&) { throw Failure(failure); }, name);
}

cudaError_t callAs(const char* name, const std::function<cudaError_t()>& make) {
    const ScopedValue borrowed(borrowedName, borrowedName ? borrowedName : name);
    return make();
}

bool withRuntime(std::chrono::milliseconds patience, const std::function<void(Runtime&)>& body) {
    // A forked copy has only this thread, and may have been made while another held the mutex.
    std::unique_lock lock(callMutex, std::defer_lock);
    if (!theRuntime || (!isForkedCopy && !lock.try_lock_for(patience))) return false;
    body(*theRuntime);
    return true;
}

void runCallback(const std::function<void()>& callback) {
    const ScopedValue inCallback(isInCallback, true);
    callback();
}

} // namespace gg::runtime
