// The matrix-add lesson as a whole program, for Nsight Compute to profile.
#include "../../resources/lessons/matrix_add.cu"

int main() {
    constexpr int n = 1024;
    float* data = nullptr;
    cudaMalloc(&data, 3 * n * n * sizeof(float));
    matrixAdd<<<dim3(n / 16, n / 16), dim3(16, 16)>>>(data, data + n * n, data + 2 * n * n, n);
    return cudaDeviceSynchronize();
}
