#include "core/runtime/graphs/captures.h"

namespace gg::runtime {
namespace {

Mark beginningOf(const Captures::Capture& capture) { return {capture.place, translated("the capture begins here")}; }

const char* moveOutOfCapture() {
    return translated("Make this call before cudaStreamBeginCapture or after cudaStreamEndCapture.");
}

} // namespace

cudaStreamCaptureMode& Captures::threadsMode() {
    thread_local cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
    return mode;
}

void Captures::begin(int stream, bool isBlocking, Capture capture, std::vector<Node*> tips) {
    if (stream == 0)
        throw Failure{cudaErrorStreamCaptureUnsupported, translated("the default stream cannot be captured"),
                      translated("Create a stream, capture that, and name it in each launch and copy.")};
    if (holds(stream))
        throw Failure{cudaErrorIllegalState,
                      translated("the stream is being captured already"),
                      translated("End that capture first."),
                      {beginningOf(*members_[stream].capture.lock())}};
    capture.origin = stream;
    capture.id = ++newestId_;
    members_[stream] = {{byOrigin_[stream] = std::make_shared<Capture>(std::move(capture)), std::move(tips)},
                        isBlocking};
}

bool Captures::hasJoinedAll(const Capture& capture) const {
    std::set<const Node*> reached;
    for (auto open = members_.at(capture.origin).tips; !open.empty();) {
        const Node* node = open.back();
        open.pop_back();
        if (reached.insert(node).second) open.insert(open.end(), node->after.begin(), node->after.end());
    }
    return std::ranges::all_of(members_, [&](const auto& member) {
        return member.second.capture.lock().get() != &capture ||
               std::ranges::all_of(member.second.tips, [&](const Node* tip) { return reached.contains(tip); });
    });
}

std::shared_ptr<Captures::Capture> Captures::end(int stream) {
    if (!holds(stream))
        throw Failure{cudaErrorIllegalState, translated("the stream is not being captured"),
                      translated("Call cudaStreamBeginCapture on it first.")};
    auto capture = members_[stream].capture.lock();
    if (capture->origin != stream)
        spoil(*capture, cudaErrorStreamCaptureUnmatched, translated("the capture began in another stream"),
              translated("End it in the stream where it began."));
    const bool isJoined = hasJoinedAll(*capture);
    std::erase_if(members_, [&](const auto& member) { return member.second.capture.lock() == capture; });
    byOrigin_.erase(stream);
    if (capture->mode != cudaStreamCaptureModeRelaxed && capture->thread != std::this_thread::get_id())
        spoil(*capture, cudaErrorStreamCaptureWrongThread,
              translated("the capture began in another of the host's threads"),
              translated("End it in the thread where it began."));
    soundCaptureOf({capture});
    if (!isJoined)
        spoil(*capture, cudaErrorStreamCaptureUnjoined,
              translated("another stream has branched off from this one, and has not joined it again"),
              translated("Record an event at the end of the other stream, and have this one wait for it."));
    return capture;
}

Captures::Member* Captures::memberOf(int stream) { return holds(stream) ? &members_[stream] : nullptr; }

Captures::Capture& Captures::soundCaptureOf(const Position& position) {
    Capture& capture = *position.capture.lock();
    if (capture.isSpoilt) throw Failure{.code = cudaErrorStreamCaptureInvalidated, .isUntold = true};
    return capture;
}

Node& Captures::add(int stream, Node::Action action, const SourceLine& place) {
    Member& member = members_.at(stream);
    Node& node = soundCaptureOf(member).graph->add(std::move(action), member.tips, place);
    member.tips = {&node};
    return node;
}

void Captures::join(int stream, bool isBlocking, const Position& event) {
    Capture& capture = soundCaptureOf(event);
    if (stream == 0)
        spoil(capture, cudaErrorStreamCaptureImplicit, translated("the default stream cannot join a capture"),
              translated("Name a stream of your own."));
    Member& member = members_.try_emplace(stream, Member{{event.capture}, isBlocking}).first->second;
    if (member.capture.lock().get() != &capture)
        spoil(capture, cudaErrorStreamCaptureMerge, translated("the stream and the event belong to different captures"),
              translated("Begin one capture, and let the other streams join it through events."));
    for (Node* tip : event.tips)
        if (std::ranges::count(member.tips, tip) == 0) member.tips.push_back(tip);
}

void Captures::spoil(Capture& capture, cudaError_t code, const std::string& why, const std::string& fix) {
    capture.isSpoilt = true;
    throw Failure{code, why, fix, {beginningOf(capture)}};
}

void Captures::refuseWaitFor(int stream) {
    refuseDefaultStream(stream);
    if (holds(stream))
        spoil(*members_[stream].capture.lock(), cudaErrorStreamCaptureUnsupported,
              translated("the stream is being captured, so nothing runs that the host could wait for"),
              translated("Wait after cudaGraphLaunch, and use only asynchronous calls within the capture."));
}

void Captures::refuseWaitForAll() {
    if (!members_.empty()) refuseWaitFor(members_.begin()->first);
}

void Captures::refuseDefaultStream(int stream) {
    for (const auto& [other, member] : members_)
        if (stream == 0 && member.isBlocking)
            spoil(*member.capture.lock(), cudaErrorStreamCaptureImplicit,
                  translated("it uses the default stream while another stream is being captured"),
                  translated("Name the captured stream: as the fourth value in <<<...>>>, or in an asynchronous call "
                             "such as cudaMemcpyAsync."));
}

void Captures::refuseOutsideEvent(int stream) {
    spoil(*members_.at(stream).capture.lock(), cudaErrorStreamCaptureIsolation,
          translated("the stream is being captured, and the event was recorded outside that capture"),
          translated("Record the event within the capture, or wait for it before cudaGraphLaunch."));
}

void Captures::refuseDestroying(const Graph& graph) {
    for (const auto& [origin, capture] : byOrigin_)
        if (capture->graph == &graph)
            spoil(*capture, cudaErrorIllegalState, translated("a stream is being captured into this graph"),
                  moveOutOfCapture());
}

void Captures::refuseUnsafeCall() {
    if (threadsMode() == cudaStreamCaptureModeRelaxed) return;
    for (const auto& [origin, capture] : byOrigin_) {
        const bool isOwn = capture->thread == std::this_thread::get_id();
        if (isOwn ? capture->mode != cudaStreamCaptureModeRelaxed
                  : capture->mode == cudaStreamCaptureModeGlobal && threadsMode() == cudaStreamCaptureModeGlobal)
            spoil(*capture, cudaErrorStreamCaptureUnsupported,
                  translated("a stream is being captured, and this call cannot be part of a graph"),
                  moveOutOfCapture());
    }
}

} // namespace gg::runtime
