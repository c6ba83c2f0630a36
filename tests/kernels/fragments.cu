// Finds out where wmma puts a matrix's elements, in each shape, type and order.
#include <cuda_bf16.h>
#include <mma.h>

using namespace nvcuda::wmma;

/// For each load, lane and element of a lane, `out` gets 100 times the element's row plus its column.
constexpr int mostElements = 16;

__shared__ __align__(32) double room[512];

template <class Stored, class Fragment, class... Order>
__device__ void find(short*& out, int rows, int columns, bool isByColumns, Order... order) {
    Stored* tile = reinterpret_cast<Stored*>(room);
#pragma unroll 1
    for (int weight = 1; weight <= 100; weight *= 100) {
        for (int k = threadIdx.x; k < rows * columns; k += 32) {
            const int row = isByColumns ? k % rows : k / columns, column = isByColumns ? k / rows : k % columns;
            tile[k] = Stored(float(weight == 1 ? column : row));
        }
        __syncwarp();
        Fragment fragment;
        load_matrix_sync(fragment, tile, isByColumns ? rows : columns, order...);
        for (int k = 0; k < fragment.num_elements; ++k)
            out[mostElements * threadIdx.x + k] += weight * int(float(fragment.x[k]));
        __syncwarp();
    }
    out += 32 * mostElements;
}

template <int M, int N, int K, class In, class Sum, class Stored = In> __device__ void findAll(short*& out) {
    find<Stored, fragment<matrix_a, M, N, K, In, row_major>>(out, M, K, false);
    find<Stored, fragment<matrix_a, M, N, K, In, col_major>>(out, M, K, true);
    find<Stored, fragment<matrix_b, M, N, K, In, row_major>>(out, K, N, false);
    find<Stored, fragment<matrix_b, M, N, K, In, col_major>>(out, K, N, true);
    find<Sum, fragment<accumulator, M, N, K, Sum>>(out, M, N, false, mem_row_major);
    find<Sum, fragment<accumulator, M, N, K, Sum>>(out, M, N, true, mem_col_major);
}

template <class In, class Sum> __device__ void findInEachShape(short*& out) {
    findAll<16, 16, 16, In, Sum>(out);
    findAll<32, 8, 16, In, Sum>(out);
    findAll<8, 32, 16, In, Sum>(out);
}

__global__ void findLayouts(short* out) {
    findInEachShape<half, half>(out);
    findInEachShape<signed char, int>(out);
#if __CUDA_ARCH__ >= 800
    findInEachShape<__nv_bfloat16, float>(out);
    findAll<16, 16, 8, precision::tf32, float, float>(out);
    findAll<8, 8, 4, double, double>(out);
#endif
}
