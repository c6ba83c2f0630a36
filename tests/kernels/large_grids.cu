// Kernels for grids that run on all cores. Each mistake is made by block 777 alone, which is at no edge.
#include <cuda_fp16.h>

__device__ int globalIndex() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ bool isTheOne() { return blockIdx.x == 777; }

__global__ void sumFloats(const float* in, float* totals) { atomicAdd(&totals[globalIndex() % 3], in[globalIndex()]); }

// Each block looks at the sum so far, so the order of all accesses shows.
__global__ void lookAndAdd(int* totals) {
    if (threadIdx.x == 0) totals[1 + blockIdx.x] = totals[0];
    __syncthreads();
    atomicAdd(totals, 1);
}

__global__ void sound(int* out) {
    __shared__ int bins[64];
    bins[threadIdx.x] = 0;
    __syncthreads();
    atomicAdd(&bins[globalIndex() * 2654435761u >> 26], 1);
    __syncthreads();
    out[globalIndex()] = bins[63 - threadIdx.x];
}

__global__ void skipsBarrier(int* out) {
    __shared__ int held[64];
    held[threadIdx.x] = 1;
    if (!isTheOne()) __syncthreads();
    out[globalIndex()] = held[63 - threadIdx.x];
}

__global__ void entersNeighbour(int* out) { out[globalIndex() + (isTheOne() ? 1 : 0)] = blockIdx.x; }

// The habit is that of all other blocks, and only the values differ.
__global__ void storesOtherValues(int* out) { out[blockIdx.x] = isTheOne() ? threadIdx.x : 0; }

__global__ void countsInUnsetBin(int* out) {
    __shared__ int bins[65];
    bins[threadIdx.x] = 0;
    __syncthreads();
    atomicAdd(&bins[threadIdx.x + (isTheOne() ? 1 : 0)], 1);
    __syncthreads();
    out[globalIndex()] = bins[threadIdx.x];
}

__global__ void readsAmongAtomics(int* out) {
    __shared__ int bins[64];
    bins[threadIdx.x] = 0;
    __syncthreads();
    atomicAdd(&bins[threadIdx.x ^ (isTheOne() ? 32 : 0)], 1);
    out[globalIndex()] = bins[threadIdx.x];
}

__global__ void halves(const half* a, const half* b, const half* c, half* fused, const float* wide, half* narrowed) {
    const int i = globalIndex();
    fused[i] = __hfma(a[i], b[i], c[i]);
    narrowed[i] = wide[i];
}
