// Access patterns and branches whose costs can be worked out by hand.
__global__ void guarded(const float* in, float* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = in[i];
}

__global__ void everyFourth(float* out) {
    __shared__ float s[256];
    s[4 * threadIdx.x] = threadIdx.x;
    __syncthreads();
    out[threadIdx.x] = s[252];
}

// `width` threads in a row take the same side.
__global__ void sides(float* out, int width, int rounds) {
    float value = out[blockIdx.x * blockDim.x + threadIdx.x];
    if (threadIdx.x / width % 2) {                                  // the branch
        for (int k = 0; k < rounds; ++k) value = value * value + 1; // one side
    } else {
        for (int k = 0; k < rounds; ++k) value = value * 0.5f + k; // the other side
    }
    out[blockIdx.x * blockDim.x + threadIdx.x] = value; // together again
}

// As PTX these are four loads with a stride of four words. ptxas makes them one load of 16 bytes.
__global__ void widened(const float4* in, float* out) {
    __shared__ __align__(16) float s[256];
    reinterpret_cast<float4*>(s)[threadIdx.x] = in[threadIdx.x];
    __syncthreads();
    float sum;
    asm("{ .reg .f32 a, b, c, d; ld.shared.f32 a, [%1]; ld.shared.f32 b, [%1+4]; ld.shared.f32 c, [%1+8];"
        "ld.shared.f32 d, [%1+12]; add.f32 a, a, b; add.f32 c, c, d; add.f32 %0, a, c; }"
        : "=f"(sum)
        : "r"(unsigned(__cvta_generic_to_shared(s + 4 * threadIdx.x)))
        : "memory");
    out[threadIdx.x] = sum;
}

__constant__ int weights[8] = {1, 2, 3, 4, 5, 6, 7, 8};

__device__ __noinline__ int load(const int* pointer) {
    asm("" : "+l"(pointer)); // Hides where it points from the compiler
    return *pointer;
}

// One instruction with a generic address, which is in another area at each call.
__global__ void everyArea(int* data) {
    __shared__ int tile[32];
    int own[8];
    for (int k = 0; k < 8; ++k) own[k] = k * threadIdx.x;
    tile[threadIdx.x] = weights[threadIdx.x % 8];
    __syncthreads();
    data[threadIdx.x] = load(own + 3) + load(tile + 31 - threadIdx.x) + load(data + threadIdx.x);
}

__global__ void longLoop(const int* in, int* out, int rounds) {
    int sum = 0;
#pragma unroll 1
    for (int k = 0; k < rounds; ++k) sum += in[k % 32];
    out[threadIdx.x] = sum;
}

// Lanes leave the loop at different times. A loop with an atomic may be a wait, so ptxas makes it yield.
__global__ void loopWithAtomic(int* data) {
#pragma unroll 1
    for (int k = 0; k <= threadIdx.x; ++k) atomicAdd(data + 32 + threadIdx.x, load(data + 64));
    data[threadIdx.x] = 1;
}
