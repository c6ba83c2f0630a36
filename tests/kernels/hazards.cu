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

__global__ void lostInSharedMemory(int* data) {
    __shared__ int count;
    if (T == 0) count = 0;
    __syncthreads();
    count += 1; // shared-race
    __syncthreads();
    data[I] = count;
}

__global__ void turnsTakenToSpanTheGrid(int* data) {
    for (int turn = 0; turn < 4; ++turn) {
        if (I % 2 == turn % 2 && I > 0) atomicMax(data + I, max(data[I - 1], data[I + 1]) + 1); // global-race
        __syncthreads();
    }
}

__global__ void clearedByOneBlock(int* data) {
    if (I == 0) data[0] = 5;
    atomicAdd(data, 1); // global-race
}

__global__ void smoothedInPlace(int* data) {
    data[I + 1] = data[I] + data[I + 2] + I; // global-race
}

__global__ void sameElementInEveryBlock(int* data) {
    data[T] = I; // global-race
}

__global__ void scannedInOneStatement(int* data) {
    __shared__ int tile[128];
    tile[T] = I;
    __syncthreads();
    for (int step = 1; step < 128; step *= 2) {
        if (T >= step) tile[T] += tile[T - step]; // shared-race
        __syncthreads();
    }
    data[I] = tile[T];
}

__global__ void scannedThroughAVariable(int* data) {
    __shared__ int tile[128];
    tile[T] = I;
    __syncthreads();
    for (int step = 1; step < 128; step *= 2) {
        const int left = T >= step ? tile[T - step] : 0;
        __syncthreads();
        tile[T] += left;
        __syncthreads();
    }
    data[I] = tile[T];
}

__global__ void tailOfOldSlides(int* data) {
    __shared__ volatile int tile[128];
    tile[T] = I;
    __syncthreads();
    if (T >= 32) return;
    for (int step = 32; step > 0; step /= 2) tile[T] += tile[T + step]; // shared-race
    data[I] = tile[T];
}

__global__ void tailWrittenOut(int* data) {
    __shared__ volatile int tile[128];
    tile[T] = I;
    __syncthreads();
    if (T >= 32) return;
    tile[T] += tile[T + 16]; // shared-race
    tile[T] += tile[T + 8];
    tile[T] += tile[T + 4];
    if (T == 0) data[I] = tile[T];
}

__global__ void noBarrierBeforeTheNextTiles(int* data) {
    __shared__ int ofWarp[128], ofBlock[128];
    int sum = 0;
    for (int round = 0; round < data[1000] + 2; ++round) {
        ofWarp[T] = round + I;
        ofBlock[T] = round - I;
        __syncthreads();
        sum += ofWarp[T ^ 1] * ofBlock[127 - T]; // shared-race
    }
    data[I] = sum;
}

__global__ void tailWithSyncwarps(int* data) {
    __shared__ volatile int tile[128];
    tile[T] = I;
    __syncthreads();
    if (T >= 32) return;
    for (int step = 32; step > 0; step /= 2) {
        const int sum = tile[T] + tile[T + step];
        __syncwarp();
        tile[T] = sum;
        __syncwarp();
    }
    data[I] = tile[T];
}

__global__ void returnBeforeFillingTheTile(int* data) {
    __shared__ int tile[128];
    if (I >= 500) return;
    tile[T] = I;
    __syncthreads();
    data[I] = tile[127 - T]; // uninitialized-shared
}

__global__ void voteThatSomeLanesSkip(int* data) {
    int votes = data[512];
    if (T % 32 < 20) votes = __ballot_sync(~0u, T % 3 == 0); // bad-mask
    data[I] = votes;
}

__global__ void shuffleWhoseUndefinedValuesAreDropped(int* data) {
    const unsigned mask = __ballot_sync(~0u, T % 32 < 16);
    if (T % 32 >= 16) return;
    int sum = I;
    for (int step = 8; step > 0; step /= 2) sum += __shfl_down_sync(mask, sum, step);
    if (T % 32 == 0) data[I] = sum;
}

__global__ void flagWithinAWarp(int* data) {
    __shared__ volatile int flag, value;
    if (T == 0) flag = 0;
    __syncthreads();
    if (T == 0) value = I, flag = 1;
    if (T != 1) return;
    while (flag == 0) {
    }
    data[I] = value;
}

__global__ void returnBeforeBarrier(int* data) {
    __shared__ int tile[128];
    if (T >= 100) return;
    tile[T] = I;
    __syncthreads();
    data[I] = tile[99 - T];
}

__global__ void barrierOnlyForThoseThatAdd(int* data) {
    __shared__ int tile[128];
    tile[T] = I;
    __syncthreads();
    for (int step = blockDim.x / 2; step > 0; step /= 2) {
        if (T < step) {
            tile[T] += tile[T + step];
            __syncthreads(); // divergent-barrier
        }
    }
    if (T == 0) data[I] = tile[0];
}

__global__ void theSameUnrolled(int* data) {
    __shared__ int tile[128];
    tile[T] = I;
    __syncthreads();
#pragma unroll
    for (int step = 64; step > 0; step /= 2) {
        if (T < step) {
            tile[T] += tile[T + step];
            __syncthreads(); // divergent-barrier
        }
    }
    if (T == 0) data[I] = tile[0];
}

__global__ void returnOnceDoneAdding(int* data) {
    __shared__ int tile[128];
    tile[T] = I;
    for (int step = blockDim.x / 2; step > 0; step /= 2) {
        __syncthreads();
        if (T >= step) return;
        tile[T] += tile[T + step];
    }
    data[I] = tile[0];
}

__global__ void barrierInSomeRoundsAfterAReturn(int* data) {
    const int rounds = data[1000] + 12;
#pragma unroll 1
    for (int round = 0; round < rounds; ++round) {
        if (round % 4 == 3) __syncthreads();
        if (T >= 100 && round == 6) return;
    }
    data[I] = rounds;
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

__global__ void lookBeforeTakingATicket(int* data) {
    if (data[1] < 100) data[8 + I] = atomicAdd(data + 1, 1);
}

__global__ void unsetValuesThatAreDropped(int* data) {
    __shared__ int sums[32];
    if (T % 32 == 0) sums[T / 32] = I;
    __syncthreads();
    if (T < 32) sums[T] *= 2;
    __syncthreads();
    data[I] = sums[T / 32];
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
