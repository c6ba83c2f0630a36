#include "core/runtime/libraries/cpu_work.h"

#include "core/base/text.h"
#include "core/runtime/log.h"

#include <library_types.h>

namespace gg::runtime::libraries {

void CpuWork::requireOnDevice(const char* first, std::int64_t bytes, const char* role) const {
    Runtime& it = request_.runtime;
    const Allocation* allocation = it.allocations.find(first);
    if (allocation && allocation->roomFrom(first) >= bytes) return;
    if (allocation)
        throw Failure{cudaErrorIllegalAddress,
                      i18n("{} reaches to byte {} of {}, which has {}", role,
                           grouped(allocation->offsetOf(first) + bytes - 1), allocation->quoted(),
                           counted(std::ssize(allocation->bytes), "byte")),
                      translated("Check the sizes and the strides that the call is given against the allocation."),
                      {allocationMark(*allocation)}};
    if (const Allocation* freed = it.allocations.findFreed(first))
        throw Failure{cudaErrorIllegalAddress,
                      i18n("{}, {}, was freed on {}", role, freed->quoted(), it.checker.sites.text(freed->freedAt)),
                      i18n("Free {} only after its last use.", freed->quoted()), freeingMarks(*freed, it.checker.sites),
                      Cause::FreedMemory};
    throw Failure{cudaErrorIllegalAddress,
                  i18n("{} must be device memory, and it is a host address", role),
                  i18n("Give memory from cudaMalloc as {}.", role),
                  {},
                  Cause::HostPointer};
}

Matrix CpuWork::use(const Matrix& matrix, const char* role, bool reads, bool writes) {
    if (matrix.rows == 0 || matrix.columns == 0) return matrix;
    require(matrix.first != nullptr, cudaErrorIllegalAddress, "{} is a null pointer", role);
    const auto isSane = [](std::int64_t count, std::int64_t step) {
        constexpr std::int64_t most = std::int64_t{1} << 48; // More than any memory, and far from overflowing
        return count > 0 && count < most && step < most / count && step > -most / count;
    };
    requireValue(isSane(matrix.rows, matrix.rowStep) && isSane(matrix.columns, matrix.columnStep),
                 "the sizes of {} are larger than any memory", role);
    // The same numbers, in the order of their addresses.
    Matrix lying = matrix;
    if (lying.rowStep < 0) lying = {lying.placeOf(lying.rows - 1), lying.type, lying.rows, 1, -lying.rowStep};
    if (lying.rows == 1 || (lying.columns > 1 && lying.columnStep < lying.rowStep)) lying = lying.transposed();
    const std::int64_t bytes = lying.type.bytes();
    requireOnDevice(lying.first, lying.placeOf(lying.rows - 1, lying.columns - 1) + bytes - lying.first, role);

    const std::int64_t together = lying.rowStep == 1 ? lying.rows : 1;
    for (std::int64_t column = 0; column < lying.columns; ++column)
        for (std::int64_t row = 0; row < lying.rows; row += together) {
            const char* place = lying.placeOf(row, column);
            Operand* last = operands_.empty() || row + column == 0 ? nullptr : &operands_.back();
            if (last && static_cast<const char*>(last->address) + last->bytes == place)
                last->bytes += together * bytes;
            else
                operands_.push_back({place, static_cast<std::size_t>(together * bytes), reads, writes});
        }
    Matrix seen = matrix;
    seen.first = request_.runtime.hostView(matrix.first);
    return seen;
}

Matrix CpuWork::onHost(void* place, NumberType type, const char* role) const {
    requireValue(place != nullptr, "{} is a null pointer", role);
    const Allocation* allocation = request_.runtime.allocations.find(place);
    if (allocation && !allocation->isOnHost())
        throw Failure{cudaErrorIllegalAddress,
                      i18n("{} must be on the host, and it lies in {} on the device", role, allocation->quoted()),
                      translated("Pass the address of a host variable, or set the pointer mode to the device first."),
                      {allocationMark(*allocation)}};
    return {static_cast<char*>(place), type};
}

Factor CpuWork::factor(void* place, NumberType type, bool isOnDevice, const char* role) {
    if (isOnDevice) return {0, read({static_cast<char*>(place), type}, role)};
    return {onHost(place, type, role).at()};
}

Matrix CpuWork::result(void* place, NumberType type, bool isOnDevice) {
    const char* role = translated("the result");
    isAwaited_ = !isOnDevice;
    return isOnDevice ? write({static_cast<char*>(place), type}, role) : onHost(place, type, role);
}

void CpuWork::queue(std::string size, std::function<void()> run) {
    Runtime& it = request_.runtime;
    if (isAwaited_) it.captures.refuseWaitFor(it.streamOf(stream_).number);
    it.callLibrary({{std::string(request_.library.name), withoutVersion(request_.symbol), std::move(size)},
                    std::move(operands_),
                    [work = std::move(run)](void*) { work(); }},
                   stream_);
    if (isAwaited_) it.awaitStream(stream_);
}

NumberType numberTypeOf(int dataType) {
    using enum Element;
    switch (dataType) {
    case CUDA_R_8I: return {I8};
    case CUDA_R_32I: return {I32};
    case CUDA_R_16F: return {F16};
    case CUDA_R_16BF: return {BF16};
    case CUDA_R_32F: return {F32};
    case CUDA_R_64F: return {F64};
    case CUDA_C_32F: return {F32, true};
    case CUDA_C_64F: return {F64, true};
    default: refuseOnSimulator(i18n("the cudaDataType {}", dataType));
    }
}

Matrix operatedOn(const Matrix& matrix, int operation) {
    requireValue(operation >= 0 && operation <= 2, "{} is not an operation on a matrix", operation);
    return operation == 0 ? matrix : operation == 1 ? matrix.transposed() : matrix.transposed().conjugated();
}

void refuseOnSimulator(const std::string& what) {
    throw Failure{cudaErrorNotSupported, i18n("the simulator does not cover {}", what),
                  translated("Run the program on a real GPU, where NVIDIA's own library answers.")};
}

} // namespace gg::runtime::libraries
