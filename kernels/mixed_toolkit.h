// Comes before every file that nvcc compiles. pip may pair nvcc with the headers of another minor version, because
// PyTorch pins only the headers. CUB and Thrust refuse such a pair, so nvcc gives the version of the headers as its
// own.
#pragma once

#include <cuda_runtime_api.h>

#if defined(__CUDACC_VER_MINOR__) && __CUDACC_VER_MINOR__ != CUDART_VERSION % 1000 / 10
#undef __CUDACC_VER_MINOR__
#define __CUDACC_VER_MINOR__ (CUDART_VERSION % 1000 / 10)
#endif
