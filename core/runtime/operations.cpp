// Checks transfers and launches as CUDA does, and queues them.
#include "core/device/limits.h"
#include "core/device/occupancy.h"
#include "core/runtime/log.h"
#include "core/runtime/runtime.h"

namespace gg::runtime {
namespace {

Direction directionOf(bool fromDevice, bool toDevice) {
    if (fromDevice) return toDevice ? Direction::DeviceToDevice : Direction::DeviceToHost;
    return toDevice ? Direction::HostToDevice : Direction::HostToHost;
}

} // namespace

void Runtime::transfer(Transfer transfer, cudaMemcpyKind kind, cudaStream_t stream) {
    require(kind >= cudaMemcpyHostToHost && kind <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection);
    const int number = streamOf(stream).number;
    if (transfer.bytes() == 0) return;
    std::string name;
    const auto isOnDevice = [&](Rows& rows, bool isSaidToBe) {
        require(rows.first != nullptr);
        require(transfer.height == 1 || rows.pitch >= transfer.width, cudaErrorInvalidPitchValue);
        const Allocation* allocation = allocations.find(rows.first);
        require(allocation || !isSaidToBe);
        if (!allocation) return false;
        const auto room = static_cast<std::size_t>(allocation->roomFrom(rows.first));
        require(transfer.width <= room && static_cast<std::size_t>(rows.at(transfer.height - 1, transfer.depth - 1) -
                                                                   rows.first) <= room - transfer.width);
        rows.kind = allocation->kind;
        if (name.empty() || rows.kind == MemoryKind::Device) name = allocation->name;
        return rows.kind == MemoryKind::Device ||
               (rows.kind == MemoryKind::Managed && (isSaidToBe || kind == cudaMemcpyDefault));
    };
    const bool isFill = transfer.from.first == nullptr && transfer.direction == Direction::Fill;
    const bool fromDevice =
        !isFill && isOnDevice(transfer.from, kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice);
    const bool toDevice = isOnDevice(transfer.to, kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice);
    if (!isFill && !transfer.isPrefetch) transfer.direction = directionOf(fromDevice, toDevice);
    const std::int64_t now = streams->nowNs();
    streams->transfer(number, operations_, transfer);
    ++operations_;
    writeToLog(
        capture::Queued{number, now, Copy{transfer.direction, name, static_cast<std::int64_t>(transfer.bytes())}});
    const Allocation* target = allocations.find(transfer.to.first);
    // A GPU has its own copy of the array that a texture reads, and that must follow the array.
    for (const auto& [handle, bound] : textures) {
        const bool readsArray = bound.layout.pitch == 0 && bound.layout.dimensions > 0;
        if (!readsArray || !target || allocations.find(bound.texels.data()) != target) continue;
        awaitStream(stream);
        bound.texture.reload();
    }
}

void Runtime::launch(const void* host, dim3 grid, dim3 block, void** arguments, std::size_t sharedBytes,
                     cudaStream_t stream, bool isCooperative) {
    const Function& kernel = function(host);
    const int number = streamOf(stream).number;
    KernelCall call{*kernel.module->number,
                    kernel.entry,
                    kernel.resources,
                    {{grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, static_cast<std::int64_t>(sharedBytes)},
                    {},
                    isCooperative,
                    kernel.prints};
    const Shape& shape = call.shape;
    for (std::size_t axis = 0; axis < 3; ++axis)
        require(shape.block[axis] >= 1 && shape.block[axis] <= maxBlock[axis] && shape.grid[axis] >= 1 &&
                shape.grid[axis] <= maxGrid[axis]);
    require(shape.block.volume() <= kernel.code->blockBound().value_or(Dim3{maxThreadsPerBlock}).volume());
    require(sharedBytes <= static_cast<std::size_t>(kernel.dynamicSharedLimit()));
    const std::int64_t room = occupancyOf(device(), kernel.resources, shape).blocksPerGpu;
    require(room > 0, cudaErrorLaunchOutOfResources);
    require(!isCooperative || has(cudaDevAttrCooperativeLaunch), cudaErrorNotSupported);
    require(!isCooperative || shape.grid.volume() <= room, cudaErrorCooperativeLaunchTooLarge);
    require(arguments || kernel.code->parameters.empty());
    checkShape(shape);
    for (std::size_t k = 0; const auto& parameter : kernel.code->parameters)
        call.arguments.emplace_back(static_cast<const char*>(arguments[k++]), parameter.bytes());

    writeToLog(capture::Queued{number,
                               streams->nowNs(),
                               {},
                               kernel.module->source,
                               kernel.entry,
                               shape,
                               kernel.resources,
                               streams->timerStepNs()});
    const std::int64_t own = operations_++;
    if (setup_.takesSnapshots) snapshots_.consider(number, own, kernel, call);
    streams->launch(number, own, call);
}

} // namespace gg::runtime
