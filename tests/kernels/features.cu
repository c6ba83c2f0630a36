// One kernel for each feature that a device must get right.
#include "feature.h"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <cuda_pipeline.h>

#include <cuda/barrier>

namespace cg = cooperative_groups;

FEATURE(shuffles) {
    return __shfl_up_sync(~0u, t, 3, 8) == (lane % 8 < 3 ? t : t - 3) && __shfl_xor_sync(~0u, t, 5) == (t ^ 5) &&
           __shfl_down_sync(~0u, t * 0.5, 2) == (lane < 30 ? t + 2 : t) * 0.5 &&
           __shfl_sync(~0u, t, 1, 4) == t / 4 * 4 + 1;
}

FEATURE(votes) {
    const unsigned thirds = __match_any_sync(~0u, lane % 3);
    return __ballot_sync(~0u, lane % 2) == 0xaaaaaaaa && __any_sync(~0u, lane == 7) && !__all_sync(~0u, lane) &&
           thirds == 0x49249249u << lane % 3 && __reduce_add_sync(~0u, lane) == 496 &&
           __reduce_min_sync(~0u, -lane) == -31;
}

FEATURE(barriers) {
    return (__syncthreads_count(t % 3 == 0) == 32) & (__syncthreads_or(t == 70) != 0) & !__syncthreads_and(t);
}

FEATURE(tiles) {
    const auto tile = cg::tiled_partition<8>(cg::this_thread_block());
    if (lane / 8 % 2 == 0) return cg::reduce(tile, lane, cg::plus<int>()) == lane / 8 * 64 + 28;
    return tile.shfl(t, 0) == t / 8 * 8;
}

FEATURE(warpSyncInBranches) {
    __shared__ int values[96];
    if (lane % 2) {
        values[t] = t * t;
        __syncwarp();
        return true;
    }
    __syncwarp();
    return values[t + 1] == (t + 1) * (t + 1);
}

__device__ int lock, guarded;
FEATURE(lockWithinAWarp) {
    while (atomicCAS(&lock, 0, 1) != 0) {
    }
    const int before = *(volatile int*)&guarded;
    __nanosleep(10);
    const bool alone = atomicAdd(&guarded, 1) == before;
    __threadfence();
    atomicExch(&lock, 0);
    return alone;
}

__device__ volatile int turn;
FEATURE(waitForALaterBlock) {
    if (t == 0) {
        while (turn != gridDim.x - 1 - blockIdx.x) {
        }
        turn = turn + 1;
    }
    __syncthreads();
    return turn >= gridDim.x - blockIdx.x;
}

FEATURE(sharedAtomics) {
    __shared__ struct {
        float sum;
        unsigned wrapped;
        int most;
        unsigned long long bits;
    } all;
    if (t == 0) all = {};
    __syncthreads();
    atomicAdd(&all.sum, 0.5f);
    atomicInc(&all.wrapped, 9);
    atomicMax(&all.most, t - 50);
    atomicOr(&all.bits, 1ull << t % 64);
    __syncthreads();
    return all.sum == 48 && all.wrapped == 6 && all.most == 45 && all.bits == ~0ull;
}

__constant__ short table[4] = {-1, 2, -3, 4};
__device__ short copies[3][96];
__device__ __noinline__ int readThrough(const short* pointer) { return *pointer; }
FEATURE(addressSpaces) {
    __shared__ short inShared[96];
    short inLocal[8];
    for (int k = 0; k < 8; ++k) inLocal[k] = table[(t + k) % 4];
    inShared[t] = copies[blockIdx.x][t] = table[t % 4];
    const short* pointers[] = {&table[t % 4], &inShared[t], &inLocal[t / 32 % 2 * 4], &copies[blockIdx.x][t]};
    return readThrough(pointers[lane / 8]) == table[t % 4] && __isShared(pointers[lane / 8]) == (lane / 8 == 1);
}

__device__ __noinline__ void sumDown(int n, long long* total) {
    long long below = 0;
    if (n > 0) sumDown(n - 1, &below);
    *total = below + n;
}
__device__ int twice(int x) { return 2 * x; }
__device__ int square(int x) { return x * x; }
__device__ int (*operations[])(int) = {twice, square};
FEATURE(calls) {
    long long total;
    sumDown(t % 9, &total);
    return total == t % 9 * (t % 9 + 1) / 2 && operations[t % 2](t) == t * (t % 2 ? t : 2);
}

