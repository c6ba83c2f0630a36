#pragma once

#include "core/runtime/graphs/graph.h"

#include <thread>

namespace gg::runtime {

/// The streams whose work goes into a graph instead of running. The functions throw Failure, with CUDA's codes.
class Captures {
public:
    struct Capture {
        Graph* graph = nullptr;
        std::unique_ptr<Graph> owned; ///< Unless the program has given the graph
        cudaStreamCaptureMode mode{};
        SourceLine place;
        int origin = 0;
        unsigned long long id = 0;
        bool isSpoilt = false;
        std::thread::id thread = std::this_thread::get_id();
    };
    /// A place in a capture, as a stream or an event has it.
    struct Position {
        std::weak_ptr<Capture> capture;
        std::vector<Node*> tips; ///< What the next node depends on
    };
    struct Member : Position {
        bool isBlocking = false;
        /// What the program was last told of the tips
        std::vector<cudaGraphNode_t> lentTips;
        std::vector<cudaGraphEdgeData> lentEdges;
    };

    void begin(int stream, bool isBlocking, Capture capture, std::vector<Node*> tips);
    /// The result still owns its graph, if it ever did.
    std::shared_ptr<Capture> end(int stream);
    bool holds(int stream) const { return members_.contains(stream); }
    bool isAnyOpen() const { return !byOrigin_.empty(); }
    /// Null if the stream is not being captured.
    Member* memberOf(int stream);

    Node& add(int stream, Node::Action action, const SourceLine& place);
    /// The stream waits for an event that was recorded in a capture, and so joins that.
    void join(int stream, bool isBlocking, const Position& event);

    /// These refuse what cannot be captured, and spoil the capture that it has met.
    void refuseWaitFor(int stream);
    void refuseWaitForAll();
    void refuseDefaultStream(int stream);
    void refuseOutsideEvent(int stream);
    void refuseDestroying(const Graph& graph);
    /// For calls such as cudaMalloc, which a capture's mode may allow.
    void refuseUnsafeCall();
    static cudaStreamCaptureMode& threadsMode();

private:
    [[noreturn]] static void spoil(Capture& capture, cudaError_t code, const std::string& why, const std::string& fix);
    static Capture& soundCaptureOf(const Position& position);
    bool hasJoinedAll(const Capture& capture) const;

    std::map<int, std::shared_ptr<Capture>> byOrigin_;
    std::map<int, Member> members_;
    unsigned long long newestId_ = 0;
};

} // namespace gg::runtime
