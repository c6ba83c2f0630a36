#include "core/runtime/graphs/graphs.h"

#include "core/runtime/log.h"
#include "core/runtime/runtime.h"

namespace gg::runtime {

cudaGraph_t Graphs::keep(std::unique_ptr<Graph> graph) {
    auto* const handle = graph->handle();
    graphs_[handle] = std::move(graph);
    return handle;
}

std::unique_ptr<Graph> Graphs::take(cudaGraph_t handle) {
    Graph::at(handle);
    requireValue(graphs_.contains(handle), "the graph belongs to a node or to a capture");
    return std::move(graphs_.extract(handle).mapped());
}

cudaGraphExec_t Graphs::instantiate(const Graph& graph, const std::string& name, unsigned long long flags) {
    auto executable = std::make_unique<Executable>(graph, name, flags);
    auto* const handle = executable->handle();
    executables_[handle] = std::move(executable);
    return handle;
}

void Graphs::destroy(Executable& executable) {
    if (executable.end && !runtime_.device().isPreset()) runtime_.streams->await(executable.end->marker);
    executables_.erase(executable.handle());
    sweep();
}

void Graphs::clear() {
    executables_.clear();
    graphs_.clear();
    memory_.clear();
    switches_.clear();
    usage = {};
}

std::shared_ptr<GraphMemory> Graphs::allocate(std::size_t bytes) {
    void* const address = runtime_.allocate(bytes, MemoryKind::Device);
    return memory_[address] =
               std::make_shared<GraphMemory>(GraphMemory{address, bytes, runtime_.allocations.find(address)->name});
}

std::shared_ptr<GraphMemory> Graphs::memoryAt(const void* address) const {
    return memory_.contains(address) ? memory_.at(address) : nullptr;
}

void Graphs::setInUse(GraphMemory& memory, bool isInUse) {
    if (std::exchange(memory.isInUse, isInUse) == isInUse) return;
    if (isInUse)
        usage.add(memory.bytes);
    else
        usage.used -= memory.bytes;
}

void Graphs::sweep() {
    std::erase_if(memory_, [&](const auto& entry) {
        const bool isDone = !entry.second->isInUse && entry.second.use_count() == 1;
        if (isDone) runtime_.release(*runtime_.allocations.find(entry.first));
        return isDone;
    });
}

char* Graphs::addSwitch() {
    const std::string name = translated("a graph's condition");
    const Memory& memory =
        switches_.emplace_back(runtime_.streams->allocate(sizeof(unsigned), MemoryKind::Device, name));
    runtime_.allocations.add({name, MemoryKind::Device, memory.bytes()});
    return memory.pointer.get();
}

int Graphs::numberOf(const GraphRecord& record) {
    const auto number = static_cast<int>(std::ranges::find(records_, record) - records_.begin());
    if (number < std::ssize(records_)) return number;
    writeToLog(records_.emplace_back(record));
    launches_.push_back(0);
    return number;
}

int Graphs::branchStream(int stream, int branch) {
    if (branch == 0) return stream;
    const auto [place, isNew] = branchStreams_.try_emplace({stream, branch});
    if (isNew) runtime_.checker.order.addNonBlocking(place->second = runtime_.streams->addStream(false, 0));
    return place->second;
}

} // namespace gg::runtime
