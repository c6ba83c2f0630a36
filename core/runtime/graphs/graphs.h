#pragma once

#include "core/runtime/graphs/executable.h"
#include "core/runtime/pools.h"

namespace gg::runtime {

class Runtime;

/// Owns the program's graphs, and what they allocate.
class Graphs {
public:
    explicit Graphs(Runtime& runtime) : runtime_(runtime) {}

    cudaGraph_t keep(std::unique_ptr<Graph> graph);
    /// Throws Failure for a graph that belongs to a node.
    std::unique_ptr<Graph> take(cudaGraph_t handle);
    cudaGraphExec_t instantiate(const Graph& graph, const std::string& name, unsigned long long flags);
    void destroy(Executable& executable);
    void clear();

    std::shared_ptr<GraphMemory> allocate(std::size_t bytes);
    /// Null if the address is not that of a graph's allocation.
    std::shared_ptr<GraphMemory> memoryAt(const void* address) const;
    void setInUse(GraphMemory& memory, bool isInUse);
    /// Frees what no graph holds and the program does not use.
    void sweep();
    char* addSwitch();

    /// The graph's number in the trace. Graphs that look alike share one.
    int numberOf(const GraphRecord& record);
    std::int64_t countLaunch(int number) { return launches_.at(number)++; }
    /// The stream for a branch of the graphs that are launched on a stream.
    int branchStream(int stream, int branch);

    Usage usage;
    /// The program's own references, and what keeps each object known while only graphs have any.
    std::multimap<cudaUserObject_t, std::shared_ptr<void>> userReferences;
    std::map<cudaUserObject_t, std::weak_ptr<void>> userObjects;

private:
    Runtime& runtime_;
    std::map<cudaGraph_t, std::unique_ptr<Graph>> graphs_;
    std::map<cudaGraphExec_t, std::unique_ptr<Executable>> executables_;
    std::map<const void*, std::shared_ptr<GraphMemory>> memory_;
    std::vector<Memory> switches_;
    std::vector<GraphRecord> records_;
    std::vector<std::int64_t> launches_;
    std::map<std::pair<int, int>, int> branchStreams_;
};

} // namespace gg::runtime
