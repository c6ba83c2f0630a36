// Each kernel runs as 4 blocks of 128 threads on a buffer of zeros. A line that ends in the name of a hazard must get
// that finding, and no other line may get any.
#define CASE(name) __global__ void name(int* data)
#define T int(threadIdx.x)
#define I int(blockIdx.x * blockDim.x + threadIdx.x)

CASE(noBarrierBeforeReading) {
    __shared__ int tile[128];
    tile[T] = I;
    data[I] = tile[127 - T]; // shared-race
}

CASE(noBarrierBeforeWritingAgain) {
    __shared__ int tile[128];
    tile[T] = I;
    __syncthreads();
    data[I] = tile[127 - T];
    tile[T] = 2 * I; // shared-race
    __syncthreads();
    data[512 + I] = tile[127 - T];
}

CASE(lanesTakenToBeInStep) {
    __shared__ int tile[128];
    tile[T] = I;
    data[I] = tile[T ^ 1]; // shared-race
}

CASE(byteWithinAWord) {
    __shared__ int tile[128];
    tile[T] = I;
    data[I] = reinterpret_cast<char*>(tile)[4 * (127 - T) + 1]; // shared-race
}

CASE(binsClearedTooLate) {
    __shared__ int bins[128];
    bins[T] = 0;
    atomicAdd(bins + 127 - T, 1); // shared-race
    __syncthreads();
    data[I] = bins[T];
}

CASE(lostWithinAWarp) {
    data[I / 32] += 1; // global-race
}

CASE(lostBetweenBlocks) {
    if (T == 0) data[0] += 1; // global-race
}

CASE(barrierTakenToSpanTheGrid) {
    data[I] = I;
    __syncthreads();
    data[512 + I] = data[511 - I]; // global-race
}

CASE(halfATile) {
    __shared__ int tile[128];
    if (T < 64) tile[T] = I;
    __syncthreads();
    data[I] = tile[127 - T]; // uninitialized-shared
}

CASE(binsNeverCleared) {
    __shared__ int bins[8];
    atomicAdd(bins + T % 8, 1); // uninitialized-shared
    __syncthreads();
    data[I] = bins[T % 8];
}

CASE(leftByAnEarlierBlock) {
    __shared__ int tile[128];
    if (blockIdx.x == 0) tile[T] = I;
    __syncthreads();
    data[I] = tile[127 - T]; // uninitialized-shared
}

CASE(barrierInABranch) {
    if (T < 64) {
        data[512 + I] = 1;
        __syncthreads(); // divergent-barrier
    }
    data[I] = 2;
}

CASE(aBarrierOnEachSide) {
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

CASE(returnBeforeBarrier) {
    __shared__ int tile[128];
    if (T >= 100) return;
    tile[T] = I;
    __syncthreads();
    data[I] = tile[99 - T];
}

CASE(barrierInAUniformBranch) {
    if (blockIdx.x % 2) __syncthreads();
    data[I] = 1;
}

CASE(lanesThatMeet) {
    __shared__ int tile[128];
    tile[T] = I;
    __syncwarp();
    data[I] = tile[T ^ 1];
}

CASE(neighbouringBytes) { reinterpret_cast<char*>(data)[I] = I; }

CASE(allRaiseOneFlag) {
    if (I % 3 == 0) data[0] = 1;
}

CASE(privateHistogram) {
    __shared__ int bins[8];
    if (T < 8) bins[T] = 0;
    __syncthreads();
    atomicAdd(bins + I % 7, 1);
    __syncthreads();
    if (T < 8) atomicAdd(data + T, bins[T]);
}

CASE(lookBeforeAnAtomic) {
    if (data[0] < I) atomicMax(data, I);
}

CASE(underALock) {
    if (T > 0) return;
    while (atomicCAS(data, 0, 1) != 0) {
    }
    __threadfence();
    data[1] += 1;
    __threadfence();
    atomicExch(data, 0);
}

CASE(lastBlockSums) {
    __shared__ bool isLast;
    if (T == 0) {
        data[8 + blockIdx.x] = I;
        __threadfence();
        isLast = atomicAdd(data, 1) == gridDim.x - 1;
    }
    __syncthreads();
    if (isLast && T < gridDim.x) atomicAdd(data + 1, data[8 + T]);
}
