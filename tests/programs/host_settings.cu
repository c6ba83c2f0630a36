// What a program sets on the host, and what of it reaches its kernels: its limits do, and its way of rounding does not.
#include "check.h"

#include <fenv.h>
#include <xmmintrin.h>

__global__ void arithmetic(float* out, float one, float large, float tiny) {
    out[0] = one / large + one;
    out[1] = tiny * one;
    out[2] = (float)(16777216 + (int)one);
    out[3] = one / (one - 1);
}

__device__ int sumUpTo(int n) {
    volatile int own = n;
    return n == 0 ? 0 : sumUpTo(n - 1) + own;
}
__global__ void recurse(int* out, int n) { *out = sumUpTo(n); }

__device__ int launches = 5;
__global__ void countLaunch() { ++launches; }

int main() {
    float* results = onDevice<float>(4);
    fenv_t usual;
    fegetenv(&usual);
    fesetround(FE_UPWARD);
    _mm_setcsr(_mm_getcsr() | 0x8040); // Subnormals become zero.
    arithmetic<<<1, 1>>>(results, 1, 3e7f, 1e-40f);
    OK(cudaDeviceSynchronize());
    EXPECT(fegetround() == FE_UPWARD && (_mm_getcsr() & 0x8040) == 0x8040);
    fesetenv(&usual);
    EXPECT(fetched(results) == 1 && fetched(results + 1) == 1e-40f && fetched(results + 2) == 16777216);
    EXPECT(isinf(fetched(results + 3)));

    int* sum = onDevice<int>(1);
    OK(cudaDeviceSetLimit(cudaLimitStackSize, 50000));
    recurse<<<1, 1>>>(sum, 1500);
    EXPECT(fetched(sum) == 1500 * 1501 / 2);

    // A reset takes back the settings, the memory and the variables.
    int count;
    size_t stackBytes;
    countLaunch<<<1, 1>>>();
    OK(cudaDeviceReset());
    FAILS_WITH(cudaFree(sum), cudaErrorInvalidValue);
    countLaunch<<<1, 1>>>();
    OK(cudaMemcpyFromSymbol(&count, launches, sizeof count));
    OK(cudaDeviceGetLimit(&stackBytes, cudaLimitStackSize));
    EXPECT(count == 6 && stackBytes == 1024);
    return verdict();
}
