#include "core/runtime/graphs/plan.h"

namespace gg::runtime {
namespace {

bool needsHost(Node& node) { return describe(node).kind == GraphRecord::Node::Kind::Host; }

std::string labelOf(const CopyTask& copy) {
    switch (copy.transfer.direction) {
    case Direction::Fill: return i18n("fill {}", copy.buffer);
    case Direction::DeviceToHost: return i18n("copy from {}", copy.buffer);
    case Direction::HostToHost: return translated("copy");
    default: return i18n("copy to {}", copy.buffer);
    }
}

void addEach(std::vector<int>& steps, const std::vector<int>& more) {
    for (const int step : more)
        if (std::ranges::count(steps, step) == 0) steps.push_back(step);
}

} // namespace

GraphRecord::Node describe(Node& node) {
    using enum GraphRecord::Node::Kind;
    if (const auto* launch = node.as<LaunchTask>()) return {Kernel, launch->kernel->name};
    if (const auto* copy = node.as<CopyTask>()) return {Copy, labelOf(*copy)};
    if (const auto* library = node.as<LibraryWork>()) return {Library, library->call.name};
    if (node.as<Node::HostStep>()) return {Host, translated("host function")};
    if (const auto* step = node.as<Node::EventStep>())
        return {Host, step->records ? translated("record event") : translated("wait for event")};
    if (const auto* choice = node.as<Node::Choice>())
        return {Host, std::array{"if", "while", "switch"}.at(choice->type)};
    if (const auto* step = node.as<Node::MemoryStep>())
        return {Empty, step->allocates ? i18n("allocate {}", step->memory->name) : i18n("free {}", step->memory->name)};
    return {Empty, node.as<Node::Child>() ? translated("graph") : translated("empty")};
}

Plan::Plan(const Graph& graph, std::string graphName) : name(std::move(graphName)) {
    addSteps(graph, {});
    for (int number = 0; Step& step : steps) {
        for (const int earlier : step.after)
            step.part = std::max(step.part, steps[earlier].part + (needsHost(*steps[earlier].node) ? 1 : 0));
        parts.resize(std::max<std::size_t>(parts.size(), step.part + 1));
        (needsHost(*step.node) ? parts[step.part].onHost : parts[step.part].onDevice).push_back(number++);
    }
    for (Part& part : parts) dealToBranches(part);
}

std::vector<int> Plan::addSteps(const Graph& graph, const std::vector<int>& before) {
    graphs.push_back(&graph);
    std::map<const Node*, std::vector<int>> endsOf;
    std::set<const Node*> followed;
    const auto order = graph.inOrder();
    for (Node* node : order) {
        Step step{node, node->after.empty() ? before : std::vector<int>()};
        for (const Node* earlier : node->after) addEach(step.after, endsOf[*followed.insert(earlier).first]);
        if (node->as<Node::Child>()) {
            endsOf[node] = addSteps(*node->inner[0], step.after);
            continue;
        }
        for (const auto& body : node->inner)
            step.bodies.emplace_back(*body, i18n("{} in {}", runtime::describe(*node).label, name));
        endsOf[node] = {static_cast<int>(steps.size())};
        steps.push_back(std::move(step));
    }
    std::vector<int> ends = order.empty() ? before : std::vector<int>();
    for (const Node* node : order)
        if (!followed.contains(node)) addEach(ends, endsOf[node]);
    return ends;
}

/// A step goes on a branch whose work it must wait for anyway, so that branches add no order of their own.
void Plan::dealToBranches(Part& part) {
    using Clock = std::array<int, mostGraphBranches>; // For each branch, one more than the latest step that has ended
    std::map<int, Clock> clocks;
    Clock ends{};
    for (const int number : part.onDevice) {
        Step& step = steps[number];
        Clock& clock = clocks[number];
        for (const int earlier : step.after)
            if (steps[earlier].part == step.part)
                std::ranges::transform(clock, clocks[earlier], clock.begin(), std::ranges::max);
        const auto free = std::ranges::mismatch(clock, ends, std::not_equal_to()).in1;
        step.branch = static_cast<int>(free == clock.end() ? std::ranges::min_element(ends) - ends.begin()
                                                           : free - clock.begin());
        clock[step.branch] = ends[step.branch] = number + 1;
        part.branches = std::max(part.branches, step.branch + 1);
        for (const int earlier : step.after)
            if (steps[earlier].part == step.part && steps[earlier].branch != step.branch)
                steps[earlier].isAwaited = true;
    }
}

GraphRecord Plan::describe() const {
    GraphRecord described{name};
    for (const Step& step : steps) described.nodes.emplace_back(runtime::describe(*step.node)).after = step.after;
    return described;
}

void Plan::touch() {
    record.reset();
    for (Part& part : parts) part.isUnchanged = false;
    for (Step& step : steps)
        for (Plan& body : step.bodies) body.touch();
}

} // namespace gg::runtime
