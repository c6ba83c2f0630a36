// Copies and fills. Each has a form on a stream, and one that the host waits for.
#include "core/runtime/call.h"
#include "core/runtime/checks/transfer_arguments.h"
#include "core/runtime/transfers.h"

using namespace gg;
using namespace gg::runtime;

namespace {

/// The stream of an asynchronous call. Without one, the call uses the default stream and the host waits for it.
using On = std::optional<cudaStream_t>;

void copy(Runtime& it, Rows to, Rows from, cudaExtent extent, cudaMemcpyKind kind, On stream) {
    it.transfer({to, from, extent.width, extent.height, extent.depth, Direction::HostToHost}, kind,
                stream.value_or(nullptr));
    if (stream) return;
    it.captures.refuseWaitFor(it.streamOf(nullptr).number);
    const auto isOnDevice = [&](const Rows& rows) {
        const Allocation* found = it.allocations.find(rows.first);
        return found && !found->isOnHost();
    };
    // CUDA does not promise that the host waits for a copy within the device.
    if (isOnDevice(to) && isOnDevice(from))
        it.streams->await(it.streams->mark(it.streamOf(nullptr).number));
    else
        it.awaitStream(nullptr);
}

void fill(Runtime& it, Rows to, int value, cudaExtent extent, On stream) {
    it.transfer({to, {}, extent.width, extent.height, extent.depth, Direction::Fill, static_cast<unsigned char>(value)},
                cudaMemcpyHostToDevice, stream.value_or(nullptr));
    if (auto advice = findingOnFill(it.site(), value, it.checker.sites)) it.checker.findings.add(*std::move(advice));
    // The host waits only for memory that it can see.
    if (const Allocation* found = it.allocations.find(to.first); !stream && found && found->kind != MemoryKind::Device)
        it.awaitStream(nullptr);
}

void toSymbol(Runtime& it, const void* symbol, const void* from, size_t bytes, size_t offset, cudaMemcpyKind kind,
              On stream) {
    const Rows to = inSymbol(it, symbol, offset, bytes);
    require(kind != cudaMemcpyDeviceToHost && kind != cudaMemcpyHostToHost, cudaErrorInvalidMemcpyDirection,
            "the direction ends on the host, and the variable is on the device");
    copy(it, to, rowsAt(from), {bytes, 1, 1}, kind, stream);
}

void fromSymbol(Runtime& it, void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind,
                On stream) {
    const Rows from = inSymbol(it, symbol, offset, bytes);
    require(kind != cudaMemcpyHostToDevice && kind != cudaMemcpyHostToHost, cudaErrorInvalidMemcpyDirection,
            "the direction starts on the host, and the variable is on the device");
    copy(it, rowsAt(to), from, {bytes, 1, 1}, kind, stream);
}

Rows inArray(Runtime& it, cudaArray_const_t array, size_t x, size_t y, size_t width, size_t height) {
    return inArray(it, array, {x, y, 0}, {width, height, 1});
}

/// The start of a run of bytes that goes on from row to row.
Rows runInArray(Runtime& it, cudaArray_const_t array, size_t x, size_t y, size_t bytes) {
    const Rows first = inArray(it, array, x, y, 0, 0);
    const size_t before = y * first.pitch + x;
    requireValue(before <= first.slice && bytes <= first.slice - before,
                 "it needs {} bytes from byte {} on, and the array has {}", bytes, before, first.slice);
    return first;
}

void copy3d(Runtime& it, const cudaMemcpy3DParms* parameters, On stream) {
    const Transfer box = transferOf(it, result(parameters));
    copy(it, box.to, box.from, {box.width, box.height, box.depth}, parameters->kind, stream);
}

void copy3dAmongPeers(Runtime& it, const cudaMemcpy3DPeerParms* parameters, On stream) {
    auto [fromArray, fromPlace, from, fromDevice, toArray, toPlace, to, toDevice, extent] = result(parameters);
    for (const int device : {toDevice, fromDevice}) requireDevice(device);
    const cudaMemcpy3DParms plain{fromArray, fromPlace, from, toArray, toPlace, to, extent, cudaMemcpyDeviceToDevice};
    copy3d(it, &plain, stream);
}

void copyOfBatch(Runtime& it, const cudaMemcpy3DBatchOp& operation, cudaStream_t stream) {
    cudaMemcpy3DParms plain{.extent = operation.extent, .kind = cudaMemcpyDefault};
    size_t element = 1;
    for (const auto* end : {&operation.src, &operation.dst})
        if (end->type == cudaMemcpyOperandTypeArray)
            element = it.textures.arrayOf(end->op.array.array).layout.texelBytes();
    const auto describe = [&](const cudaMemcpy3DOperand& end, cudaArray_t& array, cudaPos& place,
                              cudaPitchedPtr& memory) {
        if (end.type == cudaMemcpyOperandTypeArray) {
            array = end.op.array.array;
            place = {end.op.array.offset.x, end.op.array.offset.y, end.op.array.offset.z};
            return;
        }
        const size_t width = end.op.ptr.rowLength > 0 ? end.op.ptr.rowLength : plain.extent.width;
        memory = {end.op.ptr.ptr, width * element, width,
                  end.op.ptr.layerHeight > 0 ? end.op.ptr.layerHeight : plain.extent.height};
    };
    describe(operation.src, plain.srcArray, plain.srcPos, plain.srcPtr);
    describe(operation.dst, plain.dstArray, plain.dstPos, plain.dstPtr);
    copy3d(it, &plain, stream);
}

void requireBatch(size_t count, cudaStream_t stream) {
    requireValue(count > 0, "the batch is empty");
    requireValue(stream != cudaStreamLegacy && (stream || defaultStream() != cudaStreamLegacy),
                 "a batch cannot go on the default stream");
}

} // namespace

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
    return call([&](Runtime& it) { copy(it, rowsAt(to), rowsAt(from), {bytes, 1, 1}, kind, {}); });
}
cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
    return call([&](Runtime& it) { copy(it, rowsAt(to), rowsAt(from), {bytes, 1, 1}, kind, stream); });
}
cudaError_t cudaMemcpyPeer(void* to, int toDevice, const void* from, int fromDevice, size_t bytes) {
    return call([&](Runtime& it) {
        for (const int device : {toDevice, fromDevice}) requireDevice(device);
        copy(it, rowsAt(to), rowsAt(from), {bytes, 1, 1}, cudaMemcpyDeviceToDevice, {});
    });
}
cudaError_t cudaMemcpyPeerAsync(void* to, int toDevice, const void* from, int fromDevice, size_t bytes,
                                cudaStream_t stream) {
    return call([&](Runtime& it) {
        for (const int device : {toDevice, fromDevice}) requireDevice(device);
        copy(it, rowsAt(to), rowsAt(from), {bytes, 1, 1}, cudaMemcpyDeviceToDevice, stream);
    });
}

