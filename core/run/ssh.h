#pragma once

#include "core/base/error.h"
#include "core/base/process.h"

#include <memory>
#include <stop_token>

namespace gg {

/// The host has no worker, or another version's. `copyWorkerTo` cures both.
class WorkerNeeded : public Refusal {
public:
    using Refusal::Refusal;
};

/// "lab" for "ssh:lab" and "ssh:lab/gpu:1", and nothing for a local device. Throws Refusal if that is no host's name.
std::string hostOf(const std::string& device);

/// Starts the worker through the user's own ssh set-up. It speaks over that connection, and no port is opened.
std::unique_ptr<Process> startWorkerOn(const std::string& host, const std::stop_token& stop);

void copyWorkerTo(const std::string& host);

} // namespace gg
