// One warp takes a tile of 16 x 16 halves through the instructions that move more than a lane's own value.
#include <mma.h>

using namespace nvcuda::wmma;

/// The rows of `a` have 64 elements, and those in shared memory have `pitch`.
__global__ void throughFragments(const half* a, float* c, int pitch) {
    __shared__ alignas(128) half tile[16 * 72];
    for (int k = threadIdx.x; k < 256; k += 32) tile[k / 16 * pitch + k % 16] = k / 16 == k % 16;
    __syncwarp();
    fragment<matrix_a, 16, 16, 16, half, row_major> left;
    fragment<matrix_b, 16, 16, 16, half, row_major> identity;
    fragment<accumulator, 16, 16, 16, float> sums;
    fill_fragment(sums, 0);
    load_matrix_sync(left, a + 16, 64);
    load_matrix_sync(identity, tile, pitch);
    mma_sync(sums, left, identity, sums);
    store_matrix_sync(c, sums, 16, mem_row_major);
}

/// The last row is not read, and is filled with zeros.
__global__ void throughCopies(const half* a, int4* c, int pitch) {
    __shared__ alignas(128) half tile[16 * 72];
    const int row = threadIdx.x % 16, column = threadIdx.x / 16 * 8;
    const unsigned own = __cvta_generic_to_shared(&tile[row * pitch + column]);
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2; cp.async.wait_all;" ::"r"(own),
                 "l"(a + 64 * row + column), "r"(row < 15 ? 16 : 0)
                 : "memory");
#endif
    __syncwarp();
    int4 held;
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(held.x), "=r"(held.y), "=r"(held.z), "=r"(held.w)
                 : "r"(own)
                 : "memory");
    __syncwarp();
#if __CUDA_ARCH__ >= 900
    asm volatile("stmatrix.sync.aligned.m8n8.x2.shared.b16 [%0], {%1, %2};" ::"r"(own), "r"(held.x), "r"(held.y)
                 : "memory");
#endif
    c[threadIdx.x] = held;
}