cudaError_t cudaMemcpy2D(void* to, size_t toPitch, const void* from, size_t fromPitch, size_t width, size_t height,
                         cudaMemcpyKind kind) {
    return call(
        [&](Runtime& it) { copy(it, rowsAt(to, toPitch), rowsAt(from, fromPitch), {width, height, 1}, kind, {}); });
}
cudaError_t cudaMemcpy2DAsync(void* to, size_t toPitch, const void* from, size_t fromPitch, size_t width, size_t height,
                              cudaMemcpyKind kind, cudaStream_t stream) {
    return call(
        [&](Runtime& it) { copy(it, rowsAt(to, toPitch), rowsAt(from, fromPitch), {width, height, 1}, kind, stream); });
}
cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* parameters) {
    return call([&](Runtime& it) { copy3d(it, parameters, {}); });
}
cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* parameters, cudaStream_t stream) {
    return call([&](Runtime& it) { copy3d(it, parameters, stream); });
}
cudaError_t cudaMemcpy3DPeer(const cudaMemcpy3DPeerParms* parameters) {
    return call([&](Runtime& it) { copy3dAmongPeers(it, parameters, {}); });
}
cudaError_t cudaMemcpy3DPeerAsync(const cudaMemcpy3DPeerParms* parameters, cudaStream_t stream) {
    return call([&](Runtime& it) { copy3dAmongPeers(it, parameters, stream); });
}

