#include "core/worker/client.h"

#include "core/base/files.h"

#include <chrono>

namespace gg {

Worker::Worker() : process_({programFolder() / "gridglass-worker"}, Process::Errors::Inherited) {}

protocol::Reply Worker::exchange(const protocol::Request& request, const std::stop_token& stop) {
    const auto patienceEnds = std::chrono::steady_clock::now() + std::chrono::seconds(1);
    const bool sent = protocol::send(process_.input(), request);
    while (sent && !process_.output().readableWithin(50))
        if (stop.stop_requested() && std::chrono::steady_clock::now() > patienceEnds)
            throw WorkerLost("the run was cancelled");
    protocol::Reply reply;
    if (!sent || !protocol::receive(process_.output(), reply))
        throw WorkerLost("the worker process ended unexpectedly, with status {}", process_.wait());
    if (const auto* refused = std::get_if<protocol::Refused>(&reply)) throw Refusal("{}", refused->message);
    return reply;
}

} // namespace gg
