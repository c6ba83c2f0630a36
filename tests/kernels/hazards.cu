// Each kernel runs as 4 blocks of 128 threads on a buffer of zeros. A line that ends in the name of a hazard must get
// that finding, and no other line may get any.
#define T int(threadIdx.x)
#define I int(blockIdx.x * blockDim.x + threadIdx.x)

__global__ void noBarrierBeforeReading(int* data) {
    __shared__ int tile[128];
    tile[T] = I;
    data[I] = tile[127 - T]; // shared-race
}

__global__ void noBarrierBeforeWritingAgain(int* data) {
    __shared__ int tile[128];
    tile[T] = I;
    __syncthreads();
    data[I] = tile[127 - T];
    tile[T] = 2 * I; // shared-race
    __syncthreads();
    data[512 + I] = tile[127 - T];
}

__global__ void lanesTakenToBeInStep(int* data) {
    __shared__ int tile[128];
    tile[T] = I;
    data[I] = tile[T ^ 1]; // shared-race
}

__global__ void byteWithinAWord(int* data) {
    __shared__ int tile[128];
    tile[T] = I;
    data[I] = reinterpret_cast<char*>(tile)[4 * (127 - T) + 1]; // shared-race
}

__global__ void binsClearedTooLate(int* data) {
    __shared__ int bins[128];
    bins[T] = 0;
    atomicAdd(bins + 127 - T, 1); // shared-race
    __syncthreads();
    data[I] = bins[T];
}

__global__ void lostWithinAWarp(int* data) {
    data[I / 32] += 1; // global-race
}

__global__ void lostBetweenBlocks(int* data) {
    if (T == 0) data[0] += 1; // global-race
}

__global__ void barrierTakenToSpanTheGrid(int* data) {
    data[I] = I;
    __syncthreads();
    data[512 + I] = data[511 - I]; // global-race
}

__global__ void halfATile(int* data) {
    __shared__ int tile[128];
    if (T < 64) tile[T] = I;
    __syncthreads();
    data[I] = tile[127 - T]; // uninitialized-shared
}

__global__ void binsNeverCleared(int* data) {
    __shared__ int bins[8];
    atomicAdd(bins + T % 8, 1); // uninitialized-shared
    __syncthreads();
    data[I] = bins[T % 8];
}

__global__ void leftByAnEarlierBlock(int* data) {
    __shared__ int tile[128];
    if (blockIdx.x == 0) tile[T] = I;
    __syncthreads();
    data[I] = tile[127 - T]; // uninitialized-shared
}

__global__ void barrierInABranch(int* data) {
    if (T < 64) {
        data[512 + I] = 1;
        __syncthreads(); // divergent-barrier
    }
    data[I] = 2;
}

__global__ void aBarrierOnEachSide(int* data) {
    if (T < 64) {
        data[I] = 1;
        __syncthreads(); // divergent-barrier
        data[512 + I] += 3;
    } else {
        atomicAdd(data + I, 1);
        __syncthreads();
        atomicOr(data + I, 4);
    }
}

__global__ void returnBeforeBarrier(int* data) {
    __shared__ int tile[128];
    if (T >= 100) return;
    tile[T] = I;
    __syncthreads();
    data[I] = tile[99 - T];
}

__global__ void barrierInAUniformBranch(int* data) {
    if (blockIdx.x % 2) __syncthreads();
    data[I] = 1;
}

__global__ void lanesThatMeet(int* data) {
    __shared__ int tile[128];
    tile[T] = I;
    __syncwarp();
    data[I] = tile[T ^ 1];
}

__global__ void neighbouringBytes(int* data) { reinterpret_cast<char*>(data)[I] = I; }

__global__ void allRaiseOneFlag(int* data) {
    if (I % 3 == 0) data[0] = 1;
}

__global__ void privateHistogram(int* data) {
    __shared__ int bins[8];
    if (T < 8) bins[T] = 0;
    __syncthreads();
    atomicAdd(bins + I % 7, 1);
    __syncthreads();
    if (T < 8) atomicAdd(data + T, bins[T]);
}

__global__ void lookBeforeAnAtomic(int* data) {
    if (data[0] < I) atomicMax(data, I);
}

__global__ void underALock(int* data) {
    if (T > 0) return;
    while (atomicCAS(data, 0, 1) != 0) {
    }
    __threadfence();
    data[1] += 1;
    __threadfence();
    atomicExch(data, 0);
}

__global__ void lastBlockSums(int* data) {
    __shared__ bool isLast;
    if (T == 0) {
        data[8 + blockIdx.x] = I;
        __threadfence();
        isLast = atomicAdd(data, 1) == gridDim.x - 1;
    }
    __syncthreads();
    if (isLast && T < gridDim.x) atomicAdd(data + 1, data[8 + T]);
}
