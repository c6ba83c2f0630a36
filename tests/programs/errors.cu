#include "check.h"

#include <string.h>

__global__ void set(int* out) { *out = 1; }

int main() {
    int *memory = onDevice<int>(4), host[8] = {};
    set<<<1, 2048>>>(memory);
    const cudaError_t error = cudaPeekAtLastError();
    FAILS_WITH(error, cudaErrorInvalidValue);
    EXPECT(strcmp(cudaGetErrorString(error), "invalid argument") == 0);
    OK(cudaGetLastError());
    set<<<0, 1>>>(memory);
    OK(cudaDeviceSynchronize());
    FAILS_WITH(cudaGetLastError(), cudaErrorInvalidValue);
    set<<<1, dim3(64, 64)>>>(memory);
    FAILS_WITH(cudaGetLastError(), cudaErrorInvalidValue);
    EXPECT(fetched(memory) == 0);

    void* huge;
    FAILS_WITH(cudaMalloc(&huge, size_t(1) << 44), cudaErrorMemoryAllocation);
    FAILS_WITH(cudaMemcpy(memory, host, sizeof host, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
    FAILS_WITH(cudaMemcpy(host, host + 4, 4, cudaMemcpyDeviceToHost), cudaErrorInvalidValue);
    FAILS_WITH(cudaMemcpy(memory, host, 4, (cudaMemcpyKind)9), cudaErrorInvalidMemcpyDirection);
    FAILS_WITH(cudaFree(host), cudaErrorInvalidValue);
    OK(cudaFree(nullptr));
    OK(cudaFree(memory));
    FAILS_WITH(cudaFree(memory), cudaErrorInvalidValue);
    return verdict();
}
