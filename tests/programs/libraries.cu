// cuRAND, and where they are installed also cuBLASLt, cuBLAS's first API, cuFFT and cuSPARSE.
#include "check.h"

#include <curand.h>

#define WORKS(call) EXPECT((call) == 0)

static bool near(double a, double b) { return fabs(a - b) < 1e-4; }
static const float one = 1, two = 2, zero = 0;

__global__ void twice(float* values) { values[threadIdx.x] *= 2; }

static void checkRandomNumbers() {
    curandGenerator_t generators[2];
    WORKS(curandCreateGenerator(&generators[0], CURAND_RNG_PSEUDO_PHILOX4_32_10));
    WORKS(curandCreateGeneratorHost(&generators[1], CURAND_RNG_PSEUDO_PHILOX4_32_10));
    float *drawn, expected[64];
    OK(cudaMalloc(&drawn, sizeof expected));
    for (int k = 0; k < 2; ++k) {
        float* numbers = k == 0 ? drawn : expected;
        WORKS(curandSetPseudoRandomGeneratorSeed(generators[k], 1234));
        WORKS(curandGenerateUniform(generators[k], numbers, 32));
        WORKS(curandGenerateNormal(generators[k], numbers + 32, 32, 100, 0.5f));
    }
    twice<<<1, 64>>>(drawn);
    FOR_ALL(i, 64, near(fetched(drawn + i) / 2, expected[i]) && fabs(expected[i] - (i < 32 ? 0.5 : 100)) < 3);
    EXPECT(expected[0] != expected[1]);
    for (curandGenerator_t generator : generators) WORKS(curandDestroyGenerator(generator));
}

#if __has_include(<cublasLt.h>) && __has_include(<cufft.h>) && __has_include(<cusparse.h>)
#include <cublas.h>
#include <cublasLt.h>
#include <cufft.h>
#include <cusparse.h>

static void checkFirstApi() {
    const float numbers[] = {1, 2, 3, 4};
    float* a;
    WORKS(cublasInit());
    WORKS(cublasAlloc(8, sizeof(float), reinterpret_cast<void**>(&a)));
    WORKS(cublasSetVector(4, sizeof(float), numbers, 1, a, 1));
    cublasSgemm('t', 'n', 2, 2, 2, 2.0f, a, 2, a, 2, 0.0f, a + 4, 2);
    EXPECT(cublasSdot(4, a, 1, a + 4, 1) == 320 && cublasIsamax(8, a, 1) == 8);
    WORKS(cublasGetError());
    WORKS(cublasFree(a));
    WORKS(cublasShutdown());
}

static void checkMatmul() {
    const float first[16] = {1, 2, 0, 0, 3, 4}, shifts[4] = {-30, 1, 2, 3};
    float *a = onDevice(16, first), *bias = onDevice(4, shifts), *d = onDevice<float>(16);
    cublasLtHandle_t handle;
    cublasLtMatmulDesc_t how;
    cublasLtMatrixLayout_t square;
    cublasLtMatmulPreference_t preference;
    WORKS(cublasLtCreate(&handle));
    WORKS(cublasLtMatmulDescCreate(&how, CUBLAS_COMPUTE_32F, CUDA_R_32F));
    WORKS(cublasLtMatrixLayoutCreate(&square, CUDA_R_32F, 4, 4, 4));
    WORKS(cublasLtMatmulPreferenceCreate(&preference));
    const cublasOperation_t turned = CUBLAS_OP_T;
    const cublasLtEpilogue_t epilogue = CUBLASLT_EPILOGUE_RELU_BIAS;
    WORKS(cublasLtMatmulDescSetAttribute(how, CUBLASLT_MATMUL_DESC_TRANSA, &turned, sizeof turned));
    WORKS(cublasLtMatmulDescSetAttribute(how, CUBLASLT_MATMUL_DESC_EPILOGUE, &epilogue, sizeof epilogue));
    WORKS(cublasLtMatmulDescSetAttribute(how, CUBLASLT_MATMUL_DESC_BIAS_POINTER, &bias, sizeof bias));
    cublasLtMatmulHeuristicResult_t best;
    static_assert(sizeof best == 96);
    int found = 0;
    WORKS(cublasLtMatmulAlgoGetHeuristic(handle, how, square, square, square, square, preference, 1, &best, &found));
    WORKS(cublasLtMatmul(handle, how, &two, a, square, a, square, &zero, d, square, d, square, &best.algo, NULL, 0, 0));
    EXPECT(found == 1 && fetched(d) == 0 && fetched(d + 1) == 23 && fetched(d + 5) == 51 && fetched(d + 15) == 3);
    WORKS(cublasLtMatmulDescDestroy(how));
    WORKS(cublasLtDestroy(handle));
}

