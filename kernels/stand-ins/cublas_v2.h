// Stands in for NVIDIA's header where cuBLAS is not installed. It declares the calls that the simulator answers.
#pragma once

#include <cuComplex.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <library_types.h>
#include <stdint.h>

// clang-format off
typedef struct cublasContext* cublasHandle_t;
typedef enum {
    CUBLAS_STATUS_SUCCESS, CUBLAS_STATUS_NOT_INITIALIZED, CUBLAS_STATUS_ALLOC_FAILED = 3, CUBLAS_STATUS_INVALID_VALUE = 7,
    CUBLAS_STATUS_ARCH_MISMATCH, CUBLAS_STATUS_MAPPING_ERROR = 11, CUBLAS_STATUS_EXECUTION_FAILED = 13,
    CUBLAS_STATUS_INTERNAL_ERROR, CUBLAS_STATUS_NOT_SUPPORTED, CUBLAS_STATUS_LICENSE_ERROR
} cublasStatus_t;
typedef enum { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C } cublasOperation_t;
typedef enum { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE } cublasPointerMode_t;
typedef enum { CUBLAS_DEFAULT_MATH, CUBLAS_TENSOR_OP_MATH, CUBLAS_PEDANTIC_MATH, CUBLAS_TF32_TENSOR_OP_MATH } cublasMath_t;
typedef enum { CUBLAS_GEMM_DFALT = -1, CUBLAS_GEMM_DEFAULT = -1, CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99 } cublasGemmAlgo_t;
typedef enum {
    CUBLAS_COMPUTE_16F = 64, CUBLAS_COMPUTE_16F_PEDANTIC, CUBLAS_COMPUTE_32F = 68, CUBLAS_COMPUTE_32F_PEDANTIC,
    CUBLAS_COMPUTE_64F, CUBLAS_COMPUTE_64F_PEDANTIC, CUBLAS_COMPUTE_32I, CUBLAS_COMPUTE_32I_PEDANTIC,
    CUBLAS_COMPUTE_32F_FAST_16F, CUBLAS_COMPUTE_32F_FAST_16BF, CUBLAS_COMPUTE_32F_FAST_TF32 = 77
} cublasComputeType_t;

// Each of the older routines also goes by the name that the library has for it.
#define GRIDGLASS_BLAS(name, ...) cublasStatus_t cublas##name(__VA_ARGS__);
#define GRIDGLASS_BLAS_V2(name, ...) \
    cublasStatus_t cublas##name(__VA_ARGS__) __asm__("cublas" #name "_v2"); GRIDGLASS_BLAS(name##_v2, __VA_ARGS__)
#define GRIDGLASS_PRODUCT cublasHandle_t, cublasOperation_t, cublasOperation_t, int m, int n, int k

#define GRIDGLASS_BATCHES(X, T) \
    GRIDGLASS_BLAS(X##gemmBatched, GRIDGLASS_PRODUCT, const T*, const T* const*, int, const T* const*, int, const T*, \
                   T* const*, int, int) \
    GRIDGLASS_BLAS(X##gemmStridedBatched, GRIDGLASS_PRODUCT, const T*, const T*, int, long long, const T*, int, \
                   long long, const T*, T*, int, long long, int)

