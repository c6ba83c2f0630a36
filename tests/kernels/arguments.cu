// Every way in which a kernel takes values.
#include "arguments.cuh"

__constant__ float weights[3] = {1, 1, 1};
__constant__ int bias;
__device__ Range limits;

__global__ void byValue(Image image, float3 shift, bool flips) {
    image.pixels[threadIdx.x] = (flips ? -1 : 1) * image.size.last * image.gain[1] + shift.z + image.tag;
}

template <class T> struct Pair {
    T first;
    double second;
};
__global__ void unreadable(Pair<short> pair, float* out) { out[threadIdx.x] = pair.first + pair.second; }

__global__ void difference(const int* here, const int* ahead, int* out) {
    out[threadIdx.x] = ahead[threadIdx.x] - here[int(threadIdx.x) - 1];
}

__global__ void weigh(float* out) { out[threadIdx.x] = weights[threadIdx.x % 3] + bias + limits.last; }

__global__ void onHeap(int* out) {
    volatile int* own = static_cast<int*>(malloc(sizeof(int)));
    *own = 3 * threadIdx.x;
    out[threadIdx.x] = *own;
    free(const_cast<int*>(own));
}
