// A feature's kernel writes 1 for every thread that saw what it should. It runs on 3 blocks of 96 threads.
#define FEATURE(name)                                                                                                  \
    __device__ bool name##Holds(int t, int lane);                                                                      \
    extern "C" __global__ void name(int* out) {                                                                        \
        out[blockIdx.x * blockDim.x + threadIdx.x] = name##Holds(threadIdx.x, threadIdx.x % 32);                       \
    }                                                                                                                  \
    __device__ bool name##Holds(int t, int lane)
