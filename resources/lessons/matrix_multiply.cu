#ifndef TILE
#define TILE 16
#endif

// Each block computes one TILE x TILE piece of c = a * b, from tiles that its threads load together.
__global__ void matMulTiled(const float* a, const float* b, float* c, int n) {
    __shared__ float tileOfA[TILE][TILE];
    __shared__ float tileOfB[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y;
    int column = blockIdx.x * TILE + x;
    int row = blockIdx.y * TILE + y;

    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
        // Tiles that hang over the matrix's edge are filled with zeros.
        tileOfA[y][x] = row < n && start + x < n ? a[row * n + start + x] : 0;
        tileOfB[y][x] = start + y < n && column < n ? b[(start + y) * n + column] : 0;
        __syncthreads();
        for (int k = 0; k < TILE; ++k) sum += tileOfA[y][k] * tileOfB[k][x];
        __syncthreads();
    }
    if (row < n && column < n) c[row * n + column] = sum;
}
