// cuBLAS's common calls. It also compiles with the header that stands in for NVIDIA's.
#include "check.h"

#include <cublas_v2.h>

#include <vector>

#define BLAS(call) EXPECT((call) == CUBLAS_STATUS_SUCCESS)

static cublasHandle_t blas;
static const float one = 1, two = 2, zero = 0;
constexpr int m = 5, n = 3, k = 4;

template <class T> static T* counting(int count, int from = 0) {
    std::vector<T> values;
    for (int i = 0; i < count; ++i) values.push_back(T(float(from + i)));
    return onDevice(count, values.data());
}

template <class T> static T* unset(int count) {
    T* memory;
    OK(cudaMalloc(&memory, count * sizeof(T)));
    return memory;
}

/// An element of A B, where both count up column by column. A starts at `from`.
static float product(int index, int from = 0) {
    float sum = 0;
    for (int i = 0; i < k; ++i) sum += (from + i * m + index % m) * (index / m * k + i);
    return sum;
}

__global__ void addOne(float* values) { values[threadIdx.x] += 1; }

static void checkVectors() {
    float *x = counting<float>(8, -5), *y = unset<float>(8), result, back[4];
    int index;
    BLAS(cublasScopy(blas, 8, x, 1, y, -1));
    BLAS(cublasSaxpy(blas, 4, &two, x, 2, y, 1));
    BLAS(cublasSscal(blas, 2, &two, y, 3));
    BLAS(cublasGetVector(4, sizeof(float), y, 1, back, 1));
    EXPECT(back[0] == -16 && back[1] == -5 && back[2] == -2 && back[3] == 2);
    BLAS(cublasSdot(blas, 4, x, 1, y, 1, &result));
    EXPECT(result == 102);
    BLAS(cublasSnrm2(blas, 2, x + 1, 1, &result));
    EXPECT(fabs(result - 5) < 1e-6);
    BLAS(cublasSasum(blas, 8, x, 1, &result));
    BLAS(cublasIsamin(blas, 8, x, 1, &index));
    EXPECT(result == 18 && index == 6);
    BLAS(cublasSswap(blas, 1, x, 1, y + 3, 1));
    BLAS(cublasSrot(blas, 1, x, 1, y, 1, &zero, &one));
    BLAS(cublasIsamax(blas, 8, x, 1, &index));
    EXPECT(index == 1 && fetched(x) == -16 && fetched(y) == -2 && fetched(y + 3) == -5);

    const cuDoubleComplex pair[] = {{1, 2}, {3, -1}};
    cuDoubleComplex *z = onDevice(2, pair), inner;
    BLAS(cublasZdotc(blas, 1, z, 1, z + 1, 1, &inner));
    EXPECT(inner.x == 1 && inner.y == -7);
}

