#pragma once

#include "core/device/copy.h"
#include "core/device/finding.h"

/// What a whole program does besides plain copies and launches. The runtime notes these, and the trace keeps them.
namespace gg {

/// A call of one of NVIDIA's libraries that gives the GPU work. The simulator has the CPU do it, and gives it no time.
struct LibraryCall {
    std::string library; ///< "cuBLAS"
    std::string name;    ///< "cublasSgemm"
    std::string size;    ///< "1024×1024×1024"; empty if it is not known
    std::int64_t durationNs = 0;
    GG_FIELDS(library, name, size, durationNs)

    bool operator==(const LibraryCall&) const = default;
};

/// A stretch of the host's time that the program has named with NVTX. A mark has no length.
struct NamedRange {
    std::string name;
    std::int64_t startNs = 0, endNs = 0;
    GG_FIELDS(name, startNs, endNs)
};

/// Where a kernel queues another: on its block's default stream, on one that the grid has made, behind the whole grid
/// and its other children, or behind nothing.
enum class ChildStream { OfBlock, Named, Tail, FireAndForget };

/// The thread that has launched a grid.
struct Parent {
    std::int64_t operation = 0;
    std::int64_t block = 0;
    int thread = 0;
    ChildStream stream = ChildStream::OfBlock;
    GG_FIELDS(operation, block, thread, stream)

    bool operator==(const Parent&) const = default;
};

/// A graph that is ready to launch, with the nodes of the graphs within it.
struct GraphRecord {
    struct Node {
        enum class Kind { Empty, Kernel, Copy, Library, Host };
        Kind kind = Kind::Empty;
        std::string label;
        std::vector<int> after; ///< Earlier nodes
        GG_FIELDS(kind, label, after)

        bool operator==(const Node&) const = default;
    };

    std::string name; ///< As the program calls it
    std::vector<Node> nodes;
    GG_FIELDS(name, nodes)

    bool operator==(const GraphRecord&) const = default;
};

/// The node that an operation has come from.
struct GraphPlace {
    int graph = 0;
    std::int64_t replay = 0; ///< Counts that graph's launches
    int node = 0;
    int branch = 0; ///< The nodes of one branch run one after another.
    GG_FIELDS(graph, replay, node, branch)

    bool operator==(const GraphPlace&) const = default;
};

/// A graph's nodes are dealt to at most so many branches, which is as many queues as a GPU has.
constexpr int mostGraphBranches = 32;

/// Neighbouring pages of managed memory that have come to the device or to the host together.
struct PageMove {
    /// At their first touch pages only come into being, so nothing crosses PCIe.
    enum class Reason { FirstTouch, Demand, Prefetch };

    int buffer = 0;
    std::int64_t offset = 0, bytes = 0;
    Direction direction = Direction::HostToDevice;
    Reason reason = Reason::Demand;
    bool leavesCopy = false; ///< As pages do that are mostly read
    std::int64_t startNs = 0, durationNs = 0;
    SourceLine place; ///< Where the host has touched them, if that is known
    GG_FIELDS(buffer, offset, bytes, direction, reason, leavesCopy, startNs, durationNs, place)

    std::int64_t endNs() const { return startNs + durationNs; }
};

struct ManagedBuffer {
    std::string name;
    std::int64_t bytes = 0, allocatedNs = 0;
    bool isFollowed = true; ///< If not, the GPU has not told where its pages went.
    std::optional<std::int64_t> freedNs;
    GG_FIELDS(name, bytes, allocatedNs, isFollowed, freedNs)
};

} // namespace gg
