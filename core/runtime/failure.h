#pragma once

#include "core/base/i18n.h"
#include "core/device/finding.h"

#include <cuda_runtime_api.h>

#include <span>

namespace gg::runtime {

/// Ends a call with an error code.
struct Failure {
    cudaError_t code;
    std::string why; ///< A clause. Without it, the error's own text is given.
    std::string fix; ///< Without it, the usual one for the code is given.
    std::vector<Mark> marks;
    Cause cause = Cause::None;
    bool isUntold = false; ///< It gets no finding, since it is no mistake or follows from one that has been told.
};

/// For a call about something that CUDA has and Gridglass lacks.
Failure notCovered(const std::string& feature);

/// The driver API has its own names for the errors of its calls.
std::string errorNameOf(cudaError_t code, std::string_view call);

/// The finding for a call that has failed. `call` names it, as in "cudaMemcpy" or "the launch of add". A library
/// has its own `status` in place of the failure's code.
Finding findingOf(const Failure& failure, const std::string& call, const SourceLine& place, const std::string& onPlace,
                  const char* status = nullptr);

inline void require(bool holds, cudaError_t otherwise = cudaErrorInvalidValue) {
    if (!holds) throw Failure{otherwise};
}

/// The same with the reason, which is put together only if it is needed.
template <class... Args>
void require(bool holds, cudaError_t otherwise, fmt::format_string<const Args&...> why, const Args&... arguments) {
    if (!holds) throw Failure{otherwise, formatTranslated(why, fmt::make_format_args(arguments...))};
}

template <class... Args>
void requireValue(bool holds, fmt::format_string<const Args&...> why, const Args&... arguments) {
    require<Args...>(holds, cudaErrorInvalidValue, why, arguments...);
}

inline void requireDevice(int number) {
    require(number == 0, cudaErrorInvalidDevice, "it names device {}, and the program has only device 0", number);
}
inline void requireCachePreference(int preference) {
    requireValue(preference >= cudaFuncCachePreferNone && preference <= cudaFuncCachePreferEqual,
                 "{} is not a cudaFuncCache", preference);
}
inline void requireFlagsAmong(unsigned flags, unsigned known) {
    requireValue((flags & ~known) == 0, "it does not know the flags {:#x}", flags & ~known);
}

/// Where a call puts a result.
template <class T> T& result(T* pointer) {
    if (!pointer)
        throw Failure{cudaErrorInvalidValue, translated("it was given a null pointer in place of a variable's address"),
                      translated("Pass the variable's address, with &.")};
    return *pointer;
}

/// A list that a call is given.
template <class T> std::span<T> listOf(T* first, std::size_t count) {
    requireValue(first || count == 0, "one of its lists is a null pointer");
    return {first, count};
}

} // namespace gg::runtime
