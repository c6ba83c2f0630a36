#include "check.h"

__global__ void slowlySet(int* value, int rounds) {
    float x = 0;
    for (int k = 0; k < rounds; ++k) x = x * 0.5f + 1;
    *value = x;
}
__global__ void triple(int* value) { *value *= 3; }

int main() {
    int *value = onDevice<int>(1), *result, seen = 0;
    OK(cudaMallocHost(&result, sizeof *result));
    cudaStream_t producer, consumer;
    OK(cudaStreamCreateWithFlags(&producer, cudaStreamNonBlocking));
    OK(cudaStreamCreateWithPriority(&consumer, cudaStreamNonBlocking, -1));
    cudaEvent_t ready, never;
    OK(cudaEventCreateWithFlags(&ready, cudaEventDisableTiming));
    OK(cudaEventCreate(&never));
    OK(cudaDeviceSynchronize());

    slowlySet<<<1, 1, 0, producer>>>(value, 3000000);
    OK(cudaEventRecord(ready, producer));
    FAILS_WITH(cudaStreamQuery(producer), cudaErrorNotReady);
    OK(cudaStreamQuery(0));
    OK(cudaStreamWaitEvent(consumer, ready, 0));
    triple<<<1, 1, 0, consumer>>>(value);
    OK(cudaMemcpyAsync(result, value, sizeof *value, cudaMemcpyDeviceToHost, consumer));
    while (cudaEventQuery(ready) == cudaErrorNotReady) {
    }
    OK(cudaGetLastError());
    OK(cudaLaunchHostFunc(consumer, [](void* flag) { *(int*)flag = 1; }, &seen));
    OK(cudaStreamSynchronize(consumer));
    EXPECT(*result == 6 && seen == 1);

    float milliseconds;
    FAILS_WITH(cudaEventElapsedTime(&milliseconds, ready, ready), cudaErrorInvalidResourceHandle);
    FAILS_WITH(cudaEventElapsedTime(&milliseconds, never, never), cudaErrorInvalidResourceHandle);
    return verdict();
}
