#pragma once

#include "core/runtime/failure.h"
#include "core/runtime/task.h"

#include <set>

namespace gg::runtime {

/// The program's handle of such an object is its address, which is checked against those that are alive.
template <class T, class Handle> class Alive {
public:
    Alive(const Alive&) = delete;
    Alive& operator=(const Alive&) = delete;

    static T& at(Handle handle) {
        auto* object = reinterpret_cast<Alive*>(handle);
        if (!all().contains(object))
            throw Failure{cudaErrorInvalidValue, T::whyUnknown(),
                          translated("Create it before this call, and destroy it only after its last use.")};
        return static_cast<T&>(*object);
    }
    Handle handle() const { return reinterpret_cast<Handle>(const_cast<Alive*>(this)); }

private:
    friend T;
    Alive() { all().insert(this); }
    ~Alive() { all().erase(this); }

    static std::set<const Alive*>& all() {
        static auto& alive = *new std::set<const Alive*>; // It outlives the program's static objects.
        return alive;
    }
};

class Graph;

/// What a graph allocates. It keeps its address from launch to launch.
struct GraphMemory {
    void* address = nullptr;
    std::size_t bytes = 0;
    std::string name;
    bool isInUse = false;
};

/// The value that a conditional node goes by. Its handle is its address on the device.
struct Switch {
    char* address = nullptr;
    std::optional<unsigned> atEachLaunch;
};

struct Node : Alive<Node, cudaGraphNode_t> {
    struct HostStep {
        cudaHostFn_t function = nullptr;
        void* data = nullptr;
    };
    struct EventStep {
        cudaEvent_t event = nullptr;
        bool records = false;
    };
    struct MemoryStep {
        std::shared_ptr<GraphMemory> memory;
        bool allocates = false;
    };
    struct Child {};
    struct Choice {
        char* value = nullptr;
        cudaGraphConditionalNodeType type{};
    };
    using Action = std::variant<std::monostate, Task, HostStep, EventStep, MemoryStep, Child, Choice>;

    Node(Graph& within, Action what, SourceLine line)
        : graph(within), action(std::move(what)), place(std::move(line)) {}

    static const char* whyUnknown() { return translated("the node was never added, or has been destroyed"); }
    cudaGraphNodeType type() const;
    /// Null if the node does something else.
    template <class Kind> Kind* as() {
        if constexpr (std::is_constructible_v<Task, Kind>)
            return std::get_if<Kind>(std::get_if<Task>(&action));
        else
            return std::get_if<Kind>(&action);
    }

    Graph& graph;
    Action action;
    SourceLine place;
    std::vector<Node*> after;
    std::vector<std::unique_ptr<Graph>> inner; ///< Of a child, or the bodies of a choice
    bool isEnabled = true;
    std::map<cudaLaunchAttributeID, cudaLaunchAttributeValue> attributes;
    std::uint64_t id = ++newestId(), copiedFrom = 0;
    /// What the program was last told of its arguments or its bodies
    std::vector<void*> lentArguments;
    std::vector<cudaGraph_t> lentBodies;

private:
    static std::uint64_t& newestId();
};

class Graph : public Alive<Graph, cudaGraph_t> {
public:
    Graph() = default;
    static const char* whyUnknown() { return translated("the graph was never created, or has been destroyed"); }

    Node& add(Node::Action action, std::vector<Node*> after, const SourceLine& place);
    void remove(const Node& node);
    std::unique_ptr<Graph> clone() const;
    /// Also looks in the graphs within. Throws Failure.
    Node& copyOf(const Node& original) const;
    /// These must be its own. Throws Failure.
    std::vector<Node*> nodesAt(const cudaGraphNode_t* handles, std::size_t count) const;
    std::vector<Node*> dependentsOf(const Node& node) const;
    /// Each after those that it depends on, and otherwise as they were added. Throws Failure if there is a cycle.
    std::vector<Node*> inOrder() const;

    std::vector<std::unique_ptr<Node>> nodes;
    std::vector<Switch> switches;
    std::multimap<cudaUserObject_t, std::shared_ptr<void>> userObjects; ///< One for each reference

private:
    Node* findCopyOf(const Node& original) const;
};

} // namespace gg::runtime
