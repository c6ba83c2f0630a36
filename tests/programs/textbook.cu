// Uses what CUDA has removed. Natively it needs `-include kernels/older_cuda.h`.
#include "check.h"

#include <cuda.h>
#include <cuda_fp16.h>
#include <device_launch_parameters.h>

__global__ void warpSum(int* data) {
    int value = data[threadIdx.x];
    for (int offset = 16; offset > 0; offset /= 2) value += __shfl_down(value, offset);
    data[threadIdx.x] = value + __popc(__ballot(threadIdx.x < 4));
}

int main() {
    cudaDeviceProp device;
    OK(cudaGetDeviceProperties(&device, 0));
    EXPECT(device.deviceOverlap && device.clockRate > 100000 && device.memoryClockRate > 100000);
    int* data = managed<int>(32);
    for (int i = 0; i < 32; ++i) data[i] = i;
    OK(cudaMemPrefetchAsync(data, 128, 0));
    warpSum<<<1, 32>>>(data);
    OK(cudaThreadSynchronize());
    EXPECT(data[0] == 500);
    return verdict();
}
