#pragma once

#include "core/device/program_records.h"

namespace gg {

/// A graph's nodes in levels, each below all that it depends on. Nodes that look alike are one box if they form a
/// chain, or if many of them stand side by side.
struct GraphLayout {
    explicit GraphLayout(const GraphRecord& graph);

    struct Box {
        std::vector<int> nodes;
        bool isChain = false;
        std::vector<int> after; ///< Boxes
        int level = 0;
        double x = 0.5; ///< Of its middle, as a share of the width
    };

    std::vector<Box> boxes;
    std::vector<std::vector<int>> levels; ///< From left to right

private:
    void fold(const GraphRecord& graph);
};

} // namespace gg
