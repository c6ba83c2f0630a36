// Ordinary kernels, each beside the loop that a CPU would run in its place. It is captured on the simulator.
#include <mma.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <vector>

constexpr int side = 2048, count = side * side, rounds = 5;

__device__ int globalIndex() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void histogram(const int* in, int* bins, int n) {
    if (globalIndex() < n) atomicAdd(&bins[in[globalIndex()]], 1);
}

__global__ void stencil(const float* in, float* out, int n) {
    int x = globalIndex(), y = blockIdx.y * blockDim.y + threadIdx.y, i = y * n + x;
    if (x > 0 && y > 0 && x < n - 1 && y < n - 1) out[i] = 0.25f * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
}

__global__ void functions(const float* in, float* out, int n) {
    if (int i = globalIndex(); i < n) out[i] = expf(in[i]) + tanhf(in[i]);
}

__host__ __device__ int collatzSteps(unsigned value) {
    int steps = 0;
    for (; value > 1; ++steps) value = value % 2 ? 3 * value + 1 : value / 2;
    return steps;
}

__global__ void divergentLoop(const int* in, int* out, int n) {
    if (int i = globalIndex(); i < n) out[i] = collatzSteps(in[i]);
}

__global__ void shuffleSum(const int* in, int* total, int n) {
    int sum = globalIndex() < n ? in[globalIndex()] : 0;
    for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_down_sync(~0u, sum, distance);
    if (threadIdx.x % 32 == 0) atomicAdd(total, sum);
}

__global__ void tensorTiles(const half* a, const half* b, float* c, int n) {
    using namespace nvcuda::wmma;
    fragment<matrix_a, 16, 16, 16, half, row_major> left;
    fragment<matrix_b, 16, 16, 16, half, row_major> right;
    fragment<accumulator, 16, 16, 16, float> sums;
    fill_fragment(sums, 0);
    for (int k = 0; k < n; k += 16) {
        load_matrix_sync(left, a + blockIdx.y * 16 * n + k, n);
        load_matrix_sync(right, b + k * n + blockIdx.x * 16, n);
        mma_sync(sums, left, right, sums);
    }
    store_matrix_sync(c + blockIdx.y * 16 * n + blockIdx.x * 16, sums, n, mem_row_major);
}

__global__ void tinyBlocks(const float* in, float* out, int n) {
    if (int i = globalIndex(); i < n) out[i] = in[i] + 1;
}

template <class T> struct Array {
    std::vector<T> host;
    T* device;

    explicit Array(int size) : host(size) { cudaMalloc(&device, size * sizeof(T)); }
    ~Array() { cudaFree(device); }
    template <class Function> void fill(Function valueOf) {
        for (size_t i = 0; i < host.size(); ++i) host[i] = valueOf(i);
        cudaMemcpy(device, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice);
    }
    bool agrees() const {
        std::vector<T> got(host.size());
        cudaMemcpy(got.data(), device, got.size() * sizeof(T), cudaMemcpyDeviceToHost);
        return std::equal(got.begin(), got.end(), host.begin(),
                          [](T a, T b) { return std::abs(a - b) <= 1e-5 * std::abs(b); });
    }
};

