// Error codes. Programs print and compare their names and texts, so those are the ones that the toolkit gives.
#include "core/runtime/call.h"

using namespace gg::runtime;

namespace {

struct Error {
    int code;
    const char *name, *text;
};

constexpr Error errors[] = {
#include "cuda_errors.inc" // cmake/Cuda.cmake writes it.
};

Error errorOf(cudaError_t code) {
    const auto* found = std::ranges::find(errors, code, &Error::code);
    return found != std::end(errors) ? *found : Error{code, "unrecognized error code", "unrecognized error code"};
}

} // namespace

const char* cudaGetErrorName(cudaError_t code) { return errorOf(code).name; }
const char* cudaGetErrorString(cudaError_t code) { return errorOf(code).text; }

cudaError_t cudaPeekAtLastError() { return lastError(); }
cudaError_t cudaGetLastError() { return std::exchange(lastError(), cudaSuccess); }
