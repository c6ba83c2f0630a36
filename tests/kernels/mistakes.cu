// Kernels that go wrong in ways that only the simulator can name. A test finds each line by its comment.
__global__ void offByOne(const float* in, float* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i <= n) out[i] = 1; // past the buffer
}

__global__ void pastTheTile(float* out) {
    __shared__ float tile[64], neighbour[64];
    tile[threadIdx.x] = neighbour[threadIdx.x] = out[threadIdx.x];
    __syncthreads();
    out[threadIdx.x] = tile[int(threadIdx.x) - 1] + neighbour[63 - threadIdx.x]; // before the tile
}

__global__ void twoBarriers() {
    if (threadIdx.x < 32)
        asm volatile("bar.sync 1, 64;"); // never met
    else
        asm volatile("bar.sync 2, 64;");
}

__global__ void lacking() {
    asm volatile("{ .reg .b64 x; .reg .pred p; istypep.texref p, x; }"); // not simulated
}

__global__ void lostUpdates(int* total) { *total += blockIdx.x; }

__global__ void announce() {
    if (threadIdx.x == 0) printf("%3d %.1f %s %llx%%\n", blockIdx.x, blockIdx.x / 2.0, "of", 1ull << 40);
}

__global__ void chatter(int lines, int width) {
    for (int line = 0; line < lines; ++line) printf("%*d\n", width, blockIdx.x);
}

__device__ int descend(volatile int* floor) { return *floor == 1 ? 0 : descend(floor) ^ *floor; }
__global__ void bottomless(int* floor) { *floor = descend(floor); }