FEATURE(halves) {
    const half2 pair = __hfma2(__floats2half2_rn(t, -t), __float2half2_rn(0.5f), __float2half2_rn(1));
    return __low2float(pair) == 1 + t * 0.5f && __high2float(pair) == 1 - t * 0.5f &&
           __bfloat162float(__float2bfloat16(t) * __float2bfloat16(2)) == 2 * t;
}

FEATURE(mathLibrary) {
    const double x = t * 1000.5 + 0.25;
    const float y = t * 0.03f + 0.1f;
    return fabs(sin(x * 1e9) * sin(x * 1e9) + cos(x * 1e9) * cos(x * 1e9) - 1) < 1e-14 &&
           fabs(exp(log(x)) / x - 1) < 1e-14 && fabsf(powf(y, 3) / (y * y * y) - 1) < 1e-5f &&
           fabsf(__sinf(y) - sinf(y)) < 1e-5f && fabsf(tanf(atanf(y)) - y) < 1e-5f;
}

__device__ int4 staged[96];
FEATURE(asyncCopy) {
    __shared__ int4 landing[96];
    staged[t] = {t, 1, 2, 3};
    __threadfence();
    __pipeline_memcpy_async(&landing[t], &staged[t], 16, 4);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
    return landing[95 - t].x == 95 - t && landing[t].z == 2 && landing[t].w == 0;
}

FEATURE(shuffleInBranches) {
    if (lane % 2) return __shfl_xor_sync(~0u, t * 3, 1) == t + 6;
    return __shfl_xor_sync(~0u, t + 7, 1) == 3 * (t + 1);
}

__device__ __align__(16) int source[3][96];

FEATURE(barrierObject) {
    __shared__ __align__(16) int landing[96];
#pragma nv_diag_suppress static_var_with_dynamic_init
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    source[blockIdx.x][t] = 5 * t;
    if (t == 0) init(&barrier, 96);
    __threadfence();
    __syncthreads();
    cuda::memcpy_async(cg::this_thread_block(), landing, source[blockIdx.x], cuda::aligned_size_t<16>(sizeof landing),
                       barrier);
    barrier.arrive_and_wait();
    return landing[95 - t] == 5 * (95 - t);
}

// The compiler's 128-bit division subtracts and then reads the flag with addc, where a set flag means no borrow.
FEATURE(carriesAfterSubtracting) {
    unsigned noBorrow, afterAdding;
    asm("{ .reg .u32 x; sub.cc.u32 x, %1, 16; addc.u32 %0, 0, 0; }" : "=r"(noBorrow) : "r"(lane));
    asm("{ .reg .u32 x; add.cc.u32 x, %1, -16; subc.u32 %0, 5, 0; }" : "=r"(afterAdding) : "r"(lane));
    const unsigned __int128 big = (unsigned __int128)(1000000000000 + t / 96) * 1000000000000;
    return noBorrow == (lane >= 16) && afterAdding == (lane >= 16 ? 5 : 4) && big % (1000000007 + t / 96) == 49000000 &&
           (unsigned __int128)(5 + t / 96) * 6 % (7 + t / 96) == 2;
}

FEATURE(branchTable) {
    int taken;
    asm("{\n table: .branchtargets first, second, third;\n brx.idx %1, table;\n"
        "first: mov.u32 %0, 10; bra end;\n second: mov.u32 %0, 11; bra end;\n third: mov.u32 %0, 12;\n end: }"
        : "=r"(taken)
        : "r"(lane % 3));
    return taken == 10 + lane % 3;
}

__device__ __noinline__ size_t opaque(const void* pointer) {
    size_t address = (size_t)pointer;
    asm volatile("" : "+l"(address));
    return address;
}
__device__ __noinline__ bool isLocalAligned(int t) {
    alignas(64) char local[64] = {char(t)};
    return opaque(local) % 64 == 0;
}
FEATURE(alignedVariables) {
    __shared__ char before[3];
    __shared__ alignas(512) char tile[512];
    return isLocalAligned(t) && opaque(before) != 0 && opaque(tile) % 512 == 0;
}

FEATURE(bytesAndHalves) {
    const unsigned bytes = t * 0x01010101u;
    return __vadd4(bytes, 0xf0010203) == ((t + 0xf0u) << 24 | (t + 1) << 16 | (t + 2) << 8 | (t + 3)) &&
           __vsadu4(bytes, 0x10101010) == 4 * abs(t - 16) && __vabsdiffu4(bytes, 0) == bytes &&
           __vmaxs2(t << 16 | 0xffff, 50 << 16) == max(t, 50) << 16 &&
           __vimax3_s32_relu(-t, -5, t - 9) == max(t - 9, 0) && __viaddmin_s16x2(t, 7, 0x00010020) == min(t + 7, 32) &&
           __dp2a_lo(t << 16 | 1, 0x0302, 4) == 3 * t + 6;
}

