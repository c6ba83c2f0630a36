#pragma once

#include "core/base/error.h"
#include "core/protocol/messages.h"
#include "core/run/ssh.h"

#include <stop_token>

namespace gg {

/// The worker died or was stopped. A new one will work.
class WorkerLost : public Refusal {
public:
    using Refusal::Refusal;
};

using ProgressListener = std::function<void(const Progress&)>;

/// A running worker process, which ends with this object.
class Worker {
public:
    /// On this computer if the host is empty.
    Worker(std::string host, const std::stop_token& stop);

    const std::string& host() const { return host_; }
    /// Between requests a worker writes nothing, so all there can be to read is the pipe's end.
    bool hasEnded() const { return process_->output().readableWithin(0); }

    /// Throws Refusal with the worker's message, or WorkerLost. A stop takes effect only once the request has run for
    /// a while, since a new worker costs more than most requests do.
    template <class Reply>
    Reply ask(const protocol::Request& request, const std::stop_token& stop = {},
              const ProgressListener& listener = {}) {
        protocol::Reply reply = exchange(request, stop, listener);
        if (!std::holds_alternative<Reply>(reply)) throw WorkerLost("the worker answered another question");
        return std::get<Reply>(std::move(reply));
    }

private:
    protocol::Reply exchange(const protocol::Request& request, const std::stop_token& stop,
                             const ProgressListener& listener);

    std::string host_;
    std::unique_ptr<Process> process_;
};

} // namespace gg
