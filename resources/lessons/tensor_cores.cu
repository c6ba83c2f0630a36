#include <mma.h>
using namespace nvcuda::wmma;

#ifndef PAD
#define PAD 0
#endif

// In each kernel, one warp computes 16 x 16 elements of c = a * b.
__global__ void byThreads(const half* a, const half* b, float* c, int n) {
    int column = blockIdx.x * 16 + threadIdx.x % 16;
    for (int row = blockIdx.y * 16 + threadIdx.x / 16; row < blockIdx.y * 16 + 16; row += 2) {
        float sum = 0;
        for (int k = 0; k < n; ++k) sum += float(a[row * n + k]) * float(b[k * n + column]);
        c[row * n + column] = sum;
    }
}

__global__ void byFragments(const half* a, const half* b, float* c, int n) {
    int left = blockIdx.x * 16, top = blockIdx.y * 16;
    fragment<matrix_a, 16, 16, 16, half, row_major> ofA;
    fragment<matrix_b, 16, 16, 16, half, row_major> ofB;
    fragment<accumulator, 16, 16, 16, float> sums;
    fill_fragment(sums, 0);
    for (int k = 0; k < n; k += 16) {
        load_matrix_sync(ofA, &a[top * n + k], n);
        load_matrix_sync(ofB, &b[k * n + left], n);
        mma_sync(sums, ofA, ofB, sums);
    }
    store_matrix_sync(&c[top * n + left], sums, n, mem_row_major);
}

// Here a block of 16 warps shares tiles of 64 x 64.
__global__ void fromTiles(const half* a, const half* b, float* c, int n) {
    __shared__ alignas(32) half tileOfA[64][64 + PAD], tileOfB[64][64 + PAD];
    int left = blockIdx.x * 64, top = blockIdx.y * 64, warp = threadIdx.x / 32;
    int row = threadIdx.x / 8, column = threadIdx.x % 8 * 8; // Each thread copies 8 halves as one int4.
    fragment<matrix_a, 16, 16, 16, half, row_major> ofA;
    fragment<matrix_b, 16, 16, 16, half, row_major> ofB;
    fragment<accumulator, 16, 16, 16, float> sums;
    fill_fragment(sums, 0);
    for (int start = 0; start < n; start += 64) {
        (int4&)tileOfA[row][column] = (const int4&)a[(top + row) * n + start + column];
        (int4&)tileOfB[row][column] = (const int4&)b[(start + row) * n + left + column];
        __syncthreads();
        for (int k = 0; k < 64; k += 16) {
            load_matrix_sync(ofA, &tileOfA[warp / 4 * 16][k], 64 + PAD);
            load_matrix_sync(ofB, &tileOfB[k][warp % 4 * 16], 64 + PAD);
            mma_sync(sums, ofA, ofB, sums);
        }
        __syncthreads();
    }
    store_matrix_sync(&c[(top + warp / 4 * 16) * n + left + warp % 4 * 16], sums, n, mem_row_major);
}
