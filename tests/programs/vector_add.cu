#include "check.h"

__global__ void add(const float* a, const float* b, float* c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];
}

int main() {
    const int n = 50000;
    const size_t size = n * sizeof(float);
    float *a = (float*)malloc(size), *b = (float*)malloc(size), *c = (float*)malloc(size), *d_a, *d_b, *d_c;
    for (int i = 0; i < n; ++i) a[i] = i, b[i] = 2 * i;
    OK(cudaMalloc((void**)&d_a, size));
    OK(cudaMalloc((void**)&d_b, size));
    OK(cudaMalloc((void**)&d_c, size));
    OK(cudaMemcpy(d_a, a, size, cudaMemcpyHostToDevice));
    OK(cudaMemcpy(d_b, b, size, cudaMemcpyHostToDevice));
    add<<<(n + 255) / 256, 256>>>(d_a, d_b, d_c, n);
    OK(cudaGetLastError());
    OK(cudaMemcpy(c, d_c, size, cudaMemcpyDeviceToHost));
    FOR_ALL(i, n, c[i] == 3 * i);
    for (float* memory : {d_a, d_b, d_c}) OK(cudaFree(memory));
    free(a);
    free(b);
    free(c);
    return verdict();
}
