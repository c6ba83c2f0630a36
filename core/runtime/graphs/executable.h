#pragma once

#include "core/runtime/checks/stream_order.h"
#include "core/runtime/graphs/plan.h"

namespace gg::runtime {

/// A graph that is ready to launch. It has its own copy of the nodes.
struct Executable : Alive<Executable, cudaGraphExec_t> {
    Executable(const Graph& original, const std::string& name, unsigned long long givenFlags)
        : graph(original.clone()), plan(*graph, name), flags(givenFlags) {}

    static const char* whyUnknown() { return translated("the graph was never instantiated, or has been destroyed"); }
    /// Takes the parameters of a graph of the same form. If the form differs, nothing changes, and the result says how.
    cudaGraphExecUpdateResultInfo update(const Graph& other);

    std::unique_ptr<Graph> graph;
    Plan plan;
    unsigned long long flags;
    /// Of its latest launch, which the next one must wait for
    std::optional<StreamPoint> end;
};

/// Gives a graph the parameters of another of the same form, as `Executable::update` does.
cudaGraphExecUpdateResultInfo updateGraph(Graph& graph, const Graph& other);

} // namespace gg::runtime
