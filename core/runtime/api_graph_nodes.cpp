// Adding nodes to a graph, and their parameters.
#include "core/runtime/call.h"
#include "core/runtime/graphs/node_parameters.h"
#include "core/runtime/transfers.h"

using namespace gg;
using namespace gg::runtime;

namespace {

/// Where a call puts a new node.
struct NewNode {
    cudaGraphNode_t* handle;
    cudaGraph_t graph;
    const cudaGraphNode_t* after;
    size_t count;

    Node& add(Runtime& it, Node::Action action) const {
        Graph& within = Graph::at(graph);
        cudaGraphNode_t& given = result(handle);
        Node& node = within.add(std::move(action), within.nodesAt(after, count), it.site().place);
        given = node.handle();
        return node;
    }
};

/// The node itself, or its copy in a graph that is ready to launch.
Node& nodeToChange(cudaGraphNode_t node, std::optional<cudaGraphExec_t> executable) {
    if (!executable) return Node::at(node);
    Executable::at(*executable).plan.touch();
    return Executable::at(*executable).graph->copyOf(Node::at(node));
}

/// A kernel's node keeps the attributes that the program has given it.
void applyAttributes(Runtime& it, Node& node) {
    if (node.attributes.empty()) return;
    cudaKernelNodeParams own;
    describe(node, own);
    LaunchRequest request{own.func, shapeOf(own.gridDim, own.blockDim, own.sharedMemBytes), own.kernelParams};
    for (const auto& [attribute, value] : node.attributes) request.take(attribute, value);
    node.action = it.checkLaunch(request);
}

void change(Runtime& it, cudaGraphNode_t handle, Node::Action action, std::optional<cudaGraphExec_t> executable = {}) {
    Node& node = nodeToChange(handle, executable);
    const Node changed(node.graph, std::move(action), {});
    requireType(node, changed.type());
    node.action = changed.action;
    applyAttributes(it, node);
}

Graph& childOf(Node& node) {
    requireValue(node.as<Node::Child>() != nullptr, "the node does not hold a graph that the program has made");
    return *node.inner[0];
}

void changeChild(cudaGraphNode_t node, cudaGraph_t graph, std::optional<cudaGraphExec_t> executable) {
    requireValue(updateGraph(childOf(nodeToChange(node, executable)), Graph::at(graph)).result ==
                     cudaGraphExecUpdateSuccess,
                 "the new graph has another form than the node's own");
}

void changeAny(Runtime& it, cudaGraphNode_t node, const cudaGraphNodeParams& given,
               std::optional<cudaGraphExec_t> executable) {
    if (given.type == cudaGraphNodeTypeGraph) return changeChild(node, given.graph.graph, executable);
    change(it, node, actionOf(it, given), executable);
}

void* addAllocation(Runtime& it, const NewNode& place, const cudaMemPoolProps& pool, size_t bytes) {
    requireValue(kindOf(pool.location, pool.allocType) == MemoryKind::Device && bytes > 0,
                 "it must allocate some bytes on the device");
    const auto memory = it.graphs.allocate(bytes);
    place.add(it, Node::MemoryStep{memory, true});
    return memory->address;
}

void addChoice(Runtime& it, const NewNode& place, cudaConditionalNodeParams& given) {
    auto* const value = std::bit_cast<char*>(given.handle);
    requireValue(it.allocations.find(value) != nullptr, "the handle is not from cudaGraphConditionalHandleCreate");
    requireValue(given.type <= cudaGraphCondTypeSwitch, "{} is not a type of condition", static_cast<int>(given.type));
    const unsigned mostBodies = std::array{2U, 1U, 1024U}.at(given.type);
    requireValue(given.size >= 1 && given.size <= mostBodies,
                 "it asks for {} bodies, and this type of node has from 1 to {}", given.size, mostBodies);
    Node& node = place.add(it, Node::Choice{value, given.type});
    while (node.inner.size() < given.size)
        node.lentBodies.push_back(node.inner.emplace_back(std::make_unique<Graph>())->handle());
    given.phGraph_out = node.lentBodies.data();
}

Node::Action copyToSymbol(Runtime& it, const void* symbol, const void* from, size_t bytes, size_t offset,
                          cudaMemcpyKind kind) {
    return copyAction(it, inSymbol(it, symbol, offset, bytes), rowsAt(from), bytes, kind);
}
Node::Action copyFromSymbol(Runtime& it, void* to, const void* symbol, size_t bytes, size_t offset,
                            cudaMemcpyKind kind) {
    return copyAction(it, rowsAt(to), inSymbol(it, symbol, offset, bytes), bytes, kind);
}

template <class Step> Step& stepOf(cudaGraphNode_t node, cudaGraphNodeType type) {
    requireType(Node::at(node), type);
    return *Node::at(node).as<Step>();
}

} // namespace