template <class Work> double millisecondsOf(Work work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

const char* wanted = ""; // A part of a kernel's name, to profile that one alone

// Each round has new inputs, so that the simulator cannot repeat an earlier launch's results.
template <class In, class Out, class Values, class Loop, class Launch>
bool compare(const char* name, Array<In>& in, Array<Out>& out, Values valueOf, Loop loop, Launch launch) {
    if (!strstr(name, wanted)) return true;
    std::vector<double> plain, simulated;
    for (unsigned round = 0; round < rounds; ++round) {
        in.fill([&](unsigned i) { return valueOf(((i + round) * 2654435761u ^ i >> 3) * 2246822519u >> 16); });
        out.fill([](int) { return 0; });
        plain.push_back(millisecondsOf([&] { loop(in.host.data(), out.host.data()); }));
        simulated.push_back(millisecondsOf([&] {
            launch();
            cudaDeviceSynchronize();
        }));
    }
    const double first = simulated[0];
    for (auto* times : {&plain, &simulated}) std::sort(times->begin(), times->end());
    const double loopMs = plain[rounds / 2], launchMs = simulated[rounds / 2];
    printf("%-16s%10.1f%10.1f%8.1f%14.1f\n", name, loopMs, launchMs, launchMs / loopMs, first / loopMs);
    return out.agrees();
}

int main(int words, char** word) {
    if (words > 1) wanted = word[1];
    constexpr int loops = count / 16, tiles = 512, pitch = tiles + 16;
    Array<int> wholes(count), bins(256), steps(loops), total(1);
    Array<float> reals(count), results(count), products(tiles * tiles);
    Array<half> halves(tiles * tiles);
    const auto fraction = [](unsigned bits) { return bits / 32768.0f; };
    printf("%-16s%10s%10s%8s%14s\n", "kernel", "loop ms", "launch ms", "ratio", "first launch");

    bool isRight = compare(
        "histogram", wholes, bins, [](unsigned bits) { return bits % 256; },
        [](const int* in, int* out) {
            for (int i = 0; i < count; ++i) ++out[in[i]];
        },
        [&] { histogram<<<count / 256, 256>>>(wholes.device, bins.device, count); });
    isRight &= compare(
        "stencil", reals, results, fraction,
        [](const float* in, float* out) {
            for (int y = 1; y < side - 1; ++y)
                for (int i = y * side + 1; i < (y + 1) * side - 1; ++i)
                    out[i] = 0.25f * (in[i - 1] + in[i + 1] + in[i - side] + in[i + side]);
        },
        [&] { stencil<<<dim3(side / 16, side / 16), dim3(16, 16)>>>(reals.device, results.device, side); });
    isRight &= compare(
        "expf and tanhf", reals, results, fraction,
        [](const float* in, float* out) {
            for (int i = 0; i < count; ++i) out[i] = expf(in[i]) + tanhf(in[i]);
        },
        [&] { functions<<<count / 256, 256>>>(reals.device, results.device, count); });
    isRight &= compare(
        "divergent loop", wholes, steps, [](unsigned bits) { return bits; },
        [](const int* in, int* out) {
            for (int i = 0; i < loops; ++i) out[i] = collatzSteps(in[i]);
        },
        [&] { divergentLoop<<<loops / 256, 256>>>(wholes.device, steps.device, loops); });
    isRight &= compare(
        "shuffle sum", wholes, total, [](unsigned bits) { return bits % 100; },
        [](const int* in, int* out) {
            for (int i = 0; i < count; ++i) *out += in[i];
        },
        [&] { shuffleSum<<<count / 256, 256>>>(wholes.device, total.device, count); });
    isRight &= compare(
        "tensor tiles", halves, products, [](unsigned bits) { return half(bits % 4); },
        [](const half* in, float* out) {
            std::vector<float> values(tiles * pitch); // Rows a power of two apart would share a few cache sets.
            for (int i = 0; i < tiles * tiles; ++i) values[i / tiles * pitch + i % tiles] = in[i];
            for (int i = 0; i < tiles * tiles; ++i) {
                float sum = 0;
                for (int k = 0; k < tiles; ++k) sum += values[i / tiles * pitch + k] * values[k * pitch + i % tiles];
                out[i] = sum;
            }
        },
        [&] {
            tensorTiles<<<dim3(tiles / 16, tiles / 16), 32>>>(halves.device, halves.device, products.device, tiles);
        });
    isRight &= compare(
        "blocks of 8", reals, results, fraction,
        [](const float* in, float* out) {
            for (int i = 0; i < count; ++i) out[i] = in[i] + 1;
        },
        [&] { tinyBlocks<<<count / 8, 8>>>(reals.device, results.device, count); });
    return isRight ? 0 : 1;
}