// A batch's attributes are hints, or allow orders that the stream's own order satisfies.
cudaError_t cudaMemcpyBatchAsync(void* const* to, const void* const* from, const size_t* bytes, size_t count,
                                 cudaMemcpyAttributes*, size_t*, size_t, cudaStream_t stream) {
    return call([&](Runtime& it) {
        requireBatch(count, stream);
        requireValue(to && from && bytes, "one of its lists is a null pointer");
        for (size_t k = 0; k < count; ++k)
            copy(it, rowsAt(to[k]), rowsAt(from[k]), {bytes[k], 1, 1}, cudaMemcpyDefault, stream);
    });
}
cudaError_t cudaMemcpy3DBatchAsync(size_t count, cudaMemcpy3DBatchOp* operations, unsigned long long,
                                   cudaStream_t stream) {
    return call([&](Runtime& it) {
        requireBatch(count, stream);
        for (const auto& operation : std::span(&result(operations), count)) copyOfBatch(it, operation, stream);
    });
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset, cudaMemcpyKind kind) {
    return call([&](Runtime& it) { toSymbol(it, symbol, from, bytes, offset, kind, {}); });
}
cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes, size_t offset,
                                    cudaMemcpyKind kind, cudaStream_t stream) {
    return call([&](Runtime& it) { toSymbol(it, symbol, from, bytes, offset, kind, stream); });
}
cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind) {
    return call([&](Runtime& it) { fromSymbol(it, to, symbol, bytes, offset, kind, {}); });
}
cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind,
                                      cudaStream_t stream) {
    return call([&](Runtime& it) { fromSymbol(it, to, symbol, bytes, offset, kind, stream); });
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t bytes, cudaMemcpyKind kind) {
    return call([&](Runtime& it) { copy(it, runInArray(it, to, x, y, bytes), rowsAt(from), {bytes, 1, 1}, kind, {}); });
}
cudaError_t cudaMemcpyToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from, size_t bytes,
                                   cudaMemcpyKind kind, cudaStream_t stream) {
    return call(
        [&](Runtime& it) { copy(it, runInArray(it, to, x, y, bytes), rowsAt(from), {bytes, 1, 1}, kind, stream); });
}
cudaError_t cudaMemcpyFromArray(void* to, cudaArray_const_t from, size_t x, size_t y, size_t bytes,
                                cudaMemcpyKind kind) {
    return call([&](Runtime& it) { copy(it, rowsAt(to), runInArray(it, from, x, y, bytes), {bytes, 1, 1}, kind, {}); });
}
cudaError_t cudaMemcpyFromArrayAsync(void* to, cudaArray_const_t from, size_t x, size_t y, size_t bytes,
                                     cudaMemcpyKind kind, cudaStream_t stream) {
    return call(
        [&](Runtime& it) { copy(it, rowsAt(to), runInArray(it, from, x, y, bytes), {bytes, 1, 1}, kind, stream); });
}
cudaError_t cudaMemcpyArrayToArray(cudaArray_t to, size_t toX, size_t toY, cudaArray_const_t from, size_t fromX,
                                   size_t fromY, size_t bytes, cudaMemcpyKind kind) {
    return call([&](Runtime& it) {
        copy(it, runInArray(it, to, toX, toY, bytes), runInArray(it, from, fromX, fromY, bytes), {bytes, 1, 1}, kind,
             {});
    });
}
cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t to, size_t toX, size_t toY, cudaArray_const_t from, size_t fromX,
                                     size_t fromY, size_t width, size_t height, cudaMemcpyKind kind) {
    return call([&](Runtime& it) {
        copy(it, inArray(it, to, toX, toY, width, height), inArray(it, from, fromX, fromY, width, height),
             {width, height, 1}, kind, {});
    });
}
cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch, size_t width,
                                size_t height, cudaMemcpyKind kind) {
    return call([&](Runtime& it) {
        copy(it, inArray(it, to, x, y, width, height), rowsAt(from, pitch), {width, height, 1}, kind, {});
    });
}
cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch, size_t width,
                                     size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
    return call([&](Runtime& it) {
        copy(it, inArray(it, to, x, y, width, height), rowsAt(from, pitch), {width, height, 1}, kind, stream);
    });
}
cudaError_t cudaMemcpy2DFromArray(void* to, size_t pitch, cudaArray_const_t from, size_t x, size_t y, size_t width,
                                  size_t height, cudaMemcpyKind kind) {
    return call([&](Runtime& it) {
        copy(it, rowsAt(to, pitch), inArray(it, from, x, y, width, height), {width, height, 1}, kind, {});
    });
}
cudaError_t cudaMemcpy2DFromArrayAsync(void* to, size_t pitch, cudaArray_const_t from, size_t x, size_t y, size_t width,
                                       size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
    return call([&](Runtime& it) {
        copy(it, rowsAt(to, pitch), inArray(it, from, x, y, width, height), {width, height, 1}, kind, stream);
    });
}

cudaError_t cudaMemset(void* to, int value, size_t bytes) {
    return call([&](Runtime& it) { fill(it, rowsAt(to), value, {bytes, 1, 1}, {}); });
}
cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t stream) {
    return call([&](Runtime& it) { fill(it, rowsAt(to), value, {bytes, 1, 1}, stream); });
}
cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t height) {
    return call([&](Runtime& it) { fill(it, rowsAt(to, pitch), value, {width, height, 1}, {}); });
}
cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height, cudaStream_t stream) {
    return call([&](Runtime& it) { fill(it, rowsAt(to, pitch), value, {width, height, 1}, stream); });
}
cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent extent) {
    return call([&](Runtime& it) { fill(it, inPitched(to), value, extent, {}); });
}
cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent extent, cudaStream_t stream) {
    return call([&](Runtime& it) { fill(it, inPitched(to), value, extent, stream); });
}
