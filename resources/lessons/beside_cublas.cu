// Multiplies two matrices with cuBLAS and with one of our kernels, and compares the results.
#include "fast_multiply.cu"

#include <cublas_v2.h>

#include <vector>

#ifndef N
#define N 256
#endif

int main() {
    const size_t bytes = sizeof(float) * N * N;
    std::vector<float> given(N * N), ours(N * N), theirs(N * N);
    for (int i = 0; i < N * N; ++i) given[i] = i % 7; // Sums of small whole numbers are exact in any order.
    float *a, *c;
    cudaMalloc(&a, bytes);
    cudaMalloc(&c, bytes);
    cudaMemcpy(a, given.data(), bytes, cudaMemcpyHostToDevice);

    cublasHandle_t handle;
    cublasCreate(&handle);
    const float one = 1, zero = 0;
    for (int call = 0; call < 2; ++call) // The first call also loads the library's kernel.
        cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, N, N, N, &one, a, N, a, N, &zero, c, N);
    cudaMemcpy(theirs.data(), c, bytes, cudaMemcpyDeviceToHost);
    cudaMemset(c, 0, bytes);

    naive<<<dim3(N / 16, N / 16), dim3(16, 16)>>>(a, a, c, N);
    cudaMemcpy(ours.data(), c, bytes, cudaMemcpyDeviceToHost);

    cublasDestroy(handle);
    cudaFree(a);
    cudaFree(c);
    return ours == theirs ? 0 : 1;
}
