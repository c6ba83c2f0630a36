// The tensor cores, on small whole numbers, which every type holds exactly.
#include "feature.h"

#include <cuda_bf16.h>
#include <mma.h>

using namespace nvcuda;

__device__ int left(int row, int k) { return (row * 3 + k) % 7 - 3; }
__device__ int right(int k, int column) { return (k + column * 2) % 5 - 2; }

__device__ int product(int row, int column, int depth) {
    int sum = 0;
    for (int k = 0; k < depth; ++k) sum += left(row, k) * right(k, column);
    return sum;
}

template <int M, int N, int K, class In, class Sum, class Stored = In> __device__ bool multiplies(int t) {
    __shared__ __align__(32) Stored a[M][K], b[N][K];
    __shared__ __align__(32) Sum c[3][M][N];
    for (int i = t; i < M * K; i += 96) a[i / K][i % K] = Stored(float(left(i / K, i % K)));
    for (int i = t; i < N * K; i += 96) b[i / K][i % K] = Stored(float(right(i % K, i / K)));
    __syncthreads();
    wmma::fragment<wmma::matrix_a, M, N, K, In, wmma::row_major> first;
    wmma::fragment<wmma::matrix_b, M, N, K, In, wmma::col_major> second;
    wmma::fragment<wmma::accumulator, M, N, K, Sum> sums;
    wmma::fill_fragment(sums, Sum(1.0f));
    wmma::load_matrix_sync(first, a[0], K);
    wmma::load_matrix_sync(second, b[0], K);
    wmma::mma_sync(sums, first, second, sums);
    for (int k = 0; k < sums.num_elements; ++k) sums.x[k] += sums.x[k];
    wmma::store_matrix_sync(c[t / 32][0], sums, N, wmma::mem_row_major);
    __syncthreads();
    bool same = true;
    for (int i = t % 32; i < M * N; i += 32) same &= float(c[t / 32][i / N][i % N]) == 2 + 2 * product(i / N, i % N, K);
    return same;
}

FEATURE(wmmaHalves) { return multiplies<16, 16, 16, half, float>(t) & multiplies<32, 8, 16, half, half>(t); }

FEATURE(wmmaOtherTypes) {
    return multiplies<8, 32, 16, __nv_bfloat16, float>(t) & multiplies<16, 16, 16, signed char, int>(t) &
           multiplies<16, 16, 8, wmma::precision::tf32, float, float>(t) & multiplies<8, 8, 4, double, double>(t);
}

FEATURE(mmaWithLdmatrix) {
    __shared__ __align__(16) half a[16][16], b[16][8];
    for (int i = t; i < 256; i += 96) a[i / 16][i % 16] = left(i / 16, i % 16);
    for (int i = t; i < 128; i += 96) b[i / 8][i % 8] = right(i / 8, i % 8);
    __syncthreads();
    float d[4] = {};
    asm volatile("{ .reg .b32 a<4>, b<2>; ldmatrix.sync.aligned.m8n8.x4.b16 {a0, a1, a2, a3}, [%4];"
                 "ldmatrix.sync.aligned.m8n8.x2.trans.b16 {b0, b1}, [%5];"
                 "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {a0, a1, a2, a3}, {b0, b1},"
                 "{%0, %1, %2, %3}; }"
                 : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
                 : "l"(&a[lane % 16][lane / 16 * 8]), "l"(b[lane % 16])
                 : "memory");
    bool same = true;
    for (int k = 0; k < 4; ++k) same &= d[k] == product(lane / 4 + k / 2 * 8, lane % 4 * 2 + k % 2, 16);
    return same;
}
