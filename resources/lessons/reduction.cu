// Four ways for each block to sum its piece of the data. The block's size is a power of two.
__shared__ int partial[1024];

__device__ void load(const int* in) {
    partial[threadIdx.x] = in[blockIdx.x * blockDim.x + threadIdx.x];
    __syncthreads();
}

// Every second thread adds its neighbour's value, then every fourth, and so on.
__global__ void scattered(const int* in, int* sums) {
    load(in);
    int t = threadIdx.x;
    for (int gap = 1; gap < blockDim.x; gap *= 2) {
        if (t % (2 * gap) == 0) partial[t] += partial[t + gap];
        __syncthreads();
    }
    if (t == 0) sums[blockIdx.x] = partial[0];
}

// The same additions, made by the first threads.
__global__ void packed(const int* in, int* sums) {
    load(in);
    int t = threadIdx.x;
    for (int gap = 1; gap < blockDim.x; gap *= 2) {
        int place = 2 * gap * t;
        if (place < blockDim.x) partial[place] += partial[place + gap];
        __syncthreads();
    }
    if (t == 0) sums[blockIdx.x] = partial[0];
}

// The upper half is added to the lower half, again and again.
__global__ void folded(const int* in, int* sums) {
    load(in);
    int t = threadIdx.x;
    for (int half = blockDim.x / 2; half > 0; half /= 2) {
        if (t < half) partial[t] += partial[t + half];
        __syncthreads();
    }
    if (t == 0) sums[blockIdx.x] = partial[0];
}

// Lane 0 ends up with the sum of its warp, straight from the other lanes' registers.
__device__ int sumOfWarp(int value) {
    for (int half = 16; half > 0; half /= 2) value += __shfl_down_sync(0xffffffff, value, half);
    return value;
}

__global__ void shuffled(const int* in, int* sums) {
    int t = threadIdx.x;
    int sum = sumOfWarp(in[blockIdx.x * blockDim.x + t]);
    if (t % 32 == 0) partial[t / 32] = sum;
    __syncthreads();
    if (t >= 32) return;
    sum = sumOfWarp(t < blockDim.x / 32 ? partial[t] : 0);
    if (t == 0) sums[blockIdx.x] = sum;
}
