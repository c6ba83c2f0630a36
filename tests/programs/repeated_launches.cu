// Launches that are repeated with the same arguments, while what they depend on stays or changes.
#include "check.h"

__constant__ int factor;
__device__ int offset;

__global__ void scale(const int* in, int* out) { out[threadIdx.x] = factor * in[threadIdx.x] + offset; }
__global__ void increase(int* values) { ++values[threadIdx.x]; }
__global__ void count(int* total) { atomicAdd(total, 1); }
__global__ void setEveryOther(char* bytes) { bytes[2 * threadIdx.x] = 1; }
__global__ void fetch(cudaTextureObject_t texture, int* out) { *out = tex1Dfetch<int>(texture, 0); }

int main() {
    constexpr int rounds = 6;
    int *in = onDevice<int>(32), *out = onDevice<int>(32);
    const auto set = [](int* element, int value) { OK(cudaMemcpy(element, &value, 4, cudaMemcpyHostToDevice)); };

    // Each of the three inputs changes after the launch has been the same for a while.
    int values[3] = {1, 2, 3};
    for (int round = 0; round < 4 * rounds; ++round) {
        if (round % rounds == 0 && round > 0) values[round / rounds - 1] += 10;
        set(in + 31, values[0]);
        OK(cudaMemcpyToSymbol(factor, &values[1], 4));
        OK(cudaMemcpyToSymbol(offset, &values[2], 4));
        set(out + 31, -1);
        scale<<<1, 32>>>(in, out);
        EXPECT(fetched(out + 31) == values[0] * values[1] + values[2]);
    }

    // These read what they write.
    for (int round = 0; round < 2 * rounds; ++round) {
        if (round <= rounds) set(in, 0), set(out, 0);
        increase<<<1, 1>>>(in);
        count<<<2, 32>>>(out);
        const int launches = round <= rounds ? 1 : round - rounds + 1;
        EXPECT(fetched(in) == launches && fetched(out) == 64 * launches);
    }

    char* bytes = onDevice<char>(64);
    for (int round = 0; round < rounds; ++round) {
        OK(cudaMemset(bytes, round, 64));
        setEveryOther<<<1, 32>>>(bytes);
        EXPECT(fetched(bytes + 4) == 1 && fetched(bytes + 5) == round);
    }

    cudaResourceDesc resource = {cudaResourceTypeLinear};
    resource.res.linear = {in, cudaCreateChannelDesc<int>(), 4};
    const cudaTextureDesc reading = {};
    cudaTextureObject_t texture;
    OK(cudaCreateTextureObject(&texture, &resource, &reading, nullptr));
    for (int round = 0; round < rounds; ++round) {
        set(in, round / 4);
        fetch<<<1, 1>>>(texture, out);
        EXPECT(fetched(out) == round / 4);
    }
    OK(cudaDestroyTextureObject(texture));
    OK(cudaFree(in)), OK(cudaFree(out)), OK(cudaFree(bytes));
    return verdict();
}