FEATURE(eightBitReals) {
    return float(__nv_fp8_e4m3(t + 0.1f * (t == 17))) == (t == 17 ? 18 : float(__nv_fp8_e4m3(double(t)))) &&
           float(__nv_fp8_e4m3(500.0f + t)) == 448 && float(__nv_fp8_e5m2(-1.0f - lane % 8)) == -1 - lane % 8;
}

__device__ __noinline__ int sumOnStack(int count) {
    int* numbers = (int*)alloca(count * sizeof(int));
    for (int k = 0; k < count; ++k) numbers[k] = k + 1;
    const int inner = count > 1 ? sumOnStack(count - 1) : 0;
    return numbers[(inner + count) % count] - (inner + count) % count + inner + numbers[count - 1] - 1;
}
FEATURE(growingStack) { return sumOnStack(lane % 4 + 1) == (lane % 4 + 1) * (lane % 4 + 2) / 2; }

FEATURE(moreSpecialRegisters) {
    unsigned warps, total;
    asm("mov.u32 %0, %%nwarpid;" : "=r"(warps));
    asm("mov.u32 %0, %%total_smem_size;" : "=r"(total));
    if (t < 0) __brkpt();
    return warps >= 32 && warps <= 64 && total % 128 == 0;
}

// Older GPUs lack the instructions below.
#define ON_HOPPER (__CUDA_ARCH__ >= 900)

__device__ float4 sums[3];
__device__ __half2 extremes[3][4];
FEATURE(vectorAtomics) {
#if ON_HOPPER
    const float4 old = atomicAdd(&sums[blockIdx.x], {1, 2, 3, float(t)});
    const unsigned own = __half_as_ushort(__int2half_rn(t));
    asm volatile("red.global.max.noftz.v2.f16x2 [%0], {%1, %2};" ::"l"(extremes[blockIdx.x]), "r"(own), "r"(own << 16)
                 : "memory");
    __syncthreads();
    const float4 all = sums[blockIdx.x];
    const __half2* most = extremes[blockIdx.x];
    return old.x < 96 && all.x == 96 && all.y == 192 && all.z == 288 && all.w == 4560 && __low2float(most[0]) == 95 &&
           __high2float(most[0]) == 0 && __high2float(most[1]) == 95;
#else
    return true;
#endif
}

struct alignas(16) Pair {
    long long low, high;
};
__device__ Pair pairs[288];
FEATURE(wideAtomics) {
#if ON_HOPPER
    Pair* own = &pairs[blockIdx.x * 96 + t];
    const Pair first = atomicExch(own, Pair{t, -t});
    const Pair missed = atomicCAS(own, Pair{t, 1}, Pair{5, 5});
    const Pair hit = atomicCAS(own, Pair{t, -t}, Pair{7, t});
    return first.high == 0 && missed.high == -t && hit.low == t && hit.high == -t && own->low == 7 && own->high == t;
#else
    return true;
#endif
}

FEATURE(electionAndLogic) {
#if ON_HOPPER
    unsigned leader, isLeader, bits, isAny;
    asm volatile("{ .reg .pred p; elect.sync %0|p, -1; selp.u32 %1, 1, 0, p; }" : "=r"(leader), "=r"(isLeader));
    asm("{ .reg .pred p, q; setp.ne.u32 q, %2, 3; lop3.and.b32 %0|p, %2, 5, 1, 0x80, q; selp.u32 %1, 1, 0, p; }"
        : "=r"(bits), "=r"(isAny)
        : "r"(t));
    return __ballot_sync(~0u, isLeader) == 1u << leader && bits == t % 2 && isAny == (t % 2 == 1 && t != 3);
#else
    return true;
#endif
}

__device__ alignas(128) int hinted[96];
FEATURE(hints) {
    int value = 0;
#if ON_HOPPER
    cudaGridDependencySynchronize();
    unsigned long long policy;
    asm("createpolicy.fractional.L2::evict_last.b64 %0, 0.5;" : "=l"(policy));
    asm volatile("applypriority.global.L2::evict_normal [%0], 128;" ::"l"(hinted));
    asm volatile("ld.global.L2::cache_hint.s32 %0, [%1], %2;" : "=r"(value) : "l"(hinted + t), "l"(policy));
    cudaTriggerProgrammaticLaunchCompletion();
#endif
    return value == 0;
}
