// Calls that CUDA refuses, each with the error that NVIDIA's runtime gives.
#include "check.h"

#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define INVALID(call) FAILS_WITH(call, cudaErrorInvalidValue)

__global__ void nothing() {}

void devicesAndLimits() {
    int can;
    size_t size;
    FAILS_WITH(cudaDeviceCanAccessPeer(&can, 0, 77), cudaErrorInvalidDevice);
    FAILS_WITH(cudaDeviceEnablePeerAccess(0, 0), cudaErrorPeerAccessUnsupported);
    FAILS_WITH(cudaDeviceDisablePeerAccess(0), cudaErrorPeerAccessNotEnabled);
    INVALID(cudaSetDeviceFlags(cudaDeviceScheduleSpin | cudaDeviceScheduleYield));
    INVALID(cudaDeviceSetCacheConfig((cudaFuncCache)9));
    INVALID(cudaDeviceGetLimit(&size, (cudaLimit)99));
    INVALID(cudaDeviceSetLimit(cudaLimitStackSize, 1 << 20));
    OK(cudaDeviceSetLimit(cudaLimitStackSize, 1500));
    OK(cudaDeviceGetLimit(&size, cudaLimitStackSize));
    EXPECT(size == 1504);
    INVALID(cudaFuncSetAttribute(nothing, cudaFuncAttributePreferredSharedMemoryCarveout, 101));
}

void memory() {
    void* unused;
    char *shared = managed<char>(4096), *host = (char*)aligned_alloc(4096, 4 * 4096);
    const cudaMemLocation gpu{cudaMemLocationTypeDevice, 0}, noGpu{cudaMemLocationTypeDevice, 77};
    INVALID(cudaMallocManaged(&unused, 4, cudaMemAttachSingle));
    INVALID(cudaHostAlloc(&unused, 4, 64));
    INVALID(cudaMemAdvise(shared, 8192, cudaMemAdviseSetReadMostly, gpu));
    INVALID(cudaMemAdvise(shared, 64, cudaMemAdviseSetPreferredLocation, noGpu));
    INVALID(cudaMemPrefetchAsync(shared, 8192, gpu, 0));
    FAILS_WITH(cudaMemPrefetchAsync(shared, 64, noGpu, 0), cudaErrorInvalidDevice);
    INVALID(cudaStreamAttachMemAsync(0, shared, 0, cudaMemAttachSingle));
    OK(cudaHostRegister(host + 4096, 8192, 0));
    FAILS_WITH(cudaHostRegister(host, 8192, 0), cudaErrorHostMemoryAlreadyRegistered);
    OK(cudaHostUnregister(host + 4096));
    free(host);
}

void streamsAndEvents() {
    cudaStream_t stream;
    cudaEvent_t event;
    INVALID(cudaStreamCreateWithFlags(&stream, 8));
    INVALID(cudaEventCreateWithFlags(&event, cudaEventInterprocess));
    INVALID(cudaLaunchHostFunc(0, nullptr, nullptr));
    void* unused;
    const auto allocate = [](void* pointer) { FAILS_WITH(cudaMalloc((void**)pointer, 4), cudaErrorNotPermitted); };
    OK(cudaLaunchHostFunc(0, allocate, &unused));
    OK(cudaDeviceSynchronize());
}

void forkedChild() {
    void* unused;
    int status;
    if (fork() == 0) _exit(cudaMalloc(&unused, 4));
    wait(&status);
    EXPECT(WEXITSTATUS(status) == cudaErrorInitializationError);
}

int main() {
    devicesAndLimits();
    memory();
    streamsAndEvents();
    forkedChild();
    EXPECT(strcmp(cudaGetErrorName((cudaError_t)702), "cudaErrorLaunchTimeout") == 0);
    EXPECT(strcmp(cudaGetErrorString(cudaErrorIllegalInstruction), "an illegal instruction was encountered") == 0);
    return verdict();
}
