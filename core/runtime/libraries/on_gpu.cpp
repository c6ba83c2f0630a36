// Passes a call on to NVIDIA's own library, which shares the runtime's context, and times what it gives the GPU to do.
#include "core/gpu/driver.h"
#include "core/gpu/gpu_graph.h"
#include "core/runtime/libraries/answers.h"
#include "core/runtime/libraries/installed.h"
#include "core/runtime/library_work.h"

namespace gg::runtime::libraries {
namespace {

void* driversStreamOf(Runtime& it, cudaStream_t stream) {
    void* own = nullptr;
    it.streams->callLibrary(it.streamOf(stream).number, unrecorded, [&](void* given) { own = given; }, {});
    return own;
}

/// The place of the stream in cuBLASLt's calls, whose handles have none.
std::optional<std::size_t> streamPlaceIn(const Request& request) {
    if (request.symbol == "cublasLtMatmul") return 15;
    if (request.symbol == "cublasLtMatrixTransform") return 10;
    return std::nullopt;
}

/// The libraries name their calls by one habit, so all but those that prepare something give the GPU work.
bool givesWork(const Request& request, const Handle* handle) {
    if (!handle || handle->isForHost || request.stem.ends_with("Host")) return false;
    if (request.isLegacy && hasAnyOf(request.stem, {"Init", "Shutdown"})) return false;
    return !hasAnyOf(request.stem, {"Create", "Destroy", "Set", "Get", "Plan", "Algo", "bufferSize", "BufferSize",
                                    "BufferInfo", "Select", "Malloc", "Free"});
}

/// Some calls wait for their stream. Where that is not documented it is assumed, so that no program is wrongly accused.
bool mayWait(const Request& request, const Handle& handle, const BlasShape& shape) {
    if (shape.givesNumber) return *shape.givesNumber && !handle.hasScalarsOnDevice();
    return !hasAnyOf(request.symbol, {"cublasLt", "curand", "cufft", "cusparseSpMV", "cusparseSpMM"});
}

std::string sizeOfMatmul(const Request& request) {
    constexpr int rowsAttribute = 2, columnsAttribute = 3;
    constexpr std::size_t layoutOfA = 4, layoutOfD = 11;
    const Installed getAttribute(request.library, "cublasLtMatrixLayoutGetAttribute");
    const auto side = [&](std::size_t layout, int attribute) {
        std::int64_t size = 0;
        std::size_t written = 0;
        getAttribute.with(request.arguments.at<void*>(layout), attribute, &size, sizeof size, &written);
        return size;
    };
    const std::int64_t m = side(layoutOfD, rowsAttribute);
    if (m == 0) return "";
    return sizeText(
        {m, side(layoutOfD, columnsAttribute), side(layoutOfA, rowsAttribute) * side(layoutOfA, columnsAttribute) / m});
}

std::string sizeOfWork(const Request& request, const Handle& handle, const BlasShape& shape) {
    if (request.symbol == "cublasLtMatmul") return sizeOfMatmul(request);
    if (request.symbol.starts_with("curandGenerate") && request.stem != "GenerateSeeds")
        return sizeText({request.arguments.at<std::int64_t>(2)});
    return shape.size.empty() ? handle.size : shape.size;
}

/// Makes the call on any of the driver's streams, and leaves the handle as the program has set it.
class Forwarding {
public:
    Forwarding(Request& request, const Handle& handle)
        : request_(request), handle_(handle), function_(request.library, request.symbol),
          streamPlace_(streamPlaceIn(request)),
          stream_(streamPlace_ ? request.arguments.at<cudaStream_t>(*streamPlace_) : handle.stream),
          own_(driversStreamOf(request.runtime, stream_)) {}

    cudaStream_t stream() const { return stream_; }

    GridglassAnswer on(void* driversStream) const {
        Arguments arguments = request_.arguments;
        if (streamPlace_) arguments.word(*streamPlace_) = std::bit_cast<unsigned long>(driversStream);
        if (streamPlace_ || driversStream == own_) return function_(arguments);
        moveTo(driversStream, handle_.workspace.empty() ? spareWorkspace_ : handle_.workspace);
        const GridglassAnswer answer = function_(arguments);
        moveTo(own_, handle_.workspace);
        return answer;
    }

    /// Without a workspace cuBLAS would allocate one within a graph, which could then be no part of another graph.
    void keepWorkspace() {
        constexpr std::size_t bytes = 32 << 20;
        if (handle_.setStream != "cublasSetStream_v2") return;
        Memory& memory = lasting<std::map<cudaStream_t, Memory>>()[stream_];
        if (!memory.pointer) memory = request_.runtime.streams->allocate(bytes, MemoryKind::Device, "");
        spareWorkspace_ = memory.bytes();
    }

private:
    void moveTo(void* driversStream, std::span<char> workspace) const {
        const Installed setStream(request_.library, handle_.setStream);
        const unsigned long handle = request_.arguments.words[0];
        request_.isLegacy ? setStream.with(driversStream) : setStream.with(handle, driversStream);
        if (!workspace.empty())
            Installed(request_.library, "cublasSetWorkspace_v2").with(handle, workspace.data(), workspace.size());
    }

    Request& request_;
    const Handle& handle_;
    Installed function_;
    std::optional<std::size_t> streamPlace_;
    cudaStream_t stream_;
    void* own_; ///< The driver's handle for that stream
    std::span<char> spareWorkspace_;
};

/// The first call of a kind loads kernels, for many milliseconds in which the GPU would seem to work. So it is first
/// made into a graph that is thrown away.
void rehearse(const Forwarding& forwarding, const LibraryCall& call) try {
    static CUstream stage = nullptr;
    if (!lasting<std::set<std::pair<std::string, std::string>>>().emplace(call.name, call.size).second) return;
    if (!stage) GG_CUDA(cuStreamCreateWithPriority, &stage, CU_STREAM_NON_BLOCKING, 0);
    captureGraph(stage, [&] { forwarding.on(stage); });
} catch (const DriverError&) { // NOLINT(bugprone-empty-catch): the call itself will tell what is wrong
}

void queueWork(Request& request, const Handle& handle) {
    Runtime& it = request.runtime;
    Forwarding forwarding(request, handle);
    const BlasShape shape = blasShapeOf(request);
    const LibraryCall call{std::string(request.library.name), withoutVersion(request.symbol),
                           sizeOfWork(request, handle, shape)};
    const bool waits = mayWait(request, handle, shape);
    const bool isCaptured = request.isCapturing(forwarding.stream());
    if (isCaptured) forwarding.keepWorkspace();
    if (!isCaptured && !waits && request.library.prefix == "cublas") rehearse(forwarding, call);
    // On a GPU this runs once and at once, also for a graph.
    it.callLibrary({call, {}, [&](void* driversStream) { request.answer = forwarding.on(driversStream); }},
                   forwarding.stream());
    if (waits && !isCaptured) it.checker.order.learnStream(it.streamOf(forwarding.stream()).number);
}

} // namespace

void answerOnGpu(Request& request) {
    if (streamPlaceIn(request)) return queueWork(request, {});
    const Handle* handle = request.findHandle();
    if (givesWork(request, handle)) return queueWork(request, *handle);
    Arguments arguments = request.arguments;
    if (const std::size_t place = request.isLegacy ? 0 : 1; request.setsStream())
        arguments.word(place) =
            std::bit_cast<unsigned long>(driversStreamOf(request.runtime, arguments.at<cudaStream_t>(place)));
    request.answer = Installed(request.library, request.symbol)(arguments);
}

} // namespace gg::runtime::libraries
