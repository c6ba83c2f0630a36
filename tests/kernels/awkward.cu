// Kernels that a careless probe would miss, break or hang.
__device__ int linearThread() { return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z); }
__device__ int linearBlock() { return blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z); }
__device__ int globalThread() { return linearBlock() * blockDim.x * blockDim.y * blockDim.z + linearThread(); }

__device__ void spin(long long nanoseconds) {
    long long start, now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(start));
    do asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    while (now - start < nanoseconds);
}

// Each block notes its own SM, to hold against the probes'.
__global__ void noteSm(int* out) {
    if (linearThread() == 0) asm volatile("mov.u32 %0, %%smid;" : "=r"(out[linearBlock()]));
}

// All threads but one leave at once.
__global__ void oneSlowThread(int slow, int nanoseconds) {
    if (linearThread() != slow) return;
    spin(nanoseconds);
}

// Lanes that have returned must hold up neither the barrier nor the shuffle.
__global__ void returnBeforeBarrier(int* out, int n) {
    __shared__ int values[1024];
    if (threadIdx.x >= n) return;
    values[threadIdx.x] = threadIdx.x;
    __syncthreads();
    out[blockIdx.x * n + threadIdx.x] = values[n - 1 - threadIdx.x] + __shfl_sync(~0u, 1000, 0);
}

__device__ __noinline__ void finish(int* out, int value) {
    out[globalThread()] = value;
    if (value >= 0) asm volatile("exit;");
}

__global__ void exitInFunction(int* out, int value) {
    finish(out, value);
    out[globalThread()] = -1;
}

__device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
__global__ void recurse(int* out) { out[globalThread()] = fibonacci(globalThread() % 8); }

__global__ void exitInAssembly(int* out) {
    out[globalThread()] = 1;
    asm volatile("{ .reg .pred odd; setp.ne.s32 odd, %0, 0; @odd exit; }" : : "r"(globalThread() % 2) : "memory");
    out[globalThread()] = 2;
}

__device__ int launches = 10;
__global__ void inPlace(int* data) {
    data[globalThread()] += 1;
    if (globalThread() == 0) printf("launch %d\n", ++launches);
}

template <int Count> __global__ void manyRegisters(const float* in, float* out, int rounds) {
    float values[Count];
    for (int k = 0; k < Count; ++k) values[k] = in[globalThread() + k];
    for (int round = 0; round < rounds; ++round)
        for (int k = 0; k < Count; ++k) values[k] = values[k] * values[(k + 1) % Count] + round;
    float sum = 0;
    for (int k = 0; k < Count; ++k) sum += values[k];
    out[globalThread()] = sum;
}

__global__ void __launch_bounds__(128) bounded(int* out) { out[globalThread()] = 1; }

__global__ void wildStore(int* out, long long index) { out[index] = 1; }
__global__ void misalignedStore(char* out) { *reinterpret_cast<int*>(out + 1) = 1; }
__global__ void failedAssert(int n) { assert(threadIdx.x != n); }
__global__ void endless(volatile int* flag) {
    while (*flag == 0) {
    }
}

// It lacks a barrier, but so narrowly that probes between the store and the load stand in for one.
__global__ void handOver(const int* in, int* out) {
    __shared__ int piece[512];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    piece[threadIdx.x] = in[i];
    out[i] = piece[blockDim.x - 1 - threadIdx.x];
}

__global__ void formats(size_t zero) {
    const char* none = (const char*)zero;
    const char unended[3] = {'a', 'b', 'c'};
    printf("%*d|%-*d|%hd|%#llx|%lu|%c|%.2s|%s|%a|%+.2e|%5.1f%%|%.*f\n", 4, 7, 3, 8, (short)-2, 1ull << 40, 1ul << 63,
           'x', unended, none, 1.0, 12345.678, 99.44f, 2, 2.5);
}
