// stmatrix, movmatrix, and mma on elements of 8, 4 and 1 bits.
#include "check.h"

#include <cuda_fp8.h>
#include <stdint.h>

/// Lane l holds the numbers 64 r + 2 l and 64 r + 2 l + 1 in its register r, which makes four tiles that count upwards.
__global__ void storeTiles(uint16_t (*out)[256]) {
    __shared__ alignas(16) uint16_t tiles[4][256];
    const uint32_t lane = threadIdx.x;
    uint32_t r[4];
    for (uint32_t k = 0; k < 4; ++k) r[k] = (64 * k + 2 * lane) * 0x10001 + 0x10000;
    for (int k = lane; k < 1024; k += 32) tiles[k / 256][k % 256] = 999;
    __syncwarp();
    uint32_t turned;
    asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %1;" : "=r"(turned) : "r"(r[0]));
    reinterpret_cast<uint32_t*>(tiles[3])[lane] = turned;
#if __CUDA_ARCH__ >= 900
    const auto row = [&](int tile) { return uint32_t(__cvta_generic_to_shared(&tiles[tile][8 * lane])); };
    asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%4], {%0, %1, %2, %3};"
                 "stmatrix.sync.aligned.m8n8.x2.trans.shared.b16 [%5], {%0, %1};"
                 "stmatrix.sync.aligned.m8n8.x1.b16 [%6], {%3};" ::"r"(r[0]),
                 "r"(r[1]), "r"(r[2]), "r"(r[3]), "r"(row(0)), "r"(row(1)), "l"(&tiles[2][8 * (lane ^ 7)])
                 : "memory");
#endif
    __syncwarp();
    for (int k = lane; k < 1024; k += 32) out[k / 256][k % 256] = tiles[k / 256][k % 256];
}

enum Kind { Quarters, Nibbles, Bits };

/// Each row of A and each column of B is eight words long.
struct Factors {
    uint32_t a[16][8], b[8][8];
    float sums[16][8];
};

#define MULTIPLY(text)                                                                                                 \
    asm volatile("mma.sync.aligned." text " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"           \
                 : "+r"(d[0]), "+r"(d[1]), "+r"(d[2]), "+r"(d[3])                                                      \
                 : "r"(a[0]), "r"(a[64]), "r"(a[4]), "r"(a[68]), "r"(b[0]), "r"(b[4]))

__global__ void multiply(Factors* factors, Kind kind) {
    const int line = threadIdx.x / 4, within = threadIdx.x % 4;
    const uint32_t *a = &factors->a[line][within], *b = &factors->b[line][within];
    int d[4] = {};
#if __CUDA_ARCH__ >= 890
    if (kind == Quarters) MULTIPLY("m16n8k32.row.col.f32.e4m3.e5m2.f32");
    if (kind == Nibbles) MULTIPLY("m16n8k64.row.col.s32.s4.u4.s32");
    if (kind == Bits) MULTIPLY("m16n8k256.row.col.s32.b1.b1.s32.xor.popc");
#endif
    for (int k = 0; k < 4; ++k)
        factors->sums[line + k / 2 * 8][2 * within + k % 2] = kind == Quarters ? __int_as_float(d[k]) : d[k];
}

float sumOf(const uint32_t* row, const uint32_t* column, Kind kind) {
    const int bits = kind == Quarters ? 8 : kind == Nibbles ? 4 : 1;
    float sum = 0;
    for (int bit = 0; bit < 256; bit += bits) {
        const int a = row[bit / 32] >> bit % 32 & (1 << bits) - 1, b = column[bit / 32] >> bit % 32 & (1 << bits) - 1;
        if (kind == Quarters)
            sum += __half2float(__nv_cvt_fp8_to_halfraw(a, __NV_E4M3)) *
                   __half2float(__nv_cvt_fp8_to_halfraw(b, __NV_E5M2));
        else
            sum += kind == Nibbles ? (a - a / 8 * 16) * b : a ^ b;
    }
    return sum;
}

void checkProducts() {
    Factors* factors = managed<Factors>(1);
    for (const Kind kind : {Quarters, Nibbles, Bits}) {
        // These reals lie between 1 and 4, so that their sums are exact.
        const auto word = [&](uint32_t free, uint32_t set) {
            const uint32_t bits = uint32_t(rand()) << 16 ^ rand();
            return kind == Quarters ? (bits & free * 0x01010101) | set * 0x01010101 : bits;
        };
        for (int k = 0; k < 128; ++k) factors->a[k / 8][k % 8] = word(0x87, 0x38);
        for (int k = 0; k < 64; ++k) factors->b[k / 8][k % 8] = word(0x83, 0x40);
        if (kind == Quarters) { // The first rows have only one element: the least, the largest and NaN.
            for (int k = 0; k < 24; ++k) factors->a[k / 8][k % 8] = 0;
            factors->a[0][0] = 0x01, factors->a[1][3] = 0xfe00, factors->a[2][7] = 0x7f;
        }
        multiply<<<1, 32>>>(factors, kind);
        OK(cudaDeviceSynchronize());
        const auto isRight = [&](int row, int column) {
            const float sum = sumOf(factors->a[row], factors->b[column], kind);
            return isnan(sum) ? isnan(factors->sums[row][column]) : factors->sums[row][column] == sum;
        };
        FOR_ALL(k, 128, isRight(k / 8, k % 8));
    }
    OK(cudaFree(factors));
}

int main() {
    cudaDeviceProp device;
    OK(cudaGetDeviceProperties(&device, 0));
    const int capability = 10 * device.major + device.minor;

    auto* tiles = managed<uint16_t[256]>(4);
    storeTiles<<<1, 32>>>(tiles);
    OK(cudaDeviceSynchronize());
    const auto turned = [](int k) { return k / 64 * 64 + k % 8 * 8 + k % 64 / 8; };
    FOR_ALL(k, 64, tiles[3][k] == turned(k));
    if (capability >= 90) {
        FOR_ALL(k, 256, tiles[0][k] == k);
        FOR_ALL(k, 256, tiles[1][k] == (k < 128 ? turned(k) : 999));
        FOR_ALL(k, 256, tiles[2][k] == (k < 64 ? 192 + (k ^ 56) : 999));
    }
    if (capability >= 89) checkProducts();
    if (capability < 90) puts("stmatrix needs compute capability 9.0, and fp8 needs 8.9, so not all was checked.");
    OK(cudaFree(tiles));
    return verdict();
}