static void checkTransforms() {
    const cufftComplex pulses[2][6] = {{{}, {1, 0}}, {{0, 2}}};
    cufftComplex* signals = onDevice(12, pulses[0]);
    cufftHandle plan, back;
    WORKS(cufftPlan1d(&plan, 6, CUFFT_C2C, 2));
    WORKS(cufftExecC2C(plan, signals, signals, CUFFT_FORWARD));
    FOR_ALL(i, 6, near(fetched(signals + i).y, -sin(i * M_PI / 3)) && near(fetched(signals + 6 + i).y, 2));
    WORKS(cufftExecC2C(plan, signals, signals, CUFFT_INVERSE));
    EXPECT(near(fetched(signals + 1).x, 6) && near(fetched(signals + 2).x, 0));
    WORKS(cufftDestroy(plan));

    // In place, each row of 5 reals has room for 3 complex numbers.
    double picture[3][6];
    for (int i = 0; i < 18; ++i) picture[i / 6][i % 6] = i * i % 7;
    double *padded = onDevice(18, picture[0]), *packed = onDevice<double>(15);
    auto* spectrum = reinterpret_cast<cufftDoubleComplex*>(padded);
    WORKS(cufftPlan2d(&plan, 3, 5, CUFFT_D2Z));
    WORKS(cufftPlan2d(&back, 3, 5, CUFFT_Z2D));
    WORKS(cufftExecD2Z(plan, padded, spectrum));
    double real = 0;
    for (int i = 0; i < 15; ++i) real += picture[i / 5][i % 5] * cos(2 * M_PI * (i / 5 / 3.0 + i % 5 * 2 / 5.0));
    EXPECT(near(fetched(spectrum + 5).x, real));
    WORKS(cufftExecZ2D(back, spectrum, packed));
    FOR_ALL(i, 15, near(fetched(packed + i), 15 * picture[i / 5][i % 5]));

    // Two signals whose numbers alternate.
    const float mixed[] = {1, 10, 2, 20, 3, 30, 4, 40};
    int size = 4, half = 3;
    WORKS(cufftPlanMany(&plan, 1, &size, &size, 2, 1, &half, 1, 3, CUFFT_R2C, 2));
    WORKS(cufftExecR2C(plan, onDevice(8, mixed), signals));
    EXPECT(near(fetched(signals).x, 10) && near(fetched(signals + 4).y, 20) && near(fetched(signals + 5).x, -20));
}

static void checkSparse() {
    const int offsets[] = {0, 2, 2, 3}, columns[] = {0, 1, 1};
    const float values[] = {1, 2, 3}, factors[] = {10, 100, 1000};
    float *in = onDevice(3, factors), *out = onDevice<float>(3);
    cusparseHandle_t handle;
    cusparseSpMatDescr_t a;
    cusparseDnVecDescr_t x, y;
    WORKS(cusparseCreate(&handle));
    WORKS(cusparseCreateCsr(&a, 3, 3, 3, onDevice(4, offsets), onDevice(3, columns), onDevice(3, values),
                            CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F));
    WORKS(cusparseCreateDnVec(&x, 3, in, CUDA_R_32F));
    WORKS(cusparseCreateDnVec(&y, 3, out, CUDA_R_32F));
    for (const cusparseOperation_t operation : {CUSPARSE_OPERATION_NON_TRANSPOSE, CUSPARSE_OPERATION_TRANSPOSE}) {
        size_t bytes;
        WORKS(cusparseSpMV_bufferSize(handle, operation, &one, a, x, &two, y, CUDA_R_32F, CUSPARSE_SPMV_ALG_DEFAULT,
                                      &bytes));
        WORKS(cusparseSpMV(handle, operation, &one, a, x, &two, y, CUDA_R_32F, CUSPARSE_SPMV_ALG_DEFAULT,
                           onDevice<char>(bytes + 1)));
    }
    EXPECT(fetched(out) == 430 && fetched(out + 1) == 3020 && fetched(out + 2) == 600);
    WORKS(cusparseDestroy(handle));
}

static void (*const others[])() = {checkFirstApi, checkMatmul, checkTransforms, checkSparse};
#else
static void (*const others[])() = {[] {}};
#endif

int main() {
    checkRandomNumbers();
    for (const auto check : others) check();
    return verdict();
}
