// Graphs as a whole: their form, their launches, and what they own.
#include "core/runtime/call.h"
#include "core/runtime/graphs/replay.h"

#include <fstream>
#include <iomanip>

using namespace gg;
using namespace gg::runtime;

namespace {

/// Without a list, the program only asks how long it would be.
void giveNodes(const std::vector<Node*>& nodes, cudaGraphNode_t* list, size_t* count,
               cudaGraphEdgeData* edges = nullptr) {
    for (size_t k = 0; list && k < result(count); ++k) {
        list[k] = k < nodes.size() ? nodes[k]->handle() : nullptr;
        if (edges) edges[k] = {};
    }
    result(count) = list ? std::min(*count, nodes.size()) : nodes.size();
}

std::vector<Node*> nodesOf(cudaGraph_t graph, bool areOnlyRoots) {
    std::vector<Node*> nodes;
    for (const auto& node : Graph::at(graph).nodes)
        if (!areOnlyRoots || node->after.empty()) nodes.push_back(node.get());
    return nodes;
}

/// An edge's data only lets the later node start sooner, so it is passed over.
void setEdges(cudaGraph_t handle, const cudaGraphNode_t* from, const cudaGraphNode_t* to, size_t count, bool adds) {
    const Graph& graph = Graph::at(handle);
    for (size_t k = 0; k < count; ++k) {
        const std::array ends{listOf(from, count)[k], listOf(to, count)[k]};
        const auto nodes = graph.nodesAt(ends.data(), ends.size());
        auto& after = nodes[1]->after;
        if (!adds) {
            requireValue(std::erase(after, nodes[0]) > 0, "the graph has no such dependency");
            continue;
        }
        requireValue(std::ranges::count(after, nodes[0]) == 0, "the graph has this dependency already");
        after.push_back(nodes[0]);
    }
}

cudaGraphExec_t instantiate(Runtime& it, cudaGraph_t graph, unsigned long long flags) {
    requireFlagsAmong(flags, 0xf);
    if ((flags & cudaGraphInstantiateFlagDeviceLaunch) != 0)
        throw notCovered(translated("launching graphs from kernels"));
    return it.graphs.instantiate(Graph::at(graph), it.site().nameOf(1, translated("graph")), flags);
}

std::uint64_t& graphMemoryFigure(Runtime& it, int device, cudaGraphMemAttributeType attribute) {
    requireDevice(device);
    requireValue(attribute <= cudaGraphMemAttrReservedMemHigh, "there is no attribute {}", static_cast<int>(attribute));
    Usage& usage = it.graphs.usage;
    return *std::array{&usage.used, &usage.mostUsed, &usage.reserved, &usage.mostReserved}.at(attribute);
}

using References = std::multimap<cudaUserObject_t, std::shared_ptr<void>>;

void retain(Runtime& it, References& references, cudaUserObject_t object, unsigned count) {
    const auto life = it.graphs.userObjects[object].lock();
    requireValue(life != nullptr, "the object was never created, or has been destroyed");
    while (count-- > 0) references.emplace(object, life);
}

void releaseReferences(References& references, cudaUserObject_t object, unsigned count) {
    requireValue(references.count(object) >= count, "it gives up {} references, and has {}", count,
                 references.count(object));
    while (count-- > 0) references.erase(references.find(object));
}

} // namespace

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags) {
    return call([&](Runtime& it) {
        requireFlagsAmong(flags, 0);
        result(graph) = it.graphs.keep(std::make_unique<Graph>());
    });
}
cudaError_t cudaGraphClone(cudaGraph_t* copy, cudaGraph_t graph) {
    return call([&](Runtime& it) { result(copy) = it.graphs.keep(Graph::at(graph).clone()); });
}
cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
    return call([&](Runtime& it) {
        it.captures.refuseDestroying(Graph::at(graph));
        it.graphs.take(graph);
        it.graphs.sweep();
    });
}
cudaError_t cudaGraphDestroyNode(cudaGraphNode_t handle) {
    return call([&](Runtime& it) {
        const Node& node = Node::at(handle);
        it.captures.refuseDestroying(node.graph);
        node.graph.remove(node);
    });
}
cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t* found, cudaGraphNode_t original, cudaGraph_t copy) {
    return call([&](Runtime&) { result(found) = Graph::at(copy).copyOf(Node::at(original)).handle(); });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
    return call([&](Runtime&) { giveNodes(nodesOf(graph, false), nodes, count); });
}
cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
    return call([&](Runtime&) { giveNodes(nodesOf(graph, true), nodes, count); });
}
cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to, cudaGraphEdgeData* edges,
                              size_t* count) {
    return call([&](Runtime&) {
        std::vector<Node*> starts;
        std::vector<Node*> ends;
        for (Node* node : nodesOf(graph, false)) {
            starts.insert(starts.end(), node->after.begin(), node->after.end());
            ends.resize(starts.size(), node);
        }
        size_t room = result(count);
        giveNodes(starts, from, &room, edges);
        giveNodes(ends, to, count);
    });
}
cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes, cudaGraphEdgeData* edges,
                                         size_t* count) {
    return call([&](Runtime&) { giveNodes(Node::at(node).after, nodes, count, edges); });
}
cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t* nodes, cudaGraphEdgeData* edges,
                                           size_t* count) {
    return call([&](Runtime&) { giveNodes(Node::at(node).graph.dependentsOf(Node::at(node)), nodes, count, edges); });
}
cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                                     const cudaGraphEdgeData*, size_t count) {
    return call([&](Runtime&) { setEdges(graph, from, to, count, true); });
}
cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                                        const cudaGraphEdgeData*, size_t count) {
    return call([&](Runtime&) { setEdges(graph, from, to, count, false); });
}

cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char* path, unsigned) {
    return call([&](Runtime&) {
        const auto nodes = nodesOf(graph, false);
        std::ofstream file(&result(path));
        file << "digraph {\n";
        for (Node* node : nodes) {
            file << node->id << " [label=" << std::quoted(describe(*node).label) << "];\n";
            for (const Node* earlier : node->after) file << earlier->id << " -> " << node->id << ";\n";
        }
        require((file << "}\n").flush().good(), cudaErrorOperatingSystem, "it cannot write to {}", path);
    });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph, unsigned long long flags) {
    return call([&](Runtime& it) { result(executable) = instantiate(it, graph, flags); });
}
cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph, unsigned long long flags) {
    return call([&](Runtime& it) { result(executable) = instantiate(it, graph, flags); }, "cudaGraphInstantiate");
}
cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t* executable, cudaGraph_t graph,
                                           cudaGraphInstantiateParams* given) {
    return call([&](Runtime& it) {
        result(given).errNode_out = nullptr;
        given->result_out = cudaGraphInstantiateError;
        result(executable) = instantiate(it, graph, given->flags);
        given->result_out = cudaGraphInstantiateSuccess;
    });
}
cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t executable, unsigned long long* flags) {
    return call([&](Runtime&) { result(flags) = Executable::at(executable).flags & ~cudaGraphInstantiateFlagUpload; });
}
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
    return call([&](Runtime& it) { it.graphs.destroy(Executable::at(executable)); });
}

// Programs try an update, and instantiate anew if it fails. That is no mistake, so it gets no finding.
cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph, cudaGraphExecUpdateResultInfo* outcome) {
    return call([&](Runtime&) {
        result(outcome) = {cudaGraphExecUpdateError};
        *outcome = Executable::at(executable).update(Graph::at(graph));
        if (outcome->result != cudaGraphExecUpdateSuccess)
            throw Failure{.code = cudaErrorGraphExecUpdateFailure, .isUntold = true};
    });
}

cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t stream) {
    return call([&](Runtime& it) {
        Executable::at(executable);
        it.streamOf(stream);
    });
}
cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
    return call([&](Runtime& it) {
        Executable& launched = Executable::at(executable);
        const int number = it.streamOf(stream).number;
        if (!it.captures.holds(number)) return replay(it, launched, stream);
        it.captures.add(number, Node::Child(), it.site().place).inner.push_back(launched.graph->clone());
    });
}

cudaError_t cudaDeviceGraphMemTrim(int device) {
    return call([&](Runtime& it) {
        requireDevice(device);
        it.graphs.usage.trimTo(0);
    });
}
cudaError_t cudaDeviceGetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute, void* value) {
    return call(
        [&](Runtime& it) { result(static_cast<std::uint64_t*>(value)) = graphMemoryFigure(it, device, attribute); });
}
cudaError_t cudaDeviceSetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute, void* value) {
    return call([&](Runtime& it) {
        requireValue((attribute == cudaGraphMemAttrUsedMemHigh || attribute == cudaGraphMemAttrReservedMemHigh) &&
                         result(static_cast<std::uint64_t*>(value)) == 0,
                     "only a peak can be set, and only to 0");
        graphMemoryFigure(it, device, attribute) = 0;
    });
}

cudaError_t cudaUserObjectCreate(cudaUserObject_t* object, void* data, cudaHostFn_t destroy, unsigned count,
                                 unsigned flags) {
    return call([&](Runtime& it) {
        requireValue(destroy && count > 0 && flags == cudaUserObjectNoDestructorSync,
                     "it needs a function, a reference, and the flag cudaUserObjectNoDestructorSync");
        result(object) = it.newHandle<cudaUserObject_t>();
        const std::shared_ptr<void> life(*object, [=](void*) { runCallback([&] { destroy(data); }); });
        it.graphs.userObjects[*object] = life;
        retain(it, it.graphs.userReferences, *object, count);
    });
}
cudaError_t cudaUserObjectRetain(cudaUserObject_t object, unsigned count) {
    return call([&](Runtime& it) { retain(it, it.graphs.userReferences, object, count); });
}
cudaError_t cudaUserObjectRelease(cudaUserObject_t object, unsigned count) {
    return call([&](Runtime& it) { releaseReferences(it.graphs.userReferences, object, count); });
}
cudaError_t cudaGraphRetainUserObject(cudaGraph_t graph, cudaUserObject_t object, unsigned count, unsigned flags) {
    return call([&](Runtime& it) {
        requireFlagsAmong(flags, cudaGraphUserObjectMove);
        retain(it, Graph::at(graph).userObjects, object, count);
        if (flags == cudaGraphUserObjectMove) releaseReferences(it.graphs.userReferences, object, count);
    });
}
cudaError_t cudaGraphReleaseUserObject(cudaGraph_t graph, cudaUserObject_t object, unsigned count) {
    return call([&](Runtime&) { releaseReferences(Graph::at(graph).userObjects, object, count); });
}
