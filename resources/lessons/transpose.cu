#ifndef PAD
#define PAD 0
#endif

// Each block of 32 x 8 threads transposes one tile of 32 x 32. n is a multiple of 32.
__global__ void naive(const float* in, float* out, int n) {
    int x = blockIdx.x * 32 + threadIdx.x;
    for (int row = threadIdx.y; row < 32; row += blockDim.y) {
        int y = blockIdx.y * 32 + row;
        out[x * n + y] = in[y * n + x];
    }
}

// The tile is turned in shared memory, so that global memory is both read and written along rows.
__global__ void throughShared(const float* in, float* out, int n) {
    __shared__ float tile[32][32 + PAD];
    int lane = threadIdx.x;
    for (int row = threadIdx.y; row < 32; row += blockDim.y)
        tile[row][lane] = in[(blockIdx.y * 32 + row) * n + blockIdx.x * 32 + lane];
    __syncthreads();
    for (int row = threadIdx.y; row < 32; row += blockDim.y)
        out[(blockIdx.x * 32 + row) * n + blockIdx.y * 32 + lane] = tile[lane][row];
}
