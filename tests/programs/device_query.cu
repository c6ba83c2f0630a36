#include "check.h"

__global__ void __launch_bounds__(512) tiled(float* out) {
    __shared__ float tile[2048];
    tile[threadIdx.x] = out[threadIdx.x];
    __syncthreads();
    out[threadIdx.x] = tile[511 - threadIdx.x];
}

int main() {
    int count, sms, blocks, grid, block;
    cudaDeviceProp device;
    OK(cudaGetDeviceCount(&count));
    OK(cudaSetDevice(0));
    FAILS_WITH(cudaSetDevice(count), cudaErrorInvalidDevice);
    OK(cudaGetDeviceProperties(&device, 0));
    OK(cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0));
    EXPECT(sms == device.multiProcessorCount && device.warpSize == 32 && device.maxThreadsDim[2] == 64 &&
           device.sharedMemPerBlock == 49152);
    EXPECT(device.maxTexture1DLayered[0] == 32768 && device.surfaceAlignment == 512 && device.memoryBusWidth > 0);
    EXPECT(device.clusterLaunch == (device.major >= 9) && (device.persistingL2CacheMaxSize > 0) == (device.major >= 8));

    size_t before, after, total;
    OK(cudaMemGetInfo(&before, &total));
    onDevice<char>(64 << 20);
    OK(cudaMemGetInfo(&after, &total));
    EXPECT(total == device.totalGlobalMem && after < before);

    cudaFuncAttributes attributes;
    OK(cudaFuncGetAttributes(&attributes, tiled));
    EXPECT(attributes.sharedSizeBytes == 8192 && attributes.maxThreadsPerBlock == 512 && attributes.numRegs > 0);
    OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, tiled, 512, 0));
    EXPECT(blocks == device.maxThreadsPerMultiProcessor / 512);
    OK(cudaOccupancyMaxPotentialBlockSize(&grid, &block, tiled));
    EXPECT(block == 512 && grid == blocks * sms);
    return verdict();
}
