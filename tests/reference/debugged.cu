// Kernels whose variables are held against what cuda-gdb shows on a real GPU. ask-cuda-gdb finds its stops by the
// comments that start with "stop", each of which has a pass and some threads. Each launch is one warp, so that
// a breakpoint needs no condition, which cuda-gdb is slow to try.
#include <cuda_fp16.h>

struct Particle {
    float3 position;
    int id;
};

enum Side { Left, Right };

template <class T> __device__ __forceinline__ T twice(T value) {
    T doubled = value + value;
    return doubled; // stop 1: 0 7 23
}

__device__ int collatz(int start) {
    int steps = 0;
    for (long long value = start; value != 1; ++steps) {
        value = value % 2 == 0 ? value / 2 : 3 * value + 1; // stop 4: 5 7 25
    }
    return steps; // stop 1: 0 5 25
}

__global__ void scan(const int* in, int* out) {
    __shared__ int s[32];
    int t = threadIdx.x;
    const int* own = &in[64 + t];
    s[t] = *own; // stop 1: 0 13 31
    for (int d = 1; d < 32; d *= 2) {
        __syncthreads();
        int left = t >= d ? s[t - d] : 0;
        __syncthreads();
        s[t] += left; // stop 3: 2 5 30
    }
    out[t] = s[t];
}

__global__ void multiply(const int* in, int* out) {
    __shared__ float tile[4][4];
    int x = threadIdx.x % 4, y = threadIdx.x / 4;
    float sum = 0;
    for (int start = 0; start < 128; start += 64) {
        tile[y][x] = in[start + threadIdx.x] * 0.25f;
        __syncthreads();
        for (int k = 0; k < 4; ++k) {
            sum += tile[y][k] * tile[k][x]; // stop 7: 0 9 15
        }
        __syncthreads();
    }
    out[threadIdx.x] = sum; // stop 1: 0 9 15
}

__global__ void types(const int* in, int* out) {
    int t = threadIdx.x;
    Particle p = {make_float3(t, 0.5f * t, -1), in[t]};
    short table[2][3] = {{1, 2, 3}, {4, 5, (short)-t}};
    double root = sqrt(t + 0.5);
    unsigned char low = 250 + t;
    __half small = __float2half(t * 0.125f);
    Side side = t % 2 ? Right : Left;
    bool isLate = t > 20;
    int more = twice(p.id) + isLate;
    float all = more + p.position.y + table[1][t % 3] + root + low + __half2float(small) + side;
    out[t] = all; // stop 1: 0 7 23
}

__global__ void diverge(const int* in, int* out) {
    int t = threadIdx.x;
    int length = collatz(t + 2);
    int total = length;
    for (int half = 16; half > 0; half /= 2) {
        int other = __shfl_down_sync(0xffffffff, total, half);
        total += other; // stop 2: 0 3 15
    }
    if (t % 16 == 0) {
        out[t] = total + in[0]; // stop 1: 0 16
    }
}

int main() {
    int host[128];
    for (int i = 0; i < 128; ++i) host[i] = (i * 37 + 11) % 23;
    int *in, *out;
    cudaMalloc(&in, sizeof host);
    cudaMalloc(&out, sizeof host);
    cudaMemcpy(in, host, sizeof host, cudaMemcpyHostToDevice);
    scan<<<1, 32>>>(in, out);
    multiply<<<1, 16>>>(in, out);
    types<<<1, 32>>>(in, out);
    diverge<<<1, 32>>>(in, out);
    return cudaDeviceSynchronize() != cudaSuccess;
}
