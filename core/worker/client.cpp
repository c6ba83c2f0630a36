#include "core/worker/client.h"

#include "core/base/files.h"

#include <chrono>

namespace gg {

Worker::Worker() : process_({programFolder() / "gridglass-worker"}, Process::Errors::Inherited) {}

protocol::Reply Worker::exchange(const protocol::Request& request, const std::stop_token& stop,
                                 const ProgressListener& listener) {
    const auto patienceEnds = std::chrono::steady_clock::now() + std::chrono::seconds(1);
    const bool sent = protocol::send(process_.input(), request);
    protocol::Reply reply;
    while (true) {
        while (sent && !process_.output().readableWithin(50))
            if (stop.stop_requested() && std::chrono::steady_clock::now() > patienceEnds)
                throw WorkerLost("the run was cancelled");
        if (!sent || !protocol::receive(process_.output(), reply))
            throw WorkerLost("the worker process ended unexpectedly, with status {}", process_.wait());
        const auto* progress = std::get_if<Progress>(&reply);
        if (!progress) break;
        // Only the simulator reports progress, and a new one is cheap.
        if (stop.stop_requested() && progress->seconds > 0.15) throw WorkerLost("the run was cancelled");
        if (listener) listener(*progress);
    }
    if (const auto* refused = std::get_if<protocol::Refused>(&reply)) throw Refusal("{}", refused->message);
    return reply;
}

} // namespace gg
