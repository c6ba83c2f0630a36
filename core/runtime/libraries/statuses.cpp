#include "core/runtime/libraries/statuses.h"

#include "core/runtime/libraries/request.h"

namespace gg::runtime::libraries {
namespace {

struct Statuses {
    std::string_view library, start;
    int badHandle, badValue, notSupported, failed;
    std::initializer_list<std::pair<int, std::string_view>> names;
};

// clang-format off
const Statuses allStatuses[]{ // NOLINT(modernize-avoid-c-arrays)
    {"cublas", "CUBLAS_STATUS_", 1, 7, 15, 13,
     {{1, "NOT_INITIALIZED"}, {3, "ALLOC_FAILED"}, {7, "INVALID_VALUE"}, {8, "ARCH_MISMATCH"}, {11, "MAPPING_ERROR"},
      {13, "EXECUTION_FAILED"}, {14, "INTERNAL_ERROR"}, {15, "NOT_SUPPORTED"}}},
    {"curand", "CURAND_STATUS_", 101, 104, 203, 201,
     {{101, "NOT_INITIALIZED"}, {102, "ALLOCATION_FAILED"}, {103, "TYPE_ERROR"}, {104, "OUT_OF_RANGE"},
      {105, "LENGTH_NOT_MULTIPLE"}, {201, "LAUNCH_FAILURE"}, {202, "PREEXISTING_FAILURE"}, {203, "INITIALIZATION_FAILED"}}},
    {"cufft", "CUFFT_", 1, 4, 16, 6,
     {{1, "INVALID_PLAN"}, {2, "ALLOC_FAILED"}, {3, "INVALID_TYPE"}, {4, "INVALID_VALUE"}, {5, "INTERNAL_ERROR"},
      {6, "EXEC_FAILED"}, {7, "SETUP_FAILED"}, {8, "INVALID_SIZE"}, {16, "NOT_SUPPORTED"}}},
    {"cusparse", "CUSPARSE_STATUS_", 1, 3, 10, 6,
     {{1, "NOT_INITIALIZED"}, {2, "ALLOC_FAILED"}, {3, "INVALID_VALUE"}, {4, "ARCH_MISMATCH"}, {6, "EXECUTION_FAILED"},
      {7, "INTERNAL_ERROR"}, {9, "ZERO_PIVOT"}, {10, "NOT_SUPPORTED"}}},
    {"cusolver", "CUSOLVER_STATUS_", 1, 3, 9, 6,
     {{1, "NOT_INITIALIZED"}, {2, "ALLOC_FAILED"}, {3, "INVALID_VALUE"}, {4, "ARCH_MISMATCH"}, {6, "EXECUTION_FAILED"},
      {7, "INTERNAL_ERROR"}, {9, "NOT_SUPPORTED"}, {10, "ZERO_PIVOT"}}},
    {"cudnn", "CUDNN_STATUS_", 1001, 2000, 3000, 5000,
     {{1001, "NOT_INITIALIZED"}, {2000, "BAD_PARAM"}, {3000, "NOT_SUPPORTED"}, {5000, "EXECUTION_FAILED"}}}};
// clang-format on

const Statuses& statusesOf(const Library& library) {
    return *std::ranges::find(allStatuses, library.prefix, &Statuses::library);
}

} // namespace

int statusFor(const Library& library, cudaError_t error) {
    const Statuses& statuses = statusesOf(library);
    switch (error) {
    case cudaErrorInvalidResourceHandle: return statuses.badHandle;
    case cudaErrorInvalidValue: return statuses.badValue;
    case cudaErrorNotSupported: return statuses.notSupported;
    default: return statuses.failed;
    }
}

const char* nameOfStatus(const Library& library, int status) {
    const Statuses& statuses = statusesOf(library);
    const auto* known = std::ranges::find(statuses.names, status, &std::pair<int, std::string_view>::first);
    const std::string name = status == 0                     ? fmt::format("{}SUCCESS", statuses.start)
                             : known != statuses.names.end() ? fmt::format("{}{}", statuses.start, known->second)
                                                             : i18n("{}'s status {}", library.name, status);
    return lastingText(name).c_str();
}

} // namespace gg::runtime::libraries
