// Latency is timed along a chain of loads, each of which gives the next one's address. Bandwidth is timed by the host.

using Word = unsigned long long;
constexpr int chainLength = 2048;

__device__ Word timerNs() {
    Word time;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time)::"memory");
    return time;
}

// This runs as one block. The working sets start at 4 KiB and grow as 4, 6, 8, 12, 16 and so on. `results` gets
// the bytes and the nanoseconds a load for each.
__global__ void staircase(Word* data, Word mostBytes, double* results) {
    constexpr Word wordsPerLine = 16, linesPerHop = 37;
    for (int stair = 0;; ++stair) {
        const Word bytes = Word(stair % 2 ? 6144 : 4096) << stair / 2, lines = bytes / 128;
        if (bytes > mostBytes) return;
        for (Word line = threadIdx.x; line < lines; line += blockDim.x)
            data[line * wordsPerLine] = Word(data + (line + linesPerHop) % lines * wordsPerLine);
        __syncthreads();
        Word sum = 0;
        for (Word word = threadIdx.x * 4; word < lines * wordsPerLine; word += blockDim.x * 4)
            sum += __ldca(data + word);
        if (__syncthreads_or(sum == 1)) results[0] = 0; // The loads that warm the caches must not be dropped.
        if (threadIdx.x == 0) {
            const Word* at = data;
            const Word start = timerNs();
#pragma unroll 16
            for (int hop = 0; hop < chainLength; ++hop) asm volatile("ld.global.ca.u64 %0, [%0];" : "+l"(at)::"memory");
            results[2 * stair] = at ? bytes : 0;
            results[2 * stair + 1] = double(timerNs() - start) / chainLength;
        }
        __syncthreads();
    }
}

// This runs as one thread.
__global__ void sharedLatency(double* results) {
    __shared__ unsigned slot;
    unsigned at = __cvta_generic_to_shared(&slot);
    slot = at;
    const Word start = timerNs();
#pragma unroll 16
    for (int hop = 0; hop < 4 * chainLength; ++hop)
        asm volatile("ld.volatile.shared.u32 %0, [%0];" : "+r"(at)::"memory");
    results[1] = at;
    results[0] = double(timerNs() - start) / (4 * chainLength);
}

// In these kernels, each thread loads 16 bytes `loads` times. Its store never runs, and only keeps the loads from being
// dropped.

__global__ void readShared(uint4* data, unsigned mask, int loads) {
    __shared__ uint4 tile[1024];
    for (int k = threadIdx.x; k < 1024; k += blockDim.x) tile[k] = data[k];
    __syncthreads();
    unsigned seen = 0;
#pragma unroll 8
    for (int k = 0; k < loads; ++k) {
        const uint4 value = tile[(threadIdx.x + k * 32) & mask];
        seen |= value.x | value.y | value.z | value.w;
    }
    if (seen) data[0].x = seen;
}

template <bool ThroughL1> __global__ void readGlobal(uint4* data, unsigned mask, int loads) {
    const unsigned first = blockIdx.x * blockDim.x + threadIdx.x, threads = gridDim.x * blockDim.x;
    unsigned seen = 0;
#pragma unroll 8
    for (int k = 0; k < loads; ++k) {
        const uint4 value =
            ThroughL1 ? __ldca(data + ((first + k * 32) & mask)) : __ldcg(data + ((first + k * threads) & mask));
        seen |= value.x | value.y | value.z | value.w;
    }
    if (seen) data[0].x = seen;
}

// Each thread does 16 flops a round.
__global__ void multiplyAdd(float* out, float factor, int rounds) {
    float sums[8];
    for (int k = 0; k < 8; ++k) sums[k] = threadIdx.x + k;
#pragma unroll 32
    for (int round = 0; round < rounds; ++round)
        for (float& sum : sums) sum = fmaf(sum, factor, 1);
    float total = 0;
    for (const float sum : sums) total += sum;
    if (total < 0) *out = total;
}
