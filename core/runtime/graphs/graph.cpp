#include "core/runtime/graphs/graph.h"

namespace gg::runtime {

std::uint64_t& Node::newestId() {
    static std::uint64_t newest = 0;
    return newest;
}

cudaGraphNodeType Node::type() const {
    if (const auto* task = std::get_if<Task>(&action)) {
        const auto* copy = std::get_if<CopyTask>(task);
        if (!copy) return std::holds_alternative<LaunchTask>(*task) ? cudaGraphNodeTypeKernel : cudaGraphNodeTypeGraph;
        return copy->transfer.direction == Direction::Fill ? cudaGraphNodeTypeMemset : cudaGraphNodeTypeMemcpy;
    }
    if (const auto* step = std::get_if<EventStep>(&action))
        return step->records ? cudaGraphNodeTypeEventRecord : cudaGraphNodeTypeWaitEvent;
    if (const auto* step = std::get_if<MemoryStep>(&action))
        return step->allocates ? cudaGraphNodeTypeMemAlloc : cudaGraphNodeTypeMemFree;
    if (std::holds_alternative<HostStep>(action)) return cudaGraphNodeTypeHost;
    if (std::holds_alternative<Child>(action)) return cudaGraphNodeTypeGraph;
    return std::holds_alternative<Choice>(action) ? cudaGraphNodeTypeConditional : cudaGraphNodeTypeEmpty;
}

Node& Graph::add(Node::Action action, std::vector<Node*> after, const SourceLine& place) {
    Node& node = *nodes.emplace_back(std::make_unique<Node>(*this, std::move(action), place));
    node.after = std::move(after);
    return node;
}

void Graph::remove(const Node& node) {
    for (const auto& other : nodes) std::erase(other->after, &node);
    nodes.erase(std::ranges::find(nodes, &node, &std::unique_ptr<Node>::get));
}

std::unique_ptr<Graph> Graph::clone() const {
    auto copy = std::make_unique<Graph>();
    copy->switches = switches;
    copy->userObjects = userObjects;
    std::map<const Node*, Node*> twins;
    for (const auto& node : nodes) {
        Node& twin = *(twins[node.get()] = &copy->add(node->action, node->after, node->place));
        twin.attributes = node->attributes;
        twin.copiedFrom = node->id;
        for (const auto& graph : node->inner) twin.inner.push_back(graph->clone());
    }
    for (const auto& twin : copy->nodes)
        for (Node*& earlier : twin->after) earlier = twins[earlier];
    return copy;
}

Node* Graph::findCopyOf(const Node& original) const {
    for (const auto& node : nodes) {
        if (node->copiedFrom == original.id) return node.get();
        for (const auto& graph : node->inner)
            if (Node* found = graph->findCopyOf(original)) return found;
    }
    return nullptr;
}

Node& Graph::copyOf(const Node& original) const {
    Node* found = findCopyOf(original);
    requireValue(found != nullptr, "the node was not in the graph that this one was made from");
    return *found;
}

std::vector<Node*> Graph::nodesAt(const cudaGraphNode_t* handles, std::size_t count) const {
    std::vector<Node*> found;
    for (auto* handle : listOf(handles, count)) {
        Node& node = Node::at(handle);
        requireValue(&node.graph == this, "it names a node of another graph");
        requireValue(std::ranges::count(found, &node) == 0, "it names a node twice");
        found.push_back(&node);
    }
    return found;
}

std::vector<Node*> Graph::dependentsOf(const Node& node) const {
    std::vector<Node*> found;
    for (const auto& other : nodes)
        if (std::ranges::count(other->after, &node) > 0) found.push_back(other.get());
    return found;
}

std::vector<Node*> Graph::inOrder() const {
    std::map<const Node*, std::vector<Node*>> dependents;
    std::map<const Node*, std::size_t> awaited;
    std::map<std::uint64_t, Node*> ready;
    for (const auto& node : nodes) {
        awaited[node.get()] = node->after.size();
        if (node->after.empty()) ready[node->id] = node.get();
        for (const Node* earlier : node->after) dependents[earlier].push_back(node.get());
    }
    std::vector<Node*> order;
    while (!ready.empty())
        for (Node* later : dependents[order.emplace_back(ready.extract(ready.begin()).mapped())])
            if (--awaited[later] == 0) ready[later->id] = later;
    if (order.size() < nodes.size())
        throw Failure{cudaErrorInvalidValue, translated("some of the graph's nodes wait for each other in a circle"),
                      translated("Remove the dependency that points back. A graph can only go forwards.")};
    return order;
}

} // namespace gg::runtime
