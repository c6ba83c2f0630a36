#pragma once

#include "core/runtime/graphs/graph.h"

namespace gg::runtime {

/// The order in which a graph is launched. The device runs it part by part, and between the parts the host does what
/// only it can: functions, events and conditions. The graphs of child nodes are taken in.
struct Plan {
    struct Step {
        Node* node = nullptr;
        std::vector<int> after;
        int part = 0, branch = 0;
        bool isAwaited = false; ///< By a step of another branch
        std::vector<Plan> bodies;
    };
    struct Part {
        std::vector<int> onDevice, onHost;
        int branches = 1;
        std::shared_ptr<void> built; ///< What the device has made of it
        bool isUnchanged = false;    ///< Since its last launch
    };

    /// The graph must outlive it.
    Plan(const Graph& graph, std::string graphName);

    GraphRecord describe() const;
    /// The parameters of some node have changed.
    void touch();

    std::string name;
    std::vector<Step> steps;
    std::vector<Part> parts;
    std::vector<const Graph*> graphs; ///< Its own and its children's
    std::optional<int> record;        ///< Its number in the trace, once it has been launched

private:
    /// Returns the steps that end the graph.
    std::vector<int> addSteps(const Graph& graph, const std::vector<int>& before);
    void dealToBranches(Part& part);
};

/// Its kind and label.
GraphRecord::Node describe(Node& node);

} // namespace gg::runtime
