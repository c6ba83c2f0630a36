// Natively it needs `-rdc=true`.
#include "../check.h"

__device__ int cube(int x);

__global__ void cubes(int* out) { out[threadIdx.x] = cube(threadIdx.x); }

int main() {
    int* out = onDevice<int>(8);
    cubes<<<1, 8>>>(out);
    EXPECT(fetched(out + 5) == 125);
    return verdict();
}
