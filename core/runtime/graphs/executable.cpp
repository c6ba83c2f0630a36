#include "core/runtime/graphs/executable.h"

namespace gg::runtime {
namespace {

/// Nodes are paired in the order in which they were added.
cudaGraphExecUpdateResultInfo differenceOf(const Graph& graph, const Graph& other) {
    if (graph.nodes.size() != other.nodes.size()) return {cudaGraphExecUpdateErrorTopologyChanged};
    std::map<const Node*, const Node*> twins;
    for (std::size_t k = 0; k < graph.nodes.size(); ++k) twins[graph.nodes[k].get()] = other.nodes[k].get();
    for (const auto& own : graph.nodes) {
        const Node& twin = *twins[own.get()];
        if (own->type() != twin.type()) return {cudaGraphExecUpdateErrorNodeTypeChanged, twin.handle()};
        if (own->inner.size() != twin.inner.size() ||
            !std::ranges::equal(own->after, twin.after, {}, [&](const Node* earlier) { return twins[earlier]; }))
            return {cudaGraphExecUpdateErrorTopologyChanged, twin.handle()};
        for (std::size_t k = 0; k < own->inner.size(); ++k)
            if (const auto within = differenceOf(*own->inner[k], *twin.inner[k]);
                within.result != cudaGraphExecUpdateSuccess)
                return within;
    }
    return {cudaGraphExecUpdateSuccess};
}

void takeParameters(Graph& graph, const Graph& other) {
    graph.switches = other.switches;
    graph.userObjects = other.userObjects;
    for (std::size_t k = 0; k < graph.nodes.size(); ++k) {
        Node& own = *graph.nodes[k];
        own.action = other.nodes[k]->action;
        own.place = other.nodes[k]->place;
        for (std::size_t body = 0; body < own.inner.size(); ++body)
            takeParameters(*own.inner[body], *other.nodes[k]->inner[body]);
    }
}

} // namespace

cudaGraphExecUpdateResultInfo updateGraph(Graph& graph, const Graph& other) {
    const auto difference = differenceOf(graph, other);
    if (difference.result == cudaGraphExecUpdateSuccess) takeParameters(graph, other);
    return difference;
}

cudaGraphExecUpdateResultInfo Executable::update(const Graph& other) {
    plan.touch();
    return updateGraph(*graph, other);
}

} // namespace gg::runtime
