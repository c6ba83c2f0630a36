// Three ways to count how often each of 64 values occurs. Each thread takes every so many elements.
constexpr int binCount = 64;

__global__ void plain(const int* values, int* bins, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) bins[values[i]] += 1;
}

__global__ void atomic(const int* values, int* bins, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&bins[values[i]], 1);
}

// Each block counts in shared memory, and adds its counts to the total at the end.
__global__ void privateBins(const int* values, int* bins, int n) {
    __shared__ int own[binCount];
    for (int bin = threadIdx.x; bin < binCount; bin += blockDim.x) own[bin] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&own[values[i]], 1);
    __syncthreads();
    for (int bin = threadIdx.x; bin < binCount; bin += blockDim.x) atomicAdd(&bins[bin], own[bin]);
}
