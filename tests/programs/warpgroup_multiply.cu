// wgmma with each type, swizzle and transpose, on small whole numbers, which every type holds exactly.
#include "check.h"

#include <cuda_fp8.h>
#include <stdint.h>
#include <string.h>

constexpr int rows = 64, columns = 32, lineBytes = 32, imageBytes = 16384;

enum Kind { Half, HalfSums, Brain, TensorFloat, Quarter, Byte, Bit, FromRegisters };

struct Case {
    Kind kind;
    int span;          // Of the swizzle, or 16 for none
    bool isTransposed; // Both matrices are, or for bf16 only B
};

/// Both matrices as they lie in shared memory, and A once more in plain rows.
struct Problem {
    unsigned char image[2 * imageBytes];
    uint32_t plainA[rows][lineBytes / 4];
    uint64_t descriptors[2];
    uint32_t sums[rows][columns];
    bool hasRun;
};

#define EIGHT(first)                                                                                                   \
    "+r"(d[first]), "+r"(d[first + 1]), "+r"(d[first + 2]), "+r"(d[first + 3]), "+r"(d[first + 4]),                    \
        "+r"(d[first + 5]), "+r"(d[first + 6]), "+r"(d[first + 7])
#define NARROW " {%0, %1, %2, %3, %4, %5, %6, %7}"
#define WIDE " {%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15}"
#define MULTIPLY(text)                                                                                                 \
    asm volatile("{ .reg .pred p; setp.ne.b32 p, %18, 0; wgmma.fence.sync.aligned;"                                    \
                 "wgmma.mma_async.sync.aligned.m64n32" text "; wgmma.commit_group.sync.aligned;"                       \
                 "wgmma.wait_group.sync.aligned 0; }"                                                                  \
                 : EIGHT(0), EIGHT(8)                                                                                  \
                 : "l"(a), "l"(b), "r"(round), "r"(own[0]), "r"(own[1]), "r"(own[2]), "r"(own[3])                      \
                 : "memory")

/// The first round overwrites the sums, and the second adds to them.
__global__ void multiply(Problem* problem, Case given) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
    __shared__ alignas(1024) uint4 image[2 * imageBytes / 16];
    for (int k = threadIdx.x; k < 2 * imageBytes / 16; k += 128) image[k] = reinterpret_cast<uint4*>(problem->image)[k];
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
    __syncthreads();

    const uint64_t start = (__cvta_generic_to_shared(image) & 0x3ffff) >> 4;
    const uint64_t a = problem->descriptors[0] + start, b = problem->descriptors[1] + start;
    const int row = threadIdx.x / 32 * 16 + threadIdx.x % 32 / 4, within = threadIdx.x % 4;
    uint32_t own[4], d[16];
    for (int k = 0; k < 4; ++k) own[k] = problem->plainA[row + k % 2 * 8][within + k / 2 * 4];
    for (uint32_t& sum : d) sum = 0x7fffffff;
    for (int round = 0; round < 2; ++round) {
        switch (given.kind) {
        case Half:
            if (given.isTransposed)
                MULTIPLY("k16.f32.f16.f16" WIDE ", %16, %17, p, 1, 1, 1, 1");
            else
                MULTIPLY("k16.f32.f16.f16" WIDE ", %16, %17, p, 1, 1, 0, 0");
            break;
        case HalfSums: MULTIPLY("k16.f16.f16.f16" NARROW ", %16, %17, p, -1, -1, 0, 0"); break;
        case Brain: MULTIPLY("k16.f32.bf16.bf16" WIDE ", %16, %17, p, 1, -1, 0, 1"); break;
        case TensorFloat: MULTIPLY("k8.f32.tf32.tf32" WIDE ", %16, %17, p, -1, 1"); break;
        case Quarter: MULTIPLY("k32.f32.e4m3.e5m2" WIDE ", %16, %17, p, 1, 1"); break;
        case Byte: MULTIPLY("k32.satfinite.s32.s8.u8" WIDE ", %16, %17, p"); break;
        case Bit: MULTIPLY("k256.s32.b1.b1.and.popc" WIDE ", %16, %17, p"); break;
        case FromRegisters: MULTIPLY("k16.f32.f16.f16" WIDE ", {%19, %20, %21, %22}, %17, p, 1, 1, 1"); break;
        }
    }
#pragma unroll
    for (int k = 0; k < 16; ++k)
        problem->sums[row + k / 2 % 2 * 8][k / 4 * 8 + 2 * within + k % 2] =
            given.kind == HalfSums ? d[k / 2] >> k % 2 * 16 & 0xffff : d[k];
    if (threadIdx.x == 0) problem->hasRun = true;
#endif
}

