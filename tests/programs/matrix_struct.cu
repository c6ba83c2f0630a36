#include "check.h"

typedef struct {
    int width, height;
    float* elements;
} Matrix;

template <int Tile> __global__ void multiply(const Matrix a, const Matrix b, Matrix c) {
    __shared__ float left[Tile][Tile], right[Tile][Tile];
    const int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * Tile + y, column = blockIdx.x * Tile + x;
    float sum = 0;
    for (int base = 0; base < a.width; base += Tile) {
        left[y][x] = a.elements[row * a.width + base + x];
        right[y][x] = b.elements[(base + y) * b.width + column];
        __syncthreads();
        for (int k = 0; k < Tile; ++k) sum += left[y][k] * right[k][x];
        __syncthreads();
    }
    c.elements[row * c.width + column] = sum;
}

int main() {
    const int n = 64;
    static float values[n * n], product[n * n];
    for (int i = 0; i < n * n; ++i) values[i] = i / n;
    const Matrix a{n, n, onDevice(n * n, values)}, c{n, n, onDevice<float>(n * n)};
    multiply<16><<<dim3(n / 16, n / 16), dim3(16, 16)>>>(a, a, c);
    OK(cudaMemcpy(product, c.elements, sizeof product, cudaMemcpyDefault));
    FOR_ALL(i, n * n, product[i] == i / n * (n * (n - 1) / 2));
    return verdict();
}
