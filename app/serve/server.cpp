#include "app/serve/server.h"

#include "app/serve/launch_request.h"
#include "app/serve/notebook_requests.h"
#include "core/analysis/run_findings.h"
#include "core/device/occupancy.h"
#include "core/ptx/names.h"
#include "core/report/report.h"
#include "core/source/own_launch.h"
#include "core/trace/trace_file.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <thread>

namespace gg::serve {
namespace {

/// While it lives, input on the descriptor requests a stop. So does the input's end.
class StopOnInput {
public:
    explicit StopOnInput(const Descriptor& input)
        : watcher_([this, &input] {
              std::array<pollfd, 2> watched{{{input.number(), POLLIN, 0}, {done_.number(), POLLIN, 0}}};
              TEMP_FAILURE_RETRY(::poll(watched.data(), watched.size(), -1));
              stop_.request_stop();
          }) {}
    ~StopOnInput() { ::eventfd_write(done_.number(), 1); }
    StopOnInput(const StopOnInput&) = delete;
    StopOnInput& operator=(const StopOnInput&) = delete;

    std::stop_token token() const { return stop_.get_token(); }

private:
    std::stop_source stop_;
    Descriptor done_{::eventfd(0, EFD_CLOEXEC)};
    std::jthread watcher_;
};

Message blocksOf(const Launch& launch) {
    const std::span blocks(launch.blocks);
    return {.payloads = {{reinterpret_cast<const char*>(blocks.data()), blocks.size_bytes()}}};
}

/// What Numba and Triton ask the driver about a kernel.
Message occupancyOf(const Json& request, KernelCache& kernels, const DeviceInfo& device) {
    const LaunchSpec spec{.source = {"kernel.ptx", request.at("ptx").get<std::string>()}};
    const KernelResources resources = kernels.kernel(spec, evaluate(spec), device)->resources();
    const Shape shape{{}, {request.at("threads").get<std::int64_t>()}, request.at("shared").get<std::int64_t>()};
    return {{{"resources", resources}, {"blocksPerSm", gg::occupancyOf(device, resources, shape).blocksPerSm}}};
}

/// Sends back the buffers that the launch has changed, each with its number in the request.
void addChanges(Message& reply, std::span<const BoundArgument> buffers, std::vector<Dump>& dumps) {
    auto dump = dumps.begin();
    for (std::size_t k = 0; k < buffers.size() && dump != dumps.end(); ++k) {
        if (!buffers[k].mayBeWritten) continue;
        const std::string& old = buffers[k].buffer.value().data;
        std::string& now = dump++->bytes;
        // The script's pointers stand in a table of them, and not those that the kernel was given.
        for (const auto& pointer : buffers[k].pointers) now.replace(pointer.at, 8, old, pointer.at, 8);
        if (now == old) continue;
        reply.fields["changed"].push_back(k);
        reply.payloads.push_back(std::move(now));
    }
}

} // namespace

void Server::serve(const Descriptor& requests, const Descriptor& replies) {
    while (auto request = receive(requests)) {
        if (request->fields.at("ask") == "stop") continue;
        Message reply;
        try {
            const StopOnInput interruption(requests);
            reply = answer(std::move(*request), interruption.token());
        } catch (const std::exception& error) {
            reply.fields["error"] = error.what();
        }
        if (!send(replies, std::move(reply))) return;
    }
}

std::int64_t Server::open(const std::string& device, Source script, bool isOneLaunch,
                          std::optional<double> timeoutSeconds) {
    const DeviceInfo chosen = runner_.device(device.empty() ? usual_.device : device);
    RecordOptions record = usual_.record;
    if (timeoutSeconds) record.timeoutSeconds = timeoutSeconds;
    runs_.emplace(opened_, OpenRun{{chosen, record, checksAll_, std::move(script)}, isOneLaunch});
    return opened_++;
}

Message Server::load(const Path& path, std::vector<std::string> includes) {
    Trace trace = openTrace(path);
    trace.spec.includes = std::move(includes);
    const DeviceInfo device = trace.device;
    runs_.emplace(opened_, OpenRun{{device, usual_.record, checksAll_, {}}, true, std::move(trace)});
    return {{{"run", opened_++}, {"device", device}}};
}

Server::OpenRun& Server::runNumbered(std::int64_t number) {
    const auto found = runs_.find(number);
    if (found == runs_.end()) throw Refusal("this run is gone, because the program that held it has ended");
    return found->second;
}

Trace& Server::traceOf(std::int64_t run) {
    OpenRun& found = runNumbered(run);
    return found.launch ? *found.launch : found.script.trace;
}

Message Server::answer(Message request, const std::stop_token& stop) {
    const Json& fields = request.fields;
    const auto ask = fields.at("ask").get<std::string>();
    for (const Json& forgotten : fields.value("forget", Json::array())) runs_.erase(forgotten.get<std::int64_t>());
    const auto device = [&] { return runner_.device(fields.value("device", usual_.device), stop); };
    const auto trace = [&]() -> const Trace& { return traceOf(fields.at("run").get<std::int64_t>()); };

    if (ask == "launch") return launch(std::move(request), stop);
    if (ask == "device") return {{{"device", device()}}};
    if (ask == "occupancy") return occupancyOf(fields, runner_.kernels, device());
    if (ask == "report") return {.payloads = {report::of(trace(), report::Format::Json)}};
    if (ask == "text") return {.payloads = {report::of(trace(), report::Format::Text)}};
    if (ask == "blocks") return blocksOf(trace().launch(fields.at("launch").get<std::size_t>()));
    if (ask == "page") return pageOf(trace(), fields, runner_, stepper_, stop);
    if (ask == "player") return playerScripts();
    if (ask == "hasMain") return {{{"hasMain", hasMain(fields.at("source").get<Source>())}}};
    if (ask == "load")
        return load(fields.at("path").get<std::string>(), fields.at("includes").get<std::vector<std::string>>());
    if (ask == "open")
        return {{{"run", open(device().id, fields.at("script").get<Source>(), fields.at("isOneLaunch").get<bool>(),
                              fields.at("timeout").get<std::optional<double>>())}}};
    if (ask == "save") {
        saveTrace(trace(), fields.at("path").get<std::string>());
    } else if (ask == "remark") {
        for (const Json& number : fields.at("runs")) {
            ScriptTrace& script = runNumbered(number.get<std::int64_t>()).script;
            for (const auto& [name, why, count] : fields.value("leftOut", std::vector<LeftOut>()))
                script.leaveOut({bareName(name), why, count});
            for (const Json& note : fields.value("notes", Json::array())) script.note(note.get<std::string>());
        }
    } else {
        throw Refusal("the Python module asks for '{}', which this program does not know; install both together", ask);
    }
    return {};
}

/// The launch goes into each of the runs that the request names. The first of them says how much is recorded.
Message Server::launch(Message message, const std::stop_token& stop) {
    constexpr std::int64_t sampledBlocks = 4;
    const auto request = message.fields.get<LaunchRequest>();
    const auto numbers = message.fields.at("runs").get<std::vector<std::int64_t>>();
    const DeviceInfo device = runner_.device(message.fields.value("device", usual_.device), stop);
    const LaunchSpec spec = specOf(request, std::move(message.payloads), runner_.kernels, device);

    RunOptions options{
        device.id, {.timeoutSeconds = usual_.record.timeoutSeconds}, {}, usual_.progress, MachineCodeUse::Kept};
    if (!numbers.empty()) options.record = runNumbered(numbers[0]).script.optionsFor(spec);
    if (request.tellsHazards) options.record.checksHazards = true;
    if (request.isEstimate && device.isPreset()) options.record.sampleBlocks = sampledBlocks;
    for (std::size_t k = request.arguments.size(); k < spec.captured->size(); ++k)
        if (request.givesResults && !request.isEstimate && spec.captured->at(k).mayBeWritten)
            options.dumps.push_back(std::to_string(k));
    auto [trace, dumps] = runner_.run(spec, options, stop);

    Launch& launch = trace.launch();
    Message reply{{{"output", trace.output}, {"durationNs", launch.durationNs()}, {"changed", Json::array()}}};
    addChanges(reply, std::span(*spec.captured).last(request.buffers.size()), dumps);
    if (launch.fault()) {
        const Finding fault = allFindingsOf(trace).front();
        reply.fields["fault"] = fault;
        if (message.fields.value("mayTryAgain", false) && fault.kind == FindingKind::OutOfBounds) return reply;
    }
    for (const Finding& finding : request.tellsHazards ? allFindingsOf(trace) : std::vector<Finding>())
        if (finding.severity() == Severity::Hazard) reply.fields["hazards"].push_back(finding);
    std::vector<std::string> notes = launch.inputNotes();
    notes.insert(notes.end(), request.notes.begin(), request.notes.end());
    launch.sourceNote = join(notes, "\n");
    for (const std::int64_t number : numbers) {
        OpenRun& run = runNumbered(number);
        if (run.script.trace.device.id != device.id)
            run.script.leaveOut({launch.kernel, i18n("it ran on {}", device.id)});
        else if (run.isOneLaunch)
            run.launch = trace;
        else
            run.script.add(trace, request.place);
    }
    return reply;
}

} // namespace gg::serve
