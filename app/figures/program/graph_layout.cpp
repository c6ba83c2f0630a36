#include "app/figures/program/graph_layout.h"

#include <algorithm>
#include <map>

namespace gg {

void GraphLayout::fold(const GraphRecord& graph) {
    constexpr int mostSideBySide = 4;
    const auto& nodes = graph.nodes;
    std::vector<std::vector<int>> followers(nodes.size());
    for (int node = 0; node < std::ssize(nodes); ++node)
        for (const int earlier : nodes[node].after) followers[earlier].push_back(node);
    const auto likenessOf = [&](int node) { return std::tuple(nodes[node].label, nodes[node].after, followers[node]); };
    std::map<decltype(likenessOf(0)), std::vector<int>> alike;
    for (int node = 0; node < std::ssize(nodes); ++node) alike[likenessOf(node)].push_back(node);

    std::vector<int> boxOf;
    for (int node = 0; node < std::ssize(nodes); ++node) {
        const auto& [kind, label, after] = nodes[node];
        const auto& twins = alike[likenessOf(node)];
        const bool goesOn = after.size() == 1 && followers[after[0]].size() == 1 && nodes[after[0]].label == label;
        if (goesOn || (std::ssize(twins) > mostSideBySide && twins[0] != node)) {
            Box& box = boxes[boxOf.emplace_back(boxOf[goesOn ? after[0] : twins[0]])];
            box.nodes.push_back(node);
            box.isChain = goesOn;
            continue;
        }
        boxOf.push_back(static_cast<int>(boxes.size()));
        Box& box = boxes.emplace_back(Box{{node}});
        for (const int earlier : after)
            if (std::ranges::count(box.after, boxOf[earlier]) == 0) box.after.push_back(boxOf[earlier]);
    }
}

GraphLayout::GraphLayout(const GraphRecord& graph) {
    fold(graph);
    for (int number = 0; Box& box : boxes) {
        for (const int earlier : box.after) box.level = std::max(box.level, boxes[earlier].level + 1);
        levels.resize(std::max<std::size_t>(levels.size(), box.level + 1));
        levels[box.level].push_back(number++);
    }
    // A box goes under the middle of those that it follows, which keeps most lines from crossing.
    const auto pullOf = [&](int number) {
        double sum = 0;
        for (const int earlier : boxes[number].after) sum += boxes[earlier].x;
        return sum / std::max<double>(1, static_cast<double>(boxes[number].after.size()));
    };
    for (auto& level : levels) {
        std::ranges::stable_sort(level, {}, pullOf);
        for (double place = 0.5; const int number : level)
            boxes[number].x = level.size() == 1 && !boxes[number].after.empty()
                                  ? pullOf(number)
                                  : place++ / static_cast<double>(level.size());
    }
}

} // namespace gg
