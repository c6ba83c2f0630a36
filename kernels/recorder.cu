// Gridglass's own kernels around a recorded launch. core/probes/stamps.h describes the stamps.
using Word = unsigned long long;

__device__ Word timerNs() {
    Word time;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
    return time;
}

// Waits for the timer to step, and returns its new value.
__device__ Word nextTick(Word last) {
    Word now = last;
    while (now == last) now = timerNs();
    return now;
}

// Keeps each block's start and the exit of its last warp. A warp that left no stamp leaves the block without one.
extern "C" __global__ void reduceSlots(const Word* slots, unsigned blocks, unsigned slotsPerBlock,
                                       unsigned wordsPerSlot, ulonglong2* stamps, ulonglong2* cycles) {
    const unsigned block = blockIdx.x * blockDim.x + threadIdx.x;
    if (block >= blocks) return;
    const Word* start = slots + Word(block) * slotsPerBlock * wordsPerSlot;
    const Word* last = start + wordsPerSlot;
    bool complete = true;
    for (unsigned slot = 1; slot < slotsPerBlock; ++slot) {
        const Word* exit = start + slot * wordsPerSlot;
        const long long later = (exit[0] - last[0]) << 16;
        const bool tieBroken = later == 0 && wordsPerSlot == 2 && static_cast<long long>(exit[1] - last[1]) > 0;
        if (later > 0 || tieBroken) last = exit;
        complete = complete && exit[0] != 0;
    }
    stamps[block] = {start[0], complete ? last[0] : 0};
    if (wordsPerSlot == 2) cycles[block] = {start[1], last[1]};
}

// Gives the timer's smallest step, and the cycles and nanoseconds between two of its steps that lie far apart.
extern "C" __global__ void measureTimer(Word* result) {
    const Word first = nextTick(nextTick(timerNs()));
    const long long firstCycle = clock64();
    Word now = first, step = ~0ull;
    while (now - first < 100000) {
        const Word next = nextTick(now);
        step = min(step, next - now);
        now = next;
    }
    result[1] = clock64() - firstCycle;
    result[2] = now - first;
    result[0] = step;
}

// Keeps the stream busy while the host queues a timed launch, so that the time is the GPU's and not the host's.
extern "C" __global__ void holdStream(Word nanoseconds) {
    const Word start = timerNs();
    while (timerNs() - start < nanoseconds) {
    }
}

extern "C" __global__ void readTimer(Word* result) { *result = timerNs(); }
