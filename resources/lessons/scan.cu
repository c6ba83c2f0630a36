// Each element becomes the sum of itself and all those before it.
__global__ void scan(const int* in, int* out) {
    __shared__ int s[N];
    int t = threadIdx.x;
    s[t] = in[t];
    for (int d = 1; d < N; d *= 2) {
        __syncthreads();
        int left = t >= d ? s[t - d] : 0;
        __syncthreads();
        s[t] += left;
    }
    out[t] = s[t];
}

// The same within one warp, whose lanes read each other's registers.
__global__ void scanByShuffles(const int* in, int* out) {
    int t = threadIdx.x;
    const unsigned lanes = 0xffffffff >> (32 - N);
    int sum = in[t];
    for (int d = 1; d < N; d *= 2) {
        int left = __shfl_up_sync(lanes, sum, d);
        if (t >= d) sum += left;
    }
    out[t] = sum;
}

// Slow, but plainly right.
__global__ void oneByOne(const int* in, int* out) {
    int sum = 0;
    for (int k = 0; k <= threadIdx.x; ++k) sum += in[k];
    out[threadIdx.x] = sum;
}
