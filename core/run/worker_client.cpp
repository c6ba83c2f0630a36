#include "core/run/worker_client.h"

#include "core/base/files.h"
#include "core/base/text.h"

#include <chrono>

namespace gg {
namespace {

/// After a damaged frame the stream is out of step for good.
bool receiveReply(const Descriptor& from, protocol::Reply& reply) {
    try {
        return protocol::receive(from, reply);
    } catch (const Refusal& refusal) {
        throw WorkerLost("{}", refusal.what());
    }
}

} // namespace

Worker::Worker(std::string host, const std::stop_token& stop)
    : host_(std::move(host)),
      process_(host_.empty() ? std::make_unique<Process>(std::vector<std::string>{programFolder() / "gridglass-worker"},
                                                         Process::Errors::Inherited)
                             : startWorkerOn(host_, stop)) {}

protocol::Reply Worker::exchange(const protocol::Request& request, const std::stop_token& stop,
                                 const ProgressListener& listener) {
    const auto patienceEnds = std::chrono::steady_clock::now() + std::chrono::seconds(1);
    const bool sent = protocol::send(process_->input(), request);
    protocol::Reply reply;
    while (true) {
        while (sent && !process_->output().readableWithin(50))
            if (stop.stop_requested() && std::chrono::steady_clock::now() > patienceEnds)
                throw WorkerLost("the run was cancelled");
        if (!sent || !receiveReply(process_->output(), reply)) {
            const int status = process_->wait();
            if (host_.empty()) throw WorkerLost("the worker process ended unexpectedly, with status {}", status);
            throw WorkerLost(
                "the connection to {} was lost, or the worker there ended. The next run connects again. {}", host_,
                trim(process_->errors()));
        }
        const auto* progress = std::get_if<Progress>(&reply);
        if (!progress) break;
        // Only the simulator reports progress. Its worker is cheap to start again, so a stop need not wait long.
        if (stop.stop_requested() && progress->seconds > 0.15) throw WorkerLost("the run was cancelled");
        if (listener) listener(*progress);
    }
    if (const auto* refused = std::get_if<protocol::Refused>(&reply)) throw Refusal("{}", refused->message);
    return reply;
}

} // namespace gg
