// The process that kernels run in. A fault spoils it and a hung kernel cannot be cancelled, so the cure for both is
// that Gridglass starts another.
#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/heap.h"
#include "core/base/i18n.h"
#include "core/gpu/driver.h"
#include "core/gpu/gpu_device.h"
#include "core/gpu/query.h"
#include "core/sim/sim_device.h"
#include "core/worker/executor.h"

#include <poll.h>
#include <unistd.h>

#include <cstdlib>
#include <thread>

namespace gg {
namespace {

protocol::GpuList listGpus() try {
    protocol::GpuList list;
    for (int ordinal = 0, count = countGpus(); ordinal < count; ++ordinal) {
        try {
            list.gpus.push_back(queryGpu(ordinal));
        } catch (const Refusal& refusal) {
            list.unusable.push_back({fmt::format("gpu:{}", ordinal), refusal.what()});
        }
    }
    return list;
} catch (const NoGpu& none) {
    return {.whyEmpty = none.what()};
}

class Server {
public:
    explicit Server(const Descriptor& replies) : replies_(replies) {}

    protocol::Reply operator()(const protocol::ListGpus&) const { return listGpus(); }

    protocol::Reply operator()(const protocol::OpenDevice& request) {
        executor_.reset();
        auto device =
            request.device.isPreset() ? openSimulator(request.device) : openGpu(request.device, request.recorder);
        const protocol::DeviceOpened reply{device->timerStepNs()};
        executor_.emplace(std::move(device), output_);
        return reply;
    }

    protocol::Reply operator()(const protocol::Run& request) { return executor().run(request, progressSender()); }
    protocol::Reply operator()(const protocol::Step& request) { return executor().step(request, progressSender()); }

private:
    Executor& executor() {
        if (!executor_) throw Refusal("no device is open");
        return *executor_;
    }

    std::function<void(const Progress&)> progressSender() const {
        return [this](const Progress& progress) { protocol::send(replies_, protocol::Reply(progress)); };
    }

    const Descriptor& replies_;
    PrintedOutput output_;
    std::optional<Executor> executor_;
};

/// Ends the process when the client goes, even while a kernel hangs.
void exitWith(const Descriptor& requests) {
    std::thread([number = requests.number()] {
        pollfd hangUp{number, POLLRDHUP, 0};
        TEMP_FAILURE_RETRY(::poll(&hangUp, 1, -1));
        std::_Exit(0);
    }).detach();
}

[[noreturn]] void serve() {
    // Kernels print to standard output, so the protocol moves out of their way.
    const Descriptor requests(::dup(STDIN_FILENO));
    const Descriptor replies(::dup(STDOUT_FILENO));
    exitWith(requests);
    Server server(replies);
    for (protocol::Request request; protocol::receive(requests, request);) {
        protocol::Reply reply;
        try {
            reply = std::visit(server, request);
        } catch (const std::exception& error) {
            reply = protocol::Refused{error.what()};
        }
        protocol::send(replies, reply);
    }
    std::_Exit(0); // Freeing memory would wait for a kernel that may never end.
}

} // namespace
} // namespace gg

int main(int count, char**) {
    try {
        if (count > 1) {
            fmt::print("{}", gg::protocol::greetingOf("/proc/self/exe"));
            std::fflush(stdout);
        }
        gg::useCatalogsIn(gg::dataPath("locale"));
        gg::keepFreedMemory();
        gg::serve();
    } catch (const std::exception&) {
        return EXIT_FAILURE;
    }
}
