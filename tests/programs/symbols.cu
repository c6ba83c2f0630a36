#include "check.h"

__constant__ float mask[3];
__device__ int calls = 10;
__device__ float results[64];

__global__ void convolve(const float* in) {
    float sum = 0;
    for (int k = 0; k < 3; ++k) sum += mask[k] * in[threadIdx.x + k];
    results[threadIdx.x] = sum;
    if (threadIdx.x == 0) ++calls;
}

__global__ void count() { calls *= 2; }

int main() {
    float ramp[66], weights[] = {1, 2, 3}, back[64], *address;
    for (int i = 0; i < 66; ++i) ramp[i] = i;
    OK(cudaMemcpyToSymbol(mask, weights, sizeof weights));
    OK(cudaMemcpyToSymbol(mask, weights, sizeof(float), 2 * sizeof(float)));
    convolve<<<1, 64>>>(onDevice(66, ramp));
    count<<<1, 1>>>();
    OK(cudaMemcpyFromSymbol(back, results, sizeof back));
    FOR_ALL(i, 64, back[i] == 4 * i + 4);
    int counted;
    size_t size;
    OK(cudaMemcpyFromSymbol(&counted, calls, sizeof counted));
    OK(cudaGetSymbolSize(&size, results));
    OK(cudaGetSymbolAddress((void**)&address, results));
    EXPECT(counted == 22 && size == sizeof back && fetched(address + 1) == 8);
    FAILS_WITH(cudaMemcpyToSymbol(mask, ramp, 16), cudaErrorInvalidValue);
    FAILS_WITH(cudaMemcpyToSymbol("mask", ramp, 4), cudaErrorInvalidSymbol);
    return verdict();
}