// X and x are the letter of the type T, R is its real type, and `norm` starts the names of its norms.
#define GRIDGLASS_ROUTINES(X, x, T, R, norm, dot, ger) \
    GRIDGLASS_BLAS_V2(X##axpy, cublasHandle_t, int, const T*, const T*, int, T*, int) \
    GRIDGLASS_BLAS_V2(X##scal, cublasHandle_t, int, const T*, T*, int) \
    GRIDGLASS_BLAS_V2(X##copy, cublasHandle_t, int, const T*, int, T*, int) \
    GRIDGLASS_BLAS_V2(X##swap, cublasHandle_t, int, T*, int, T*, int) \
    GRIDGLASS_BLAS_V2(X##rot, cublasHandle_t, int, T*, int, T*, int, const R*, const T*) \
    GRIDGLASS_BLAS_V2(X##dot, cublasHandle_t, int, const T*, int, const T*, int, T*) \
    GRIDGLASS_BLAS_V2(norm##nrm2, cublasHandle_t, int, const T*, int, R*) \
    GRIDGLASS_BLAS_V2(norm##asum, cublasHandle_t, int, const T*, int, R*) \
    GRIDGLASS_BLAS_V2(I##x##amax, cublasHandle_t, int, const T*, int, int*) \
    GRIDGLASS_BLAS_V2(I##x##amin, cublasHandle_t, int, const T*, int, int*) \
    GRIDGLASS_BLAS_V2(X##gemv, cublasHandle_t, cublasOperation_t, int, int, const T*, const T*, int, const T*, int, \
                      const T*, T*, int) \
    GRIDGLASS_BLAS_V2(X##ger, cublasHandle_t, int, int, const T*, const T*, int, const T*, int, T*, int) \
    GRIDGLASS_BLAS_V2(X##gemm, GRIDGLASS_PRODUCT, const T*, const T*, int, const T*, int, const T*, T*, int) \
    GRIDGLASS_BLAS(X##geam, cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int, const T*, const T*, int, \
                   const T*, const T*, int, T*, int) \
    GRIDGLASS_BATCHES(X, T)

#ifdef __cplusplus
extern "C" {
GRIDGLASS_BLAS(Hgemm, GRIDGLASS_PRODUCT, const __half*, const __half*, int, const __half*, int, const __half*, __half*, int)
GRIDGLASS_BATCHES(H, __half)
#endif

const char* cublasGetStatusName(cublasStatus_t);
const char* cublasGetStatusString(cublasStatus_t);
GRIDGLASS_BLAS_V2(Create, cublasHandle_t*)
GRIDGLASS_BLAS_V2(Destroy, cublasHandle_t)
GRIDGLASS_BLAS_V2(GetVersion, cublasHandle_t, int*)
GRIDGLASS_BLAS_V2(SetStream, cublasHandle_t, cudaStream_t)
GRIDGLASS_BLAS_V2(GetStream, cublasHandle_t, cudaStream_t*)
GRIDGLASS_BLAS_V2(SetPointerMode, cublasHandle_t, cublasPointerMode_t)
GRIDGLASS_BLAS_V2(GetPointerMode, cublasHandle_t, cublasPointerMode_t*)
GRIDGLASS_BLAS_V2(SetWorkspace, cublasHandle_t, void*, size_t)
GRIDGLASS_BLAS(SetMathMode, cublasHandle_t, cublasMath_t)
GRIDGLASS_BLAS(GetMathMode, cublasHandle_t, cublasMath_t*)

GRIDGLASS_BLAS(SetVector, int, int, const void*, int, void*, int)
GRIDGLASS_BLAS(GetVector, int, int, const void*, int, void*, int)
GRIDGLASS_BLAS(SetMatrix, int, int, int, const void*, int, void*, int)
GRIDGLASS_BLAS(GetMatrix, int, int, int, const void*, int, void*, int)
GRIDGLASS_BLAS(SetVectorAsync, int, int, const void*, int, void*, int, cudaStream_t)
GRIDGLASS_BLAS(GetVectorAsync, int, int, const void*, int, void*, int, cudaStream_t)
GRIDGLASS_BLAS(SetMatrixAsync, int, int, int, const void*, int, void*, int, cudaStream_t)
GRIDGLASS_BLAS(GetMatrixAsync, int, int, int, const void*, int, void*, int, cudaStream_t)

GRIDGLASS_ROUTINES(S, s, float, float, S, dot, ger)
GRIDGLASS_ROUTINES(D, d, double, double, D, dot, ger)
GRIDGLASS_ROUTINES(C, c, cuComplex, float, Sc, dotc, gerc)
GRIDGLASS_ROUTINES(Z, z, cuDoubleComplex, double, Dz, dotc, gerc)

// Programs give either a cublasComputeType_t or a cudaDataType as `compute`.
GRIDGLASS_BLAS(SgemmEx, GRIDGLASS_PRODUCT, const float*, const void*, cudaDataType, int, const void*, cudaDataType, int,
               const float*, void*, cudaDataType, int)
GRIDGLASS_BLAS(GemmEx, GRIDGLASS_PRODUCT, const void*, const void*, cudaDataType, int, const void*, cudaDataType, int,
               const void*, void*, cudaDataType, int, int compute, cublasGemmAlgo_t)
GRIDGLASS_BLAS(GemmBatchedEx, GRIDGLASS_PRODUCT, const void*, const void* const*, cudaDataType, int, const void* const*,
               cudaDataType, int, const void*, void* const*, cudaDataType, int, int, int compute, cublasGemmAlgo_t)
GRIDGLASS_BLAS(GemmStridedBatchedEx, GRIDGLASS_PRODUCT, const void*, const void*, cudaDataType, int, long long,
               const void*, cudaDataType, int, long long, const void*, void*, cudaDataType, int, long long, int,
               int compute, cublasGemmAlgo_t)

#ifdef __cplusplus
}
#endif
// clang-format on
