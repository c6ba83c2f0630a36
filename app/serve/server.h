#pragma once

#include "app/serve/channel.h"
#include "core/capture/script_trace.h"
#include "core/run/stepper.h"

namespace gg::serve {

/// Answers the Python module. It runs the module's launches, and keeps the traces of its runs.
class Server {
public:
    /// `usual` holds for every run that does not name a device of its own.
    explicit Server(RunOptions usual, bool checksAll = false) : usual_(std::move(usual)), checksAll_(checksAll) {}

    /// Returns when the requests end. Whatever arrives while a request is being answered stops that request.
    void serve(const Descriptor& requests, const Descriptor& replies);

    /// Starts a run, and returns its number. The first has the number 0.
    std::int64_t open(const std::string& device, Source script, bool isOneLaunch = false,
                      std::optional<double> timeoutSeconds = {});
    Trace& traceOf(std::int64_t run);

private:
    struct OpenRun {
        ScriptTrace script;
        bool isOneLaunch = false;
        std::optional<Trace> launch; ///< If so, this is its trace.
    };

    Message answer(Message request, const std::stop_token& stop);
    Message launch(Message message, const std::stop_token& stop);
    /// Makes a run of a saved trace. A trace does not keep its folders of headers.
    Message load(const Path& path, std::vector<std::string> includes);
    OpenRun& runNumbered(std::int64_t number);

    RunOptions usual_;
    bool checksAll_;
    Runner runner_;
    Stepper stepper_{runner_.kernels}; ///< It keeps its worker, so that a notebook's slider need not wait for one.
    std::map<std::int64_t, OpenRun> runs_;
    std::int64_t opened_ = 0;
};

} // namespace gg::serve
