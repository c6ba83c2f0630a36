#include "core/runtime/graphs/node_parameters.h"

#include "core/runtime/transfers.h"

namespace gg::runtime {
namespace {

Node::Action actionOf(Runtime& runtime, const Transfer& transfer, cudaMemcpyKind kind) {
    requireValue(transfer.bytes() > 0, "the node would copy or fill no bytes");
    return runtime.checkTransfer(transfer, kind);
}

} // namespace

void requireType(const Node& node, cudaGraphNodeType type) {
    requireValue(node.type() == type, "the node is of another kind than this call is for");
}

Node::Action actionOf(Runtime& runtime, const cudaKernelNodeParams& given) {
    std::vector<void*> unpacked;
    if (given.extra) unpacked = argumentsInBuffer(given.extra, runtime.function(given.func));
    return runtime.checkLaunch({given.func, shapeOf(given.gridDim, given.blockDim, given.sharedMemBytes),
                                given.extra ? unpacked.data() : given.kernelParams});
}

Node::Action actionOf(Runtime& runtime, const cudaMemcpy3DParms& given) {
    return actionOf(runtime, transferOf(runtime, given), given.kind);
}

Node::Action actionOf(Runtime& runtime, const cudaMemsetParams& given) {
    return actionOf(runtime, fillOf(given), cudaMemcpyHostToDevice);
}

Node::Action actionOf(Runtime&, const cudaHostNodeParams& given) {
    requireValue(given.fn != nullptr, "the function is a null pointer");
    return Node::HostStep{given.fn, given.userData};
}

Node::Action copyAction(Runtime& runtime, Rows to, Rows from, std::size_t bytes, cudaMemcpyKind kind) {
    return actionOf(runtime, {to, from, bytes, 1, 1, Direction::HostToHost}, kind);
}

Node::Action eventAction(Runtime& runtime, cudaEvent_t event, bool records) {
    runtime.eventOf(event);
    return Node::EventStep{event, records};
}

Node::Action freeingAction(Runtime& runtime, const void* address) {
    const auto memory = runtime.graphs.memoryAt(address);
    if (!memory)
        throw Failure{cudaErrorInvalidValue, translated("a graph can free only what a graph has allocated"),
                      translated("Free this memory outside the graph.")};
    return Node::MemoryStep{memory, false};
}

Node::Action actionOf(Runtime& runtime, const cudaGraphNodeParams& given) {
    switch (given.type) {
    case cudaGraphNodeTypeKernel: return actionOf(runtime, std::bit_cast<cudaKernelNodeParams>(given.kernel));
    case cudaGraphNodeTypeMemcpy: return actionOf(runtime, given.memcpy.copyParams);
    case cudaGraphNodeTypeMemset: return actionOf(runtime, std::bit_cast<cudaMemsetParams>(given.memset));
    case cudaGraphNodeTypeHost: return actionOf(runtime, std::bit_cast<cudaHostNodeParams>(given.host));
    case cudaGraphNodeTypeWaitEvent: return eventAction(runtime, given.eventWait.event, false);
    case cudaGraphNodeTypeEventRecord: return eventAction(runtime, given.eventRecord.event, true);
    case cudaGraphNodeTypeMemFree: return freeingAction(runtime, given.free.dptr);
    case cudaGraphNodeTypeEmpty: return {};
    case cudaGraphNodeTypeExtSemaphoreSignal:
    case cudaGraphNodeTypeExtSemaphoreWait: throw notCovered(translated("sharing with graphics libraries"));
    default:
        throw Failure{cudaErrorInvalidValue,
                      i18n("it cannot do that for nodes of the type {}", static_cast<int>(given.type))};
    }
}

void describe(Node& node, cudaKernelNodeParams& told) {
    requireType(node, cudaGraphNodeTypeKernel);
    auto& [handle, kernel, call] = *node.as<LaunchTask>();
    node.lentArguments.clear();
    for (std::string& argument : call.arguments) node.lentArguments.push_back(argument.data());
    const auto narrow = [](const Dim3& size) { return dim3(size.x, size.y, size.z); };
    told = {const_cast<void*>(handle), narrow(call.shape.grid),
            narrow(call.shape.block),  static_cast<unsigned>(call.shape.sharedBytes),
            node.lentArguments.data(), nullptr};
}

void describe(Node& node, cudaMemcpy3DParms& told) {
    requireType(node, cudaGraphNodeTypeMemcpy);
    const Transfer& copy = node.as<CopyTask>()->transfer;
    const auto pitched = [&](const Rows& rows) {
        const std::size_t pitch = std::max(rows.pitch, copy.width);
        return cudaPitchedPtr{rows.first, pitch, copy.width, std::max(rows.slice / pitch, copy.height)};
    };
    constexpr std::array kinds{cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost, cudaMemcpyDeviceToDevice,
                               cudaMemcpyHostToHost};
    told = {.srcPtr = pitched(copy.from),
            .dstPtr = pitched(copy.to),
            .extent = {copy.width, copy.height, copy.depth},
            .kind = kinds.at(static_cast<std::size_t>(copy.direction))};
}

void describe(Node& node, cudaMemsetParams& told) {
    requireType(node, cudaGraphNodeTypeMemset);
    const Transfer& fill = node.as<CopyTask>()->transfer;
    told = {
        fill.to.first, fill.to.pitch, fill.value, static_cast<unsigned>(fill.valueBytes), fill.width / fill.valueBytes,
        fill.height};
}

void describe(Node& node, cudaHostNodeParams& told) {
    requireType(node, cudaGraphNodeTypeHost);
    told = {node.as<Node::HostStep>()->function, node.as<Node::HostStep>()->data};
}

} // namespace gg::runtime