// Each of these has three calls: one adds a node, one changes it, and one changes it in a graph that is ready to
// launch. NOLINTBEGIN(bugprone-macro-parentheses): these are declarations
#define GG_NODE_CALLS(Add, Change, action, ...)                                                                        \
    cudaError_t cudaGraphAdd##Add(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,              \
                                  size_t count, __VA_ARGS__) {                                                         \
        return call([&](Runtime& it) { NewNode{node, graph, after, count}.add(it, action); });                         \
    }                                                                                                                  \
    cudaError_t cudaGraph##Change(cudaGraphNode_t node, __VA_ARGS__) {                                                 \
        return call([&](Runtime& it) { change(it, node, action); });                                                   \
    }                                                                                                                  \
    cudaError_t cudaGraphExec##Change(cudaGraphExec_t executable, cudaGraphNode_t node, __VA_ARGS__) {                 \
        return call([&](Runtime& it) { change(it, node, action, executable); });                                       \
    }
// NOLINTEND(bugprone-macro-parentheses)

GG_NODE_CALLS(KernelNode, KernelNodeSetParams, actionOf(it, result(given)), const cudaKernelNodeParams* given)
GG_NODE_CALLS(MemcpyNode, MemcpyNodeSetParams, actionOf(it, result(given)), const cudaMemcpy3DParms* given)
GG_NODE_CALLS(MemsetNode, MemsetNodeSetParams, actionOf(it, result(given)), const cudaMemsetParams* given)
GG_NODE_CALLS(HostNode, HostNodeSetParams, actionOf(it, result(given)), const cudaHostNodeParams* given)
GG_NODE_CALLS(MemcpyNode1D, MemcpyNodeSetParams1D, copyAction(it, rowsAt(to), rowsAt(from), bytes, kind), void* to,
              const void* from, size_t bytes, cudaMemcpyKind kind)
GG_NODE_CALLS(MemcpyNodeToSymbol, MemcpyNodeSetParamsToSymbol, copyToSymbol(it, symbol, from, bytes, offset, kind),
              const void* symbol, const void* from, size_t bytes, size_t offset, cudaMemcpyKind kind)
GG_NODE_CALLS(MemcpyNodeFromSymbol, MemcpyNodeSetParamsFromSymbol, copyFromSymbol(it, to, symbol, bytes, offset, kind),
              void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind)
GG_NODE_CALLS(EventRecordNode, EventRecordNodeSetEvent, eventAction(it, event, true), cudaEvent_t event)
GG_NODE_CALLS(EventWaitNode, EventWaitNodeSetEvent, eventAction(it, event, false), cudaEvent_t event)

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                  size_t count) {
    return call([&](Runtime& it) { NewNode{node, graph, after, count}.add(it, {}); });
}
cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                       size_t count, cudaGraph_t child) {
    return call([&](Runtime& it) {
        auto copy = Graph::at(child).clone();
        NewNode{node, graph, after, count}.add(it, Node::Child()).inner.push_back(std::move(copy));
    });
}
cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                     size_t count, cudaMemAllocNodeParams* given) {
    return call([&](Runtime& it) {
        const cudaMemPoolProps& pool = result(given).poolProps;
        given->dptr = addAllocation(it, {node, graph, after, count}, pool, given->bytesize);
    });
}
cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                    size_t count, void* address) {
    return call([&](Runtime& it) { NewNode{node, graph, after, count}.add(it, freeingAction(it, address)); });
}
cudaError_t cudaGraphAddNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                             const cudaGraphEdgeData*, size_t count, cudaGraphNodeParams* given) {
    return call([&](Runtime& it) {
        const NewNode place{node, graph, after, count};
        if (result(given).type == cudaGraphNodeTypeConditional) {
            addChoice(it, place, given->conditional);
        } else if (given->type == cudaGraphNodeTypeMemAlloc) {
            given->alloc.dptr = addAllocation(it, place, given->alloc.poolProps, given->alloc.bytesize);
        } else if (given->type == cudaGraphNodeTypeGraph) {
            auto [child, ownership] = given->graph;
            auto own = ownership == cudaGraphChildGraphOwnershipMove ? it.graphs.take(child) : Graph::at(child).clone();
            place.add(it, Node::Child()).inner.push_back(std::move(own));
        } else {
            place.add(it, actionOf(it, *given));
        }
    });
}
cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle* handle, cudaGraph_t graph, unsigned value,
                                             unsigned flags) {
    return call([&](Runtime& it) {
        requireFlagsAmong(flags, cudaGraphCondAssignDefault);
        const Switch& added = Graph::at(graph).switches.emplace_back(
            Switch{it.graphs.addSwitch(), flags != 0 ? std::optional(value) : std::nullopt});
        result(handle) = std::bit_cast<cudaGraphConditionalHandle>(added.address);
    });
}

cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node, cudaGraphNodeParams* given) {
    return call([&](Runtime& it) { changeAny(it, node, result(given), {}); });
}
cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node, cudaGraphNodeParams* given) {
    return call([&](Runtime& it) { changeAny(it, node, result(given), executable); });
}
cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node, cudaGraph_t child) {
    return call([&](Runtime&) { changeChild(node, child, executable); });
}
cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node, unsigned isEnabled) {
    return call([&](Runtime&) {
        requireValue(Node::at(node).type() <= cudaGraphNodeTypeMemset,
                     "only kernels, copies and fills can be switched off");
        nodeToChange(node, executable).isEnabled = isEnabled != 0;
    });
}
cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node, unsigned* isEnabled) {
    return call([&](Runtime&) {
        result(isEnabled) = Executable::at(executable).graph->copyOf(Node::at(node)).isEnabled ? 1 : 0;
    });
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* type) {
    return call([&](Runtime&) { result(type) = Node::at(node).type(); });
}
cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams* told) {
    return call([&](Runtime&) { describe(Node::at(node), result(told)); });
}
cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, cudaMemcpy3DParms* told) {
    return call([&](Runtime&) { describe(Node::at(node), result(told)); });
}
cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, cudaMemsetParams* told) {
    return call([&](Runtime&) { describe(Node::at(node), result(told)); });
}
cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node, cudaHostNodeParams* told) {
    return call([&](Runtime&) { describe(Node::at(node), result(told)); });
}
cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t* child) {
    return call([&](Runtime&) { result(child) = childOf(Node::at(node)).handle(); });
}
cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event) {
    return call([&](Runtime&) { result(event) = stepOf<Node::EventStep>(node, cudaGraphNodeTypeEventRecord).event; });
}
cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event) {
    return call([&](Runtime&) { result(event) = stepOf<Node::EventStep>(node, cudaGraphNodeTypeWaitEvent).event; });
}
cudaError_t cudaGraphMemAllocNodeGetParams(cudaGraphNode_t node, cudaMemAllocNodeParams* told) {
    return call([&](Runtime&) {
        const GraphMemory& memory = *stepOf<Node::MemoryStep>(node, cudaGraphNodeTypeMemAlloc).memory;
        result(told) = {
            .poolProps = {.allocType = cudaMemAllocationTypePinned, .location = {cudaMemLocationTypeDevice}},
            .bytesize = memory.bytes,
            .dptr = memory.address};
    });
}
cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void* address) {
    return call([&](Runtime&) {
        result(static_cast<void**>(address)) = stepOf<Node::MemoryStep>(node, cudaGraphNodeTypeMemFree).memory->address;
    });
}

cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node, cudaLaunchAttributeID attribute,
                                            const cudaLaunchAttributeValue* value) {
    return call([&](Runtime& it) {
        requireType(Node::at(node), cudaGraphNodeTypeKernel);
        Node::at(node).attributes[attribute] = result(value);
        applyAttributes(it, Node::at(node));
    });
}
cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t node, cudaLaunchAttributeID attribute,
                                            cudaLaunchAttributeValue* value) {
    return call([&](Runtime&) {
        requireType(Node::at(node), cudaGraphNodeTypeKernel);
        result(value) = Node::at(node).attributes[attribute];
    });
}
cudaError_t cudaGraphKernelNodeCopyAttributes(cudaGraphNode_t to, cudaGraphNode_t from) {
    return call([&](Runtime& it) {
        for (auto* node : {to, from}) requireType(Node::at(node), cudaGraphNodeTypeKernel);
        Node::at(to).attributes = Node::at(from).attributes;
        applyAttributes(it, Node::at(to));
    });
}