static void checkProducts() {
    float *a = counting<float>(2 * m * k), *b = counting<float>(k * n), *c = unset<float>(2 * m * n), back[n][m];
    BLAS(cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, m, n, k, &one, a, m, b, k, &zero, c, m));
    addOne<<<1, m * n>>>(c);
    BLAS(cublasGetMatrix(m, n, sizeof(float), c, m, back, m));
    FOR_ALL(i, m * n, back[i / m][i % m] == product(i) + 1);

    float* turned = unset<float>(m * n);
    BLAS(cublasSgeam(blas, CUBLAS_OP_T, CUBLAS_OP_N, n, m, &one, c, m, &zero, turned, n, turned, n));
    BLAS(cublasSgemm(blas, CUBLAS_OP_T, CUBLAS_OP_T, n, m, k, &one, b, k, a, m, &two, turned, n));
    FOR_ALL(i, m * n, fetched(turned + i % m * n + i / m) == 3 * product(i) + 2);
    BLAS(cublasSgemv(blas, CUBLAS_OP_N, m, k, &two, a, m, b + k, 1, &zero, c, 1));
    BLAS(cublasSger(blas, m, 1, &one, a, 1, b + 3, 1, c, m));
    FOR_ALL(i, m, fetched(c + i) == 2 * product(m + i) + 3 * i);

    BLAS(cublasSgemmStridedBatched(blas, CUBLAS_OP_N, CUBLAS_OP_N, m, n, k, &one, a, m, m * k, b, k, 0, &zero, c, m,
                                   m * n, 2));
    FOR_ALL(i, m * n, fetched(c + m * n + i) == product(i, m * k));
    float* const pointers[] = {a + m * k, a, b, b, c, c + m * n};
    float** lists = onDevice<float*>(6, pointers);
    BLAS(cublasSgemmBatched(blas, CUBLAS_OP_N, CUBLAS_OP_N, m, n, k, &one, lists, m, lists + 2, k, &zero, lists + 4, m,
                            2));
    FOR_ALL(i, m * n, fetched(c + i) == product(i, m * k) && fetched(c + m * n + i) == product(i));

    __half *narrowA = counting<__half>(m * k), *narrowB = counting<__half>(k * n), *narrowC = unset<__half>(m * n);
    BLAS(cublasGemmEx(blas, CUBLAS_OP_N, CUBLAS_OP_N, m, n, k, &two, narrowA, CUDA_R_16F, m, narrowB, CUDA_R_16F, k,
                      &zero, c, CUDA_R_32F, m, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
    const __half factors[] = {1.0f, 0.0f};
    BLAS(
        cublasHgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, m, n, k, factors, narrowA, m, narrowB, k, factors + 1, narrowC, m));
    FOR_ALL(i, m * n, fetched(c + i) == 2 * product(i) && float(fetched(narrowC + i)) == product(i));
}

/// Two streams share a matrix by rows, so their bytes alternate.
static void checkStreams() {
    float* shared = counting<float>(8);
    cudaStream_t streams[2], told;
    OK(cudaDeviceSynchronize());
    for (int row = 0; row < 2; ++row) {
        OK(cudaStreamCreateWithFlags(&streams[row], cudaStreamNonBlocking));
        BLAS(cublasSetStream(blas, streams[row]));
        BLAS(cublasSscal(blas, 4, &two, shared + row, 2));
    }
    BLAS(cublasGetStream(blas, &told));
    EXPECT(told == streams[1]);
    float sum;
    BLAS(cublasSasum(blas, 4, shared + 1, 2, &sum)); // This waits for its stream.
    EXPECT(sum == 32 && fetched(shared + 7) == 14);
    OK(cudaDeviceSynchronize());
}

static void checkGraph() {
    float *x = counting<float>(2, 1), *square = onDevice<float>(1), alpha = 2;
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t ready;
    OK(cudaStreamCreate(&stream));
    BLAS(cublasSetStream(blas, stream));
    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    BLAS(cublasSscal(blas, 2, &alpha, x, 1));
    BLAS(cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_DEVICE));
    BLAS(cublasSdot(blas, 1, x, 1, x, 1, square));
    BLAS(cublasSaxpy(blas, 1, square, x, 1, x + 1, 1));
    OK(cudaStreamEndCapture(stream, &graph));
    OK(cudaGraphInstantiate(&ready, graph));
    alpha = 100;
    EXPECT(fetched(x) == 1);
    for (int replay = 0; replay < 2; ++replay) OK(cudaGraphLaunch(ready, stream));
    EXPECT(fetched(x) == 4 && fetched(x + 1) == 88);
    BLAS(cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_HOST));
}

int main() {
    BLAS(cublasCreate(&blas));
    checkProducts();
    checkVectors();
    checkStreams();
    checkGraph();
    float* seen = managed<float>(1);
    *seen = 21;
    BLAS(cublasSscal(blas, 1, &two, seen, 1));
    BLAS(cublasDestroy(blas)); // This waits for the device.
    EXPECT(*seen == 42);
    return verdict();
}
