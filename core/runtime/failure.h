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

/// Where a call puts a result.
template <class T> T& result(T* pointer) {
    if (!pointer) throw Failure{cudaErrorInvalidValue};
    return *pointer;
}

} // namespace gg::runtime
