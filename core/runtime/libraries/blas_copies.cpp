// cuBLAS's calls that only copy or allocate. They are drawn and checked as the runtime API's are.
#include "core/runtime/libraries/answers.h"
#include "core/runtime/libraries/statuses.h"

namespace gg::runtime::libraries {
namespace {

/// A vector is copied as a matrix of one row, whose leading dimension is its increment.
void copyMatrix(Request& request, bool isVector) {
    const std::int64_t rows = isVector ? 1 : request.nextAtLeast(0, "rows");
    const std::int64_t columns = request.nextAtLeast(0, isVector ? "n" : "cols");
    const std::int64_t size = request.nextAtLeast(1, "elemSize");
    const auto nextEnd = [&](const char* role) {
        char* first = request.next<char*>();
        return Rows{first, static_cast<std::size_t>(request.nextAtLeast(std::max<std::int64_t>(rows, 1), role) * size)};
    };
    const Rows from = nextEnd(isVector ? "incx" : "lda");
    const Rows to = nextEnd(isVector ? "incy" : "ldb");
    Transfer transfer{
        to, from, static_cast<std::size_t>(rows * size), static_cast<std::size_t>(columns), 1, Direction::HostToHost};
    if (from.pitch == transfer.width && to.pitch == transfer.width) {
        transfer.width *= std::exchange(transfer.height, 1);
        transfer.from.pitch = transfer.to.pitch = 0;
    }
    const bool isAsynchronous = request.stem.ends_with("Async");
    cudaStream_t stream = isAsynchronous ? request.next<cudaStream_t>() : nullptr;
    request.runtime.transfer(transfer,
                             request.stem.starts_with("Set") ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost, stream);
    if (!isAsynchronous) request.runtime.awaitStream(stream);
}

} // namespace

bool answerAsRuntime(Request& request) {
    Runtime& it = request.runtime;
    if (request.symbol == "cublasAlloc") {
        const std::int64_t count = request.nextAtLeast(1, "n");
        const std::int64_t size = request.nextAtLeast(1, "elemSize");
        result(request.next<void**>()) = it.allocate(count * size, MemoryKind::Device, {}, "cublasFree");
    } else if (request.symbol == "cublasFree") {
        request.answer.word =
            cudaFree(request.next<void*>()) == cudaSuccess ? 0 : statusFor(request.library, cudaErrorUnknown);
    } else if (request.library.prefix == "cublas" &&
               hasAnyOf(request.stem, {"SetVector", "GetVector", "SetMatrix", "GetMatrix"})) {
        copyMatrix(request, hasAnyOf(request.stem, {"Vector"}));
    } else {
        return false;
    }
    return true;
}

} // namespace gg::runtime::libraries