int bitsOf(Kind kind) { return kind == Bit ? 1 : kind == TensorFloat ? 32 : kind == Quarter || kind == Byte ? 8 : 16; }

/// A line is a row of A or a column of B.
int valueOf(Kind kind, bool isA, int line, int k) {
    const int value = isA ? (line * 3 + k * k + line / 8) % 7 : (k + line * line + k / 8) % 5;
    return kind == Bit ? value % 2 : kind == Byte && !isA ? 50 * value : value - 2;
}

uint32_t encoded(Kind kind, bool isA, int value) {
    const float real = value;
    uint32_t bits;
    memcpy(&bits, &real, 4);
    if (kind == TensorFloat) return bits | 0x1fff; // These bits are ignored.
    if (kind == Brain) return bits >> 16;
    if (kind == Quarter) return isA ? __nv_fp8_e4m3(real).__x : __nv_fp8_e5m2(real).__x;
    return kind == Byte || kind == Bit ? value & 0xff : __half_as_ushort(__float2half(real));
}

void put(unsigned char* bytes, int bit, int bits, uint32_t value) {
    for (int k = 0; k < bits; ++k) bytes[(bit + k) / 8] |= (value >> k & 1) << (bit + k) % 8;
}

/// Lays a matrix out, with gaps between its parts, and gives its descriptor. Lines that are narrower than the swizzle
/// start in the middle of its span, as they do in a later step along k.
uint64_t layOut(Problem& problem, const Case& given, bool isA, bool isTransposed) {
    const int bits = bitsOf(given.kind), span = given.span;
    const bool isPlain = span == 16;
    const int start = (isA ? 0 : imageBytes) + (isTransposed || isPlain ? 0 : span - lineBytes);
    const int leading = isPlain ? 128 : 4096, stride = isPlain ? 384 : 1024;
    for (int line = 0; line < (isA ? rows : columns); ++line) {
        for (int k = 0; k < 8 * lineBytes / bits; ++k) {
            const int along = k * bits / 8;
            int byte = line / 8 * stride + line % 8 * span + (isPlain ? along / 16 * leading + along % 16 : along);
            if (isTransposed)
                byte = 2 * line / span * (isPlain ? stride : leading) + 2 * line % span +
                       k / 8 * (isPlain ? leading : stride) + k % 8 * span;
            byte += start;
            byte ^= byte / 128 % (span / 16) * 16;
            const uint32_t value = encoded(given.kind, isA, valueOf(given.kind, isA, line, k));
            put(&problem.image[byte], k * bits % 8, bits, value);
            if (isA) put(reinterpret_cast<unsigned char*>(problem.plainA[line]), k * bits, bits, value);
        }
    }
    const uint64_t mode = span == 128 ? 1 : span == 64 ? 2 : span == 32 ? 3 : 0;
    return start / 16 | uint64_t(leading / 16) << 16 | uint64_t(stride / 16) << 32 | mode << 62;
}

bool isRight(const Case& given, int row, int column, uint32_t bits) {
    int sum = 0;
    for (int k = 0; k < 8 * lineBytes / bitsOf(given.kind); ++k)
        sum += 2 * valueOf(given.kind, true, row, k) * valueOf(given.kind, false, column, k);
    if (given.kind == Byte || given.kind == Bit) return int(bits) == sum;
    float real;
    memcpy(&real, &bits, 4);
    if (given.kind == HalfSums) real = __half2float(__ushort_as_half(bits));
    return real == (given.kind == Brain || given.kind == TensorFloat ? -sum : sum);
}

int main() {
    const Case cases[] = {
        {Half, 128},       {Half, 64},       {Half, 32},       {Half, 16},      {Half, 128, true},
        {Half, 64, true},  {Half, 32, true}, {Half, 16, true}, {HalfSums, 128}, {Brain, 32, true},
        {TensorFloat, 64}, {Quarter, 128},   {Byte, 16},       {Bit, 32},       {FromRegisters, 64, true}};
    Problem* problem = managed<Problem>(1);
    for (const Case& given : cases) {
        memset(problem, 0, sizeof *problem);
        problem->descriptors[0] = layOut(*problem, given, true, given.isTransposed && given.kind == Half);
        problem->descriptors[1] = layOut(*problem, given, false, given.isTransposed);
        multiply<<<1, 128>>>(problem, given);
        OK(cudaDeviceSynchronize());
        if (!problem->hasRun) {
            puts("wgmma needs compute capability 9.0 and the target sm_90a, so nothing was checked.");
            break;
        }
        const int before = failures;
        FOR_ALL(k, rows * columns, isRight(given, k / columns, k % columns, problem->sums[k / columns][k % columns]));
        if (failures > before) printf("That was case %d.\n", int(&given - cases));
    }
    OK(cudaFree(problem));
    return verdict();
}
