// Takes each call of a library to the code that answers it, and turns a failure into a status and a finding.
#include "core/base/error.h"
#include "core/runtime/call.h"
#include "core/runtime/libraries/answers.h"
#include "core/runtime/libraries/cpu_work.h"
#include "core/runtime/libraries/installed.h"
#include "core/runtime/libraries/statuses.h"
#include "core/runtime/log.h"

namespace gg::runtime::libraries {
namespace {

/// Of cuBLAS's first API on the simulator.
int lastLegacyStatus = 0;

/// The name of what a call such as cublasSetMathMode sets or gets. Empty for any other call.
std::string settingOf(const Request& request) {
    for (const char* setting : {"PointerMode", "MathMode", "AtomicsMode", "SmCountTarget"})
        if (request.stem.size() > 3 && request.stem.substr(3) == setting) return setting;
    return "";
}

cudaStream_t streamGivenTo(const Request& request) {
    return request.arguments.at<cudaStream_t>(request.isLegacy ? 0 : 1);
}

/// The calls that only make, set and destroy handles.
bool answerHandles(Request& request) {
    const std::string& stem = request.stem;
    const std::string setting = settingOf(request);
    if (request.createsHandle()) {
        result(request.next<void**>()) = request.runtime.newHandle<void*>();
    } else if (request.destroysHandle() || request.setsStream() || stem == "SetWorkspace") {
        request.nextHandle();
    } else if (!setting.empty()) {
        Handle& handle = request.nextHandle();
        if (stem.starts_with("Get")) result(request.next<int*>()) = handle.settings[setting];
    } else if (request.symbol == "cublasGetVersion_v2") {
        result(request.arguments.at<int*>(1)) = CUDART_VERSION / 1000 * 10000;
    } else if (request.symbol == "cublasGetError") {
        request.answer.word = std::exchange(lastLegacyStatus, 0);
    } else {
        return request.symbol == "cublasInit" || request.symbol == "cublasShutdown";
    }
    return true;
}

void answerOnCpu(Request& request) {
    const std::string_view library = request.library.prefix;
    const bool isAnswered = (library == "curand" && answerRandom(request)) ||
                            (library == "cufft" && answerFourier(request)) || answerHandles(request) ||
                            (library == "cublas" && (answerBlas(request) || answerBlasLt(request))) ||
                            (library == "cusparse" && answerSparse(request));
    if (!isAnswered) refuseOnSimulator(i18n("this function of {}", request.library.name));
}

/// After a call that has gone well.
void keepTrackOf(Request& request) {
    Handle* handle = request.createsHandle() ? &request.addHandle() : request.findHandle();
    if (!handle) return;
    if (request.setsStream()) {
        handle->stream = streamGivenTo(request);
        handle->workspace = {};
    }
    if (request.stem == "SetWorkspace")
        handle->workspace = {request.arguments.at<char*>(1), request.arguments.at<std::size_t>(2)};
    if (const std::string setting = settingOf(request); !setting.empty() && request.stem.starts_with("Set"))
        handle->settings[setting] = request.arguments.at<int>(1);
    if (std::string size = sizeOfPlan(request); !size.empty()) handle->size = std::move(size);
    if (!request.destroysHandle()) return;
    // The libraries free device memory then, and that waits for the GPU.
    if (!handle->isForHost) request.runtime.checker.order.learnAll();
    request.removeHandle();
}

void reportFailure(Request& request, const Failure& failure, int status) {
    Runtime& it = request.runtime;
    const SourceLine place = it.site().place;
    it.checker.workFailed();
    if (failure.isUntold) return;
    it.checker.findings.add(findingOf(failure, withoutVersion(request.symbol), place, it.checker.sites.on(place),
                                      nameOfStatus(request.library, status)));
}

/// Whether a result other than 0 is a failure. Queries may give a number, and some tell by a status what they find.
bool givesStatus(const Request& request) {
    const bool describesMatrix = request.library.prefix == "cusparse" && request.stem.starts_with("GetMat");
    return !request.isLegacy && !describesMatrix &&
           !hasAnyOf(request.stem, {"Version", "GetProperty", "zeroPivot", "Algo", "GetLast"});
}

void answer(Request& request) try {
    if (request.setsStream()) request.runtime.streamOf(streamGivenTo(request));
    if (request.stem.ends_with("GetStream")) {
        const Handle& handle = request.nextHandle();
        result(request.next<cudaStream_t*>()) = handle.stream;
    } else if (!answerAsRuntime(request)) {
        (request.runtime.device().isPreset() ? answerOnCpu : answerOnGpu)(request);
    }
    const auto status = static_cast<int>(request.answer.word);
    if (status == 0) {
        keepTrackOf(request);
    } else if (givesStatus(request)) {
        reportFailure(request,
                      {cudaErrorUnknown, i18n("{} has turned it down", request.library.name),
                       i18n("Hold its arguments against the manual of {}, and check what each call returns.",
                            request.library.name)},
                      status);
    }
} catch (const Failure& failure) {
    const int status = statusFor(request.library, failure.code);
    request.answer.word = status;
    if (request.isLegacy) lastLegacyStatus = status;
    reportFailure(request, failure, status);
}

/// A program asks for a status's text when things have gone wrong, so this must work whatever has happened.
const char* textOfStatus(const Library& library, const char* symbol, int status) {
    const char* text = nameOfStatus(library, status);
    withRuntime(std::chrono::seconds(1), [&](Runtime& it) {
        try {
            if (!it.device().isPreset())
                text = std::bit_cast<const char*>(Installed(library, symbol)({{static_cast<unsigned>(status)}}).word);
        } catch (const Failure&) { // NOLINT(bugprone-empty-catch): the status's name will do
        }
    });
    return text;
}

} // namespace
} // namespace gg::runtime::libraries

GridglassAnswer __cudaCallLibrary(const char* symbol, const GridglassArguments& arguments, const void* returnAddress) {
    using namespace gg::runtime::libraries;
    const gg::Library& library = *gg::libraryOfFunction(symbol);
    if (hasAnyOf(symbol, {"GetStatusName", "GetStatusString", "GetErrorName", "GetErrorString"}))
        return {std::bit_cast<unsigned long>(textOfStatus(library, symbol, static_cast<int>(arguments.words[0])))};
    GridglassAnswer given{};
    const cudaError_t error = gg::runtime::call(
        [&](gg::runtime::Runtime& it) {
            Request request(it, library, symbol, arguments);
            gg::runtime::libraries::answer(request);
            given = request.answer;
        },
        withoutVersion(symbol).c_str(), returnAddress);
    // A static object may destroy its handle after the runtime has ended.
    if (error != cudaSuccess && error != cudaErrorCudartUnloading) given.word = statusFor(library, error);
    return given;
}
