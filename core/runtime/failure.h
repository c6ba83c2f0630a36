#pragma once

#include <cuda_runtime_api.h>

namespace gg::runtime {

/// Ends a call with an error code.
struct Failure {
    cudaError_t code;
};

inline void require(bool holds, cudaError_t otherwise = cudaErrorInvalidValue) {
    if (!holds) throw Failure{otherwise};
}

inline void requireDevice(int number) { require(number == 0, cudaErrorInvalidDevice); }

inline void requireCachePreference(int preference) {
    require(preference >= cudaFuncCachePreferNone && preference <= cudaFuncCachePreferEqual);
}

inline void requireFlagsAmong(unsigned flags, unsigned known) { require((flags & ~known) == 0); }

/// Where a call puts a result.
template <class T> T& result(T* pointer) {
    if (!pointer) throw Failure{cudaErrorInvalidValue};
    return *pointer;
}

} // namespace gg::runtime
